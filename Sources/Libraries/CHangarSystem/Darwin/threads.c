#ifdef __APPLE__
#include "darwin.h"

#include <pthread.h>
#include <stdatomic.h>

static _Atomic HangarThread mainThread;

HangarThread hangar_thread_current(void) {
    // Not `mach_thread_self`, which adds a reference at every call.
    HangarThread thread = pthread_mach_thread_np(pthread_self());
    if (pthread_main_np()) {
        atomic_store(&mainThread, thread);
    }
    return thread;
}

// No public call names the main thread from another, and in a hang at launch it has answered no ping yet.
__attribute__((constructor)) static void noteMainThread(void) { hangar_thread_current(); }

HangarThread hangar_thread_of_main_queue(void) { return atomic_load(&mainThread); }

// Only libdispatch's private layout says which thread is running a queue, so no queue is handed out.
const void *hangar_queue_retain_current(void) { return NULL; }
void hangar_queue_release(const void *queue) { (void)queue; }
HangarThread hangar_thread_of_queue(const void *queue) {
    (void)queue;
    return 0;
}

const void *hangar_queue_main(void) { return NULL; }

uint64_t hangar_queue_last_job(const void *queue) {
    (void)queue;
    return 0;
}

const void *hangar_pool_current(void) { return NULL; }

bool hangar_pool_is_busy(const void *queue) {
    (void)queue;
    return true;
}

bool hangar_queue_is_global(uint64_t queue) {
    (void)queue;
    return false;
}

// The system does not show a blocked thread's call. The main run loop says itself when it is idle.
bool hangar_thread_wait_site(HangarThread thread, HangarWaitSite *site) {
    (void)thread;
    (void)site;
    return false;
}

int64_t hangar_thread_block_count(HangarThread thread) {
    (void)thread;
    return -1;
}

uint64_t hangar_threads_started(void) { return 0; }

size_t hangar_threads(HangarThread *threads, size_t capacity) {
    thread_act_array_t ports;
    mach_msg_type_number_t count;
    if (task_threads(mach_task_self(), &ports, &count) != KERN_SUCCESS) {
        return 0;
    }
    size_t listed = 0;
    for (size_t index = 0; index < count; index++) {
        if (listed < capacity) {
            threads[listed++] = ports[index];
        }
        // The name stays good, since a pthread holds a reference of its own for as long as it lives.
        hangar_thread_release(ports[index]);
    }
    vm_deallocate(mach_task_self(), (vm_address_t)ports, count * sizeof *ports);
    return listed;
}

// A dead thread's name can pass to any other port, and a request sent there might never be answered. So it is looked
// up again once the reference has pinned it.
bool hangar_thread_retain(HangarThread thread) {
    mach_port_t port = (mach_port_t)thread;
    if (!MACH_PORT_VALID(port) || !pthread_from_mach_thread_np(port) ||
        mach_port_mod_refs(mach_task_self(), port, MACH_PORT_RIGHT_SEND, 1) != KERN_SUCCESS) {
        return false;
    }
    if (!pthread_from_mach_thread_np(port)) {
        hangar_thread_release(thread);
        return false;
    }
    return true;
}

void hangar_thread_release(HangarThread thread) { mach_port_deallocate(mach_task_self(), (mach_port_t)thread); }

bool hangar_thread_info(HangarThread retained, thread_basic_info_data_t *info) {
    mach_msg_type_number_t count = THREAD_BASIC_INFO_COUNT;
    return thread_info((thread_t)retained, THREAD_BASIC_INFO, (thread_info_t)info, &count) == KERN_SUCCESS;
}

void hangar_thread_name(HangarThread thread, char *name, size_t size) {
    pthread_t handle = pthread_from_mach_thread_np((mach_port_t)thread);
    if (!handle || pthread_getname_np(handle, name, size) != 0) {
        name[0] = 0;
    }
}

static double seconds(time_value_t time) { return time.seconds + time.microseconds / 1e6; }

bool hangar_thread_times(HangarThread thread, HangarThreadTimes *times) {
    if (!hangar_thread_retain(thread)) {
        return false;
    }
    thread_basic_info_data_t info;
    bool isKnown = hangar_thread_info(thread, &info);
    hangar_thread_release(thread);
    if (isKnown) {
        *times = (HangarThreadTimes){.running = seconds(info.user_time) + seconds(info.system_time), .starved = -1};
    }
    return isKnown;
}

double hangar_thread_cpu_time(HangarThread thread) {
    HangarThreadTimes times;
    return hangar_thread_times(thread, &times) ? times.running : -1;
}

bool hangar_thread_is_blocked(HangarThread thread) {
    if (!hangar_thread_retain(thread)) {
        return false;
    }
    thread_basic_info_data_t info;
    bool isBlocked = hangar_thread_info(thread, &info) && info.run_state != TH_STATE_RUNNING;
    hangar_thread_release(thread);
    return isBlocked;
}

bool hangar_thread_is_waiting(HangarThread thread) { return hangar_thread_is_blocked(thread); }

// This is where the thread's table of pthread keys begins.
uint64_t hangar_thread_storage(HangarThread thread) {
    if (!hangar_thread_retain(thread)) {
        return 0;
    }
    thread_identifier_info_data_t info;
    mach_msg_type_number_t count = THREAD_IDENTIFIER_INFO_COUNT;
    bool isKnown = thread_info((thread_t)thread, THREAD_IDENTIFIER_INFO, (thread_info_t)&info, &count) == KERN_SUCCESS;
    hangar_thread_release(thread);
    return isKnown ? info.thread_handle : 0;
}

// The Swift runtime's keys are among the first 256, which are set aside for the system.
size_t hangar_own_words(const void *function, const uint64_t **words) {
    (void)function;
    *words = (const uint64_t *)hangar_thread_storage(hangar_thread_current());
    return *words ? 256 : 0;
}
#endif
