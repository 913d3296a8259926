#include "system.h"

#include <pthread.h>
#include <stdlib.h>
#include <time.h>

struct HangarWakeUp {
    pthread_mutex_t lock;
    pthread_cond_t change;
    bool isForGood, isPending;
};

HangarWakeUp *hangar_wake_up_make(void) {
    HangarWakeUp *wakeUp = calloc(1, sizeof *wakeUp);
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
#ifdef __linux__
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
#endif
    pthread_mutex_init(&wakeUp->lock, NULL);
    pthread_cond_init(&wakeUp->change, &attributes);
    pthread_condattr_destroy(&attributes);
    return wakeUp;
}

void hangar_wake_up_free(HangarWakeUp *wakeUp) {
    pthread_cond_destroy(&wakeUp->change);
    pthread_mutex_destroy(&wakeUp->lock);
    free(wakeUp);
}

void hangar_wake_up_for_good(HangarWakeUp *wakeUp) {
    pthread_mutex_lock(&wakeUp->lock);
    wakeUp->isForGood = true;
    pthread_cond_signal(&wakeUp->change);
    pthread_mutex_unlock(&wakeUp->lock);
}

void hangar_wake_up_once(HangarWakeUp *wakeUp) {
    pthread_mutex_lock(&wakeUp->lock);
    wakeUp->isPending = true;
    pthread_cond_signal(&wakeUp->change);
    pthread_mutex_unlock(&wakeUp->lock);
}

void hangar_wake_up_wait(HangarWakeUp *wakeUp, double seconds) {
    struct timespec time = {0};
#ifdef __linux__
    clock_gettime(CLOCK_MONOTONIC, &time);
#endif
    long nanoseconds = time.tv_nsec + (long)(seconds * 1e9);
    time = (struct timespec){time.tv_sec + nanoseconds / 1000000000, nanoseconds % 1000000000};
    pthread_mutex_lock(&wakeUp->lock);
    if (!wakeUp->isForGood && !wakeUp->isPending) {
#ifdef __linux__
        pthread_cond_timedwait(&wakeUp->change, &wakeUp->lock, &time);
#else
        pthread_cond_timedwait_relative_np(&wakeUp->change, &wakeUp->lock, &time);
#endif
    }
    wakeUp->isPending = false;
    pthread_mutex_unlock(&wakeUp->lock);
}
