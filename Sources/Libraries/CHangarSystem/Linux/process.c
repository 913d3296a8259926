#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/uio.h>
#include <time.h>
#include <unistd.h>

size_t hangar_memory_read(uint64_t address, void *buffer, size_t size) {
    // A read stops short only between elements, so each page is one.
    struct iovec pages[34];
    size_t count = 0;
    for (size_t done = 0; done < size && count < sizeof pages / sizeof *pages; count++) {
        size_t rest = 4096 - (address + done) % 4096;
        pages[count] = (struct iovec){(void *)(address + done), rest < size - done ? rest : size - done};
        done += pages[count].iov_len;
    }
    struct iovec local = {buffer, size};
    ssize_t result = process_vm_readv((pid_t)hangar_thread_current(), &local, 1, pages, count, 0);
    return result > 0 ? (size_t)result : 0;
}

bool hangar_text_read(const char *path, char *text, size_t size) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0) {
        return false;
    }
    ssize_t length = read(file, text, size - 1);
    close(file);
    text[length > 0 ? length : 0] = 0;
    return length > 0;
}

uint64_t hangar_word_at(uint64_t address) {
    uint64_t word;
    return hangar_memory_read(address, &word, sizeof word) == sizeof word ? word : 0;
}

// Swift has had it since 6.1.
extern _Atomic(const char *) *swift_getFatalErrorMessageBuffer(void) __attribute__((weak));

const char *hangar_runtime_message(void) {
    return swift_getFatalErrorMessageBuffer ? atomic_load(swift_getFatalErrorMessageBuffer()) : NULL;
}

int64_t hangar_number_after(const char *label, const char *text) {
    const char *place = strstr(text, label);
    return place ? strtoll(place + strlen(label), NULL, 10) : -1;
}

bool hangar_process_is_debugged(void) {
    char text[4096];
    return hangar_text_read("/proc/self/status", text, sizeof text) && hangar_number_after("\nTracerPid:", text) > 0;
}

// Not /proc/self, which shows no memory once the first thread has ended.
uint64_t hangar_process_footprint(void) {
    char text[128];
    int64_t pages = hangar_text_read("/proc/thread-self/statm", text, sizeof text) ? hangar_number_after(" ", text) : 0;
    return pages > 0 ? (uint64_t)pages * (uint64_t)getpagesize() : 0;
}

HangarProcessUse hangar_process_use(void) {
    HangarProcessUse use = {.bytesWritten = -1};
    char text[4096];
    if (hangar_text_read("/proc/self/status", text, sizeof text) && hangar_number_after("\nVmHWM:", text) > 0) {
        use.footprint = (uint64_t)hangar_number_after("\nVmRSS:", text) * 1024;
        use.peakFootprint = (uint64_t)hangar_number_after("\nVmHWM:", text) * 1024;
    }
    if (hangar_text_read("/proc/self/io", text, sizeof text)) {
        use.bytesWritten = hangar_number_after("\nwrite_bytes:", text);
    }
    // The start is the 22nd field, and the second is a name that may hold anything.
    const char *field = hangar_text_read("/proc/self/stat", text, sizeof text) ? strrchr(text, ')') : NULL;
    for (int number = 2; field && number < 22; number++) {
        field = strchr(field + 1, ' ');
    }
    struct timespec now;
    if (field && clock_gettime(CLOCK_BOOTTIME, &now) == 0) {
        use.age = secondsOf(now) - strtod(field, NULL) / (double)sysconf(_SC_CLK_TCK);
    }
    return use;
}
#endif
