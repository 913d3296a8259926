#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <dlfcn.h>
#include <errno.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <strings.h>

// Only a thread itself can ask for a signal stack, and a stack can overflow in a thread's first millisecond. Linux has
// no call that tells of new threads, so `pthread_create` is wrapped. The wrapper is weak, and gives way to a
// sanitizer's.

static _Atomic uint64_t started;

uint64_t hangar_threads_started(void) { return atomic_load(&started); }

#ifdef __GLIBC__
typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/// glibc's own name for it, which a wholly static program has in place of a dynamic loader.
extern Create __pthread_create __attribute__((weak));

typedef struct {
    void *(*body)(void *);
    void *argument;
} Start;

static bool isTurnedOff(void) {
    const char *setting = getenv("HANGAR_MONITOR");
    const char *const words[] = {"off", "0", "false", "no"};
    for (size_t index = 0; setting && index < sizeof words / sizeof *words; index++) {
        if (strcasecmp(setting, words[index]) == 0) {
            return true;
        }
    }
    return false;
}

static Create *original;
static bool isOn;

static void findOriginal(void) {
    Create *next = (Create *)dlsym(RTLD_NEXT, "pthread_create");
    original = next ? next : __pthread_create;
    isOn = !isTurnedOff();
}

// Not later, since a first call may come from a thread that another holds the loader's lock against.
__attribute__((constructor)) static void prepare(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, findOriginal);
}

static void *begin(void *given) {
    Start start = *(Start *)given;
    free(given);
    atomic_fetch_add(&started, 1);
    hangar_signal_stack_install();
    hangar_sampler_note_new_thread();
    // So that this frame is on no stack.
    __attribute__((musttail)) return start.body(start.argument);
}

__attribute__((weak, visibility("default"))) int pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                                                                void *(*body)(void *), void *argument) {
    prepare();
    Start *start = isOn ? malloc(sizeof *start) : NULL;
    if (!start) {
        return original(thread, attributes, body, argument);
    }
    *start = (Start){body, argument};
    int status = original(thread, attributes, begin, start);
    if (status != 0) {
        free(start);
    }
    return status;
}
#endif
#endif
