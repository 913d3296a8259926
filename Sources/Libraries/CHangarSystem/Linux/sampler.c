#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

// A signal cuts a sleep short, and looking before sending one is a race. So a blocked thread is read from outside, and
// a running one is signalled by a timer on its own CPU clock, which the kernel fires only on the way back to user code.

enum { SamplerCount = 256, StackLimit = 128 * 1024 };
/// New threads may take only this many samplers, so that a flood of them leaves some for the hangs.
enum { SamplersForNewThreads = SamplerCount / 4 };
enum { Idle, Wanted, Copying, Ready };

struct HangarSampler {
    atomic_int state;
    _Atomic HangarThread thread;
    bool hasTimer;
    timer_t timer;
    struct timespec time;
    /// For a profile: the CPU time between signals, and how many have come since the last stack was collected.
    double period;
    atomic_int signals;
    bool isOnMainQueue;
    HangarSnapshot snapshot;
    uint8_t stack[StackLimit];
};

// Never freed, since a signal may arrive after its sampler has been closed. Pages that are not used cost nothing.
static HangarSampler samplers[SamplerCount];
static struct sigaction previous;

// These lie apart from the samplers, so that looking through them touches none of those pages.
static atomic_bool isOpen[SamplerCount];
/// Opened by a new thread for itself, and not yet handed over.
static atomic_bool isOrphan[SamplerCount];
static atomic_bool followsNewThreads;

/// Gives another profiler's signal to the handler that was there before.
static void passOn(int number, siginfo_t *info, void *context) {
    if (previous.sa_handler == SIG_DFL || previous.sa_handler == SIG_IGN) {
        return;
    }
    if (previous.sa_flags & SA_SIGINFO) {
        previous.sa_sigaction(number, info, context);
    } else {
        previous.sa_handler(number);
    }
}

/// It only copies words into memory that was set aside before.
static void handle(int number, siginfo_t *info, void *context) {
    HangarSampler *sampler = info->si_code == SI_TIMER ? info->si_value.sival_ptr : NULL;
    if (sampler < samplers || sampler >= samplers + SamplerCount) {
        passOn(number, info, context);
        return;
    }
    int savedError = errno;
    int expected = Wanted;
    atomic_fetch_add(&sampler->signals, 1);
    if (atomic_load(&sampler->thread) == hangar_thread_current() &&
        atomic_compare_exchange_strong(&sampler->state, &expected, Copying)) {
        clock_gettime(CLOCK_MONOTONIC, &sampler->time);
        sampler->isOnMainQueue = hangar_thread_of_main_queue() == atomic_load(&sampler->thread);
        sampler->snapshot = hangar_snapshot_of_context(context);
        sampler->snapshot.isPast = true;
        // glibc keeps a thread's record at the top of its stack, except for the first thread, whose mapping ends there.
        uint64_t used = (uint64_t)pthread_self() - sampler->snapshot.sp;
        sampler->snapshot.stackSize =
            hangar_memory_read(sampler->snapshot.sp, sampler->stack, used < StackLimit ? used : StackLimit);
        atomic_store(&sampler->state, Ready);
    }
    errno = savedError;
}

static void install(void) {
    // The loader binds a function at its first call, which must not be the handler's.
    struct timespec unused;
    clock_gettime(CLOCK_MONOTONIC, &unused);
    hangar_stack_prepare();
    struct sigaction action = {.sa_sigaction = handle, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigaction(SIGPROF, &action, &previous);
}

/// If the app has put its own handler there since, or the default, a signal of ours could end it.
static bool ownsSignal(void) {
    struct sigaction current;
    return sigaction(SIGPROF, NULL, &current) == 0 && current.sa_sigaction == handle;
}

static HangarSampler *openAmongFirst(size_t count) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, install);
    for (size_t index = 0; index < count; index++) {
        if (!atomic_exchange(&isOpen[index], true)) {
            return &samplers[index];
        }
    }
    return NULL;
}

HangarSampler *hangar_sampler_open(void) { return openAmongFirst(SamplerCount); }

/// Returns the state that it found. A handler that is under way keeps the buffer, and is never waited for.
static int reclaim(HangarSampler *sampler) {
    int state = atomic_load(&sampler->state);
    while (state != Copying && !atomic_compare_exchange_weak(&sampler->state, &state, Idle)) {
    }
    return state;
}

static void dropTimer(HangarSampler *sampler) {
    if (sampler->hasTimer) {
        timer_delete(sampler->timer);
    }
    sampler->hasTimer = false;
}

void hangar_sampler_close(HangarSampler *sampler) {
    dropTimer(sampler);
    atomic_store(&sampler->thread, 0);
    reclaim(sampler);
    atomic_store(&isOpen[sampler - samplers], false);
}

static void request(HangarSampler *sampler, HangarThread thread, long repeat) {
    if (!ownsSignal()) {
        dropTimer(sampler);
        return;
    }
    if (!sampler->hasTimer) {
        struct sigevent event = {
            .sigev_notify = SIGEV_THREAD_ID, .sigev_signo = SIGPROF, .sigev_value.sival_ptr = sampler};
        event._sigev_un._tid = (pid_t)thread;
        sampler->hasTimer = timer_create(cpuClockOf(thread), &event, &sampler->timer) == 0;
    }
    // Not sooner: a timer that is due by the time it is set is fired at once, from here, wherever the thread is.
    struct itimerspec schedule = {.it_value.tv_nsec = 500000, .it_interval.tv_nsec = repeat};
    atomic_store(&sampler->state, Wanted);
    if (sampler->hasTimer) {
        timer_settime(sampler->timer, 0, &schedule, NULL);
    }
}

/// `line` is `number arguments… sp pc`, or `-1 sp pc` for a thread that is blocked outside any call, as on a page
/// fault.
static bool takeBlocked(HangarThread thread, const char *line, uint64_t *frames, HangarSample *sample) {
    long number;
    uint64_t words[8] = {0};
    int count = sscanf(line, "%ld %lx %lx %lx %lx %lx %lx %lx %lx", &number, words, words + 1, words + 2, words + 3,
                       words + 4, words + 5, words + 6, words + 7);
    if (count != 3 && count != 9) {
        return false;
    }
    // On the caller's stack and not in the sampler, so that many blocked threads cost the memory of one.
    uint8_t stack[StackLimit];
    HangarSnapshot snapshot = {.sp = words[count - 3], .pc = words[count - 2], .stack = stack};
    uint64_t used = hangar_thread_storage(thread) - snapshot.sp;
    snapshot.stackSize = hangar_memory_read(snapshot.sp, stack, used < StackLimit ? used : StackLimit);
    hangar_describe_call(number, words, sample);
    // The copy is good only if the thread has stayed where it was.
    char again[256];
    if (!hangar_task_read(thread, "syscall", again, sizeof again) || strcmp(line, again) != 0) {
        return false;
    }
    sample->depth = hangar_unwind(&snapshot, frames);
    return true;
}

static void look(HangarThread thread, char line[static 256], HangarSample *sample) {
    memset(sample, 0, sizeof *sample);
    sample->isBlocked =
        hangar_task_read(thread, "syscall", line, 256) ? line[0] != 'r' : hangar_thread_is_blocked(thread);
}

static double collect(HangarSampler *sampler, uint64_t *frames, size_t *depth) {
    sampler->snapshot.stack = sampler->stack;
    *depth = hangar_unwind(&sampler->snapshot, frames);
    return secondsOf(sampler->time);
}

bool hangar_sampler_take_blocked(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarSample *sample) {
    char line[256] = "";
    look(thread, line, sample);
    return sample->isBlocked && takeBlocked(thread, line, frames, sample);
}

static void beginFollowing(HangarSampler *sampler, HangarThread thread) {
    if (atomic_exchange(&sampler->thread, thread) != thread) {
        // The kernel looks at CPU timers at its tick, whose length is that clock's resolution. Where that is 4 ms or
        // more, every tick that finds the thread running is wanted.
        struct timespec jiffy;
        clock_getres(CLOCK_MONOTONIC_COARSE, &jiffy);
        bool isCoarse = jiffy.tv_nsec >= 4000000;
        sampler->period = isCoarse ? (double)jiffy.tv_nsec / 1e9 : 0.004;
        atomic_store(&sampler->signals, 0);
        request(sampler, thread, isCoarse ? 100000 : 4000000);
    }
}

void hangar_sampler_note_new_thread(void) {
    HangarSampler *sampler = atomic_load(&followsNewThreads) ? openAmongFirst(SamplersForNewThreads) : NULL;
    if (!sampler) {
        return;
    }
    beginFollowing(sampler, hangar_thread_current());
    atomic_store(&isOrphan[sampler - samplers], true);
    if (!atomic_load(&followsNewThreads) && atomic_exchange(&isOrphan[sampler - samplers], false)) {
        hangar_sampler_close(sampler);
    }
}

HangarSampler *hangar_sampler_adopt(HangarThread *thread) {
    for (size_t index = 0; index < SamplersForNewThreads; index++) {
        if (atomic_load(&isOrphan[index]) && atomic_exchange(&isOrphan[index], false)) {
            *thread = atomic_load(&samplers[index].thread);
            return &samplers[index];
        }
    }
    return NULL;
}

void hangar_sampler_follow_new_threads(bool isOn) {
    atomic_store(&followsNewThreads, isOn);
    HangarThread thread;
    for (HangarSampler *left; !isOn && (left = hangar_sampler_adopt(&thread));) {
        hangar_sampler_close(left);
    }
}

bool hangar_sampler_follow(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarTick *tick) {
    beginFollowing(sampler, thread);
    if (atomic_load(&sampler->state) != Ready) {
        return false;
    }
    tick->time = collect(sampler, frames, &tick->depth);
    tick->isOnMainQueue = sampler->isOnMainQueue;
    // The stack also stands for a few signals that came while it waited here. For more, that would be a guess.
    enum { MostSignalsPerStack = 5 };
    int signals = atomic_exchange(&sampler->signals, 0);
    signals = signals < 1 ? 1 : signals;
    tick->weight = sampler->period * (signals < MostSignalsPerStack ? signals : MostSignalsPerStack);
    atomic_store(&sampler->state, Wanted);
    return tick->depth > 0;
}

bool hangar_sampler_take(HangarSampler *sampler, HangarThread thread, uint64_t *frames, HangarSample *sample) {
    char line[256] = "";
    look(thread, line, sample);
    bool isSame = atomic_exchange(&sampler->thread, thread) == thread;
    if (!isSame) {
        dropTimer(sampler);
    } else if (!sample->isBlocked && atomic_load(&sampler->state) == Wanted && sampler->hasTimer) {
        // It has not run long enough yet, and setting the timer again would put the moment off.
        return false;
    }
    int state = reclaim(sampler);
    if (state == Copying) {
        return false;
    }
    if (state == Ready && isSame) {
        sample->time = collect(sampler, frames, &sample->depth);
    } else if (sample->isBlocked) {
        return takeBlocked(thread, line, frames, sample);
    }
    if (!sample->isBlocked) {
        request(sampler, thread, 0);
    }
    return sample->depth > 0;
}
#endif
