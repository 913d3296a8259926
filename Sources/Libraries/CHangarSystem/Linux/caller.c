#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <pthread.h>

static uintptr_t stackTop(void) {
    // For the first thread, glibc reads /proc/self/maps to answer.
    static _Thread_local uintptr_t top;
    pthread_attr_t attributes;
    if (!top && pthread_getattr_np(pthread_self(), &attributes) == 0) {
        void *bottom;
        size_t size;
        pthread_attr_getstack(&attributes, &bottom, &size);
        pthread_attr_destroy(&attributes);
        top = (uintptr_t)bottom + size;
    }
    return top;
}

__attribute__((noinline)) size_t hangar_stack_of_caller(uint64_t *frames) {
    uintptr_t top = stackTop();
    size_t depth = 0;
    const uintptr_t *record = __builtin_frame_address(0);
    while (depth < HangarFrameLimit && (uintptr_t)(record + 2) <= top && (record[1] & addressBits) >= 4096) {
        frames[depth++] = (record[1] & addressBits) - 1;
        uintptr_t caller = record[0] & addressBits;
        if (caller <= (uintptr_t)record || caller >= top || caller % sizeof caller) {
            break;
        }
        record = (const uintptr_t *)caller;
    }
    return depth;
}
#endif
