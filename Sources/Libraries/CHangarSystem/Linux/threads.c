#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <dirent.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

bool hangar_task_read(HangarThread thread, const char *name, char *text, size_t size) {
    char path[80];
    snprintf(path, sizeof path, "/proc/self/task/%lu/%s", (unsigned long)thread, name);
    return hangar_text_read(path, text, size);
}

HangarThread hangar_thread_current(void) { return (HangarThread)syscall(SYS_gettid); }

size_t hangar_threads(HangarThread *threads, size_t capacity) {
    DIR *folder = opendir("/proc/self/task");
    size_t count = 0;
    for (struct dirent *entry; folder && count < capacity && (entry = readdir(folder));) {
        threads[count] = strtoul(entry->d_name, NULL, 10);
        count += threads[count] != 0;
    }
    if (folder) {
        closedir(folder);
    }
    return count;
}

double hangar_thread_cpu_time(HangarThread thread) {
    struct timespec time;
    if (!thread || clock_gettime(cpuClockOf(thread), &time) != 0) {
        return -1;
    }
    return secondsOf(time);
}

bool hangar_thread_times(HangarThread thread, HangarThreadTimes *times) {
    char text[96];
    unsigned long long starved;
    // Not every kernel has this file.
    bool isCounted =
        hangar_task_read(thread, "schedstat", text, sizeof text) && sscanf(text, "%*u %llu", &starved) == 1;
    *times = (HangarThreadTimes){hangar_thread_cpu_time(thread), isCounted ? (double)starved / 1e9 : -1};
    return times->running >= 0;
}

// Unlike its system call, a thread's state can be read in a process that is not dumpable.
static char stateOf(HangarThread thread) {
    char text[96];
    const char *nameEnd = hangar_task_read(thread, "stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    return nameEnd && nameEnd[1] ? nameEnd[2] : 0;
}

bool hangar_thread_is_blocked(HangarThread thread) {
    char state = stateOf(thread);
    return state && state != 'R';
}

bool hangar_thread_is_waiting(HangarThread thread) { return stateOf(thread) == 'S'; }

int64_t hangar_thread_block_count(HangarThread thread) {
    char text[4096];
    bool isRead = hangar_task_read(thread, "status", text, sizeof text);
    return isRead ? hangar_number_after("\nvoluntary_ctxt_switches:", text) : -1;
}

void hangar_thread_name(HangarThread thread, char *name, size_t size) {
    name[hangar_task_read(thread, "comm", name, size) ? strcspn(name, "\n") : 0] = 0;
}

static uint64_t robustListOf(HangarThread thread) {
    void *head = NULL;
    size_t size;
    return syscall(SYS_get_robust_list, (pid_t)thread, &head, &size) == 0 ? (uint64_t)head : 0;
}

// This is the thread's `pthread_t`. glibc tells the kernel of a list of robust mutexes, whose head lies inside that.
uint64_t hangar_thread_storage(HangarThread thread) {
    static _Atomic uint64_t distance;
    if (!atomic_load(&distance)) {
        atomic_store(&distance, robustListOf(0) - (uint64_t)pthread_self());
    }
    uint64_t head = thread && atomic_load(&distance) < 4096 ? robustListOf(thread) : 0;
    return head ? head - atomic_load(&distance) : 0;
}

typedef struct {
    uint64_t function;
    const uint64_t *words;
    size_t count;
} Search;

static int visit(struct dl_phdr_info *object, size_t size, void *context) {
    Search *search = context;
    bool holds = false;
    size_t bytes = 0;
    for (const ElfW(Phdr) *segment = object->dlpi_phdr; segment < object->dlpi_phdr + object->dlpi_phnum; segment++) {
        holds |=
            segment->p_type == PT_LOAD && search->function - object->dlpi_addr - segment->p_vaddr < segment->p_memsz;
        bytes = segment->p_type == PT_TLS ? segment->p_memsz : bytes;
    }
    // Only the words of a library that was loaded at the start lie at one distance from every thread's record.
    uint64_t distance = (uint64_t)object->dlpi_tls_data - (uint64_t)pthread_self();
    if (holds && distance + (1 << 20) < 2 << 20) {
        search->words = object->dlpi_tls_data;
        search->count = bytes / 8;
    }
    return holds;
}

size_t hangar_own_words(const void *function, const uint64_t **words) {
    Search search = {.function = (uint64_t)function};
    dl_iterate_phdr(visit, &search);
    *words = search.words;
    return search.count;
}
#endif
