#ifdef __APPLE__
#include "darwin.h"

#include <TargetConditionals.h>
#include <mach-o/dyld.h>
#include <pthread.h>
#include <string.h>
#include <sys/sysctl.h>
#include <sys/time.h>
#include <unistd.h>

// From <mach-o/getsect.h>, which not every set of Darwin's headers has.
extern uint8_t *getsectiondata(const struct mach_header_64 *, const char *segment, const char *section,
                               unsigned long *size);

static bool describe(struct kinfo_proc *process) {
    int name[] = {CTL_KERN, KERN_PROC, KERN_PROC_PID, getpid()};
    size_t size = sizeof *process;
    return sysctl(name, 4, process, &size, NULL, 0) == 0 && size == sizeof *process;
}

static double age(void) {
    struct kinfo_proc process;
    struct timeval now;
    if (!describe(&process) || gettimeofday(&now, NULL) != 0) {
        return 0;
    }
    struct timeval start = process.kp_proc.p_starttime;
    double seconds = (double)(now.tv_sec - start.tv_sec) + (now.tv_usec - start.tv_usec) / 1e6;
    // The start is by the wall clock, which may have been set back since.
    return seconds > 0 ? seconds : 0;
}

HangarProcessUse hangar_process_use(void) {
    // Bytes written are in libproc, which iOS's SDK leaves out.
    HangarProcessUse use = {.bytesWritten = -1, .age = age()};
    task_vm_info_data_t memory;
    mach_msg_type_number_t count = TASK_VM_INFO_COUNT;
    if (task_info(mach_task_self(), TASK_VM_INFO, (task_info_t)&memory, &count) == KERN_SUCCESS &&
        count >= TASK_VM_INFO_REV4_COUNT) {
        use.footprint = memory.phys_footprint;
        use.peakFootprint = memory.ledger_phys_footprint_peak > 0 ? (uint64_t)memory.ledger_phys_footprint_peak : 0;
        // Nothing remains where there is no limit, as on a Mac.
        use.footprintLimit = memory.limit_bytes_remaining ? memory.phys_footprint + memory.limit_bytes_remaining : 0;
    }
    return use;
}

uint64_t hangar_process_footprint(void) { return hangar_process_use().footprint; }

bool hangar_process_is_debugged(void) {
    struct kinfo_proc process;
    return describe(&process) && process.kp_proc.p_flag & P_TRACED;
}

bool hangar_process_has_foreground_role(void) {
    task_category_policy_data_t policy;
    mach_msg_type_number_t count = TASK_CATEGORY_POLICY_COUNT;
    boolean_t wantsDefault = false;
    kern_return_t status =
        task_policy_get(mach_task_self(), TASK_CATEGORY_POLICY, (task_policy_t)&policy, &count, &wantsDefault);
    return status == KERN_SUCCESS && !wantsDefault && policy.role == TASK_FOREGROUND_APPLICATION;
}

// On a Mac `hw.machine` is only the architecture, and on an iPhone `hw.model` is the board.
void hangar_device_model(char *model, size_t size) {
    if (sysctlbyname(TARGET_OS_OSX ? "hw.model" : "hw.machine", model, &size, NULL, 0) != 0) {
        model[0] = 0;
    }
}

uint64_t hangar_word_at(uint64_t address) {
    uint64_t word;
    return hangar_memory_read(address, &word, sizeof word) ? word : 0;
}

/// The runtime leaves its message for the system's crash reporter in this section: a version, and then the text's
/// address.
static const uint64_t *annotations;

static void findAnnotations(void) {
    for (uint32_t index = 0; index < _dyld_image_count() && !annotations; index++) {
        const char *name = _dyld_get_image_name(index);
        const struct mach_header_64 *header = (const struct mach_header_64 *)_dyld_get_image_header(index);
        if (!name || !header || !strstr(name, "/libswiftCore.dylib")) {
            continue;
        }
        unsigned long size;
        uint8_t *section = getsectiondata(header, "__DATA", "__crash_info", &size);
        annotations =
            (const uint64_t *)(section ? section : getsectiondata(header, "__DATA_DIRTY", "__crash_info", &size));
    }
}

// The first call is made before any handler is installed.
const char *hangar_runtime_message(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, findAnnotations);
    return annotations ? (const char *)annotations[1] : NULL;
}
#endif
