#ifdef __APPLE__
#include "darwin.h"

#include <execinfo.h>
#include <os/lock.h>
#include <string.h>

// Suspending a thread, unlike signalling it, leaves the call that it is blocked in alone.

/// Each sample is complete in itself, so all users share one sampler.
struct HangarSampler {
    /// Without it, two monitors could suspend each other's watcher for good.
    os_unfair_lock lock;
};

static HangarSampler shared = {OS_UNFAIR_LOCK_INIT};

HangarSampler *hangar_sampler_open(void) {
    hangar_stack_prepare();
    return &shared;
}

void hangar_sampler_close(HangarSampler *sampler) { (void)sampler; }

static bool take(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarSample *sample, bool ifRunning,
                 bool ifBlocked) {
    memset(sample, 0, sizeof *sample);
    if (thread == hangar_thread_current() || !hangar_thread_retain(thread)) {
        return false;
    }
    os_unfair_lock_lock(&sampler->lock);
    // The state is read first, since a suspended thread is never running.
    thread_basic_info_data_t info;
    bool isKnown = hangar_thread_info(thread, &info);
    sample->isBlocked = isKnown && info.run_state != TH_STATE_RUNNING;
    if (isKnown && (sample->isBlocked ? ifBlocked : ifRunning) && thread_suspend((thread_t)thread) == KERN_SUCCESS) {
        // It may hold the allocator's lock or the loader's, so nothing here may need either.
        sample->depth = hangar_stack_of_thread(thread, frames);
        thread_resume((thread_t)thread);
        sample->wait = sample->isBlocked ? HangarWaitOther : HangarWaitNone;
    }
    os_unfair_lock_unlock(&sampler->lock);
    hangar_thread_release(thread);
    return sample->depth > 0;
}

bool hangar_sampler_take(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarSample *sample) {
    return take(sampler, thread, frames, sample, true, true);
}

bool hangar_sampler_take_blocked(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarSample *sample) {
    return take(sampler, thread, frames, sample, false, true);
}

bool hangar_sampler_follow(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarTick *tick) {
    HangarSample sample;
    take(sampler, thread, frames, &sample, true, false);
    *tick = (HangarTick){.depth = sample.depth, .isOnMainQueue = thread == hangar_thread_of_main_queue()};
    return tick->depth > 0;
}

void hangar_sampler_follow_new_threads(bool isOn) { (void)isOn; }

HangarSampler *hangar_sampler_adopt(HangarThread *thread) {
    (void)thread;
    return NULL;
}

size_t hangar_stack_of_caller(uint64_t *frames) {
    void *addresses[HangarFrameLimit];
    size_t depth = (size_t)backtrace(addresses, HangarFrameLimit);
    for (size_t index = 0; index < depth; index++) {
        frames[index] = (uintptr_t)addresses[index] - 1;
    }
    return depth;
}
#endif
