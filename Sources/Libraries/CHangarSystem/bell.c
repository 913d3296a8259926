#include "system.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct HangarBell {
    pthread_mutex_t lock;
    pthread_cond_t change;
    bool hasRung, isNudged;
};

HangarBell *hangar_bell_make(void) {
    HangarBell *bell = calloc(1, sizeof *bell);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifdef __linux__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_mutex_init(&bell->lock, NULL);
    pthread_cond_init(&bell->change, &attributes);
    pthread_condattr_destroy(&attributes);
    return bell;
}

void hangar_bell_free(HangarBell *bell) {
    pthread_cond_destroy(&bell->change);
    pthread_mutex_destroy(&bell->lock);
    free(bell);
}

void hangar_bell_ring(HangarBell *bell) {
    pthread_mutex_lock(&bell->lock);
    bell->hasRung = true;
    pthread_cond_signal(&bell->change);
    pthread_mutex_unlock(&bell->lock);
}

void hangar_bell_nudge(HangarBell *bell) {
    pthread_mutex_lock(&bell->lock);
    bell->isNudged = true;
    pthread_cond_signal(&bell->change);
    pthread_mutex_unlock(&bell->lock);
}

void hangar_bell_wait(HangarBell *bell, double seconds) {
    struct timespec time = {0};
#ifdef __linux__
    clock_gettime(CLOCK_MONOTONIC, &time);
#endif
    long nanoseconds = time.tv_nsec + (long)(seconds * 1e9);
    time = (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_mutex_lock(&bell->lock);
    if (!bell->hasRung && !bell->isNudged) {
#ifdef __linux__
        pthread_cond_timedwait(&bell->change, &bell->lock, &time);
#else
        pthread_cond_timedwait_relative_np(&bell->change, &bell->lock, &time);
#endif
    }
    bell->isNudged = false;
    pthread_mutex_unlock(&bell->lock);
}
