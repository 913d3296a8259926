#define _GNU_SOURCE
#include "system.h"

#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    /// Linux takes 15 characters.
    char name[16];
    void (*body)(void *);
    void *context;
} Start;

static void blockAppSignals(void) {
    sigset_t signals;
    sigfillset(&signals);
    // Swift's backtracer stops the other threads with SIGPROF, and waits for each.
    const int kept[] = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV, SIGSYS, SIGPROF};
    for (size_t index = 0; index < sizeof kept / sizeof *kept; index++) {
        sigdelset(&signals, kept[index]);
    }
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
}

static void *run(void *given) {
    Start start = *(Start *)given;
    free(given);
    blockAppSignals();
#ifdef __APPLE__
    pthread_setname_np(start.name);
    pthread_set_qos_class_self_np(QOS_CLASS_USER_INTERACTIVE, 0);
#else
    pthread_setname_np(pthread_self(), start.name);
#endif
    start.body(start.context);
    return NULL;
}

bool hangar_thread_start(const char *name, void (*body)(void *), void *context) {
    Start *start = malloc(sizeof *start);
    if (!start) {
        return false;
    }
    *start = (Start){.body = body, .context = context};
    snprintf(start->name, sizeof start->name, "%s", name);
    pthread_t thread;
    if (pthread_create(&thread, NULL, run, start) != 0) {
        free(start);
        return false;
    }
    pthread_detach(thread);
    return true;
}
