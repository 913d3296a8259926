#ifndef HANGAR_CHANGARSYSTEM_H
#define HANGAR_CHANGARSYSTEM_H

/// What the monitor needs of an operating system. Systems differ behind it, and the Swift above is the same.

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// MARK: Threads

/// A kernel thread id on Linux, and a Mach port on Darwin. Zero is none.
typedef uint64_t HangarThread;

typedef struct {
    /// Seconds on a CPU.
    double running;
    /// Seconds ready to run but waiting for a CPU; negative where the system does not count them.
    double starved;
} HangarThreadTimes;

HangarThread hangar_thread_current(void);

/// The thread that is running the main queue now. Under an async `main` on Linux, that changes.
HangarThread hangar_thread_of_main_queue(void);

/// The serial dispatch queue that the caller is running on, retained, if `hangar_thread_of_queue` will work for it.
const void *_Nullable hangar_queue_retain_current(void);
void hangar_queue_release(const void *_Nonnull queue);
HangarThread hangar_thread_of_queue(const void *_Nonnull queue);

/// The main queue, where `hangar_thread_of_queue` works for it.
const void *_Nullable hangar_queue_main(void);

/// Tells apart the last jobs that were put on such a queue. Zero while none waits.
uint64_t hangar_queue_last_job(const void *_Nonnull queue);

/// Whether the caller is one of Dispatch's workers, which goes on to other work than this queue's.
bool hangar_thread_is_pooled(void);

/// Lists up to `capacity` of the process's threads, and returns how many it listed.
size_t hangar_threads(HangarThread *_Nonnull threads, size_t capacity);

bool hangar_thread_times(HangarThread thread, HangarThreadTimes *_Nonnull times);

/// Seconds on a CPU, or a negative number once the thread has ended. Far cheaper than `hangar_thread_times`.
double hangar_thread_cpu_time(HangarThread thread);

bool hangar_thread_is_blocked(HangarThread thread);

/// Whether it is blocked until some event, and not just held by the kernel for a moment, as while it closes a file or
/// exits.
bool hangar_thread_is_waiting(HangarThread thread);

/// Where a thread waits. Two waits with the same words were made by the same code, at the same depth, on the same
/// object.
typedef struct {
    uint64_t call, object, stack, code;
} HangarWaitSite;

/// Fails unless the thread is blocked in a call in which an event loop may wait for work.
bool hangar_thread_wait_site(HangarThread thread, HangarWaitSite *_Nonnull site);

/// How often the thread has blocked; negative where unknown.
int64_t hangar_thread_block_count(HangarThread thread);

/// Changes whenever a thread has started. Zero where that is not known.
uint64_t hangar_threads_started(void);

/// Starts a detached thread of the highest class of service, which takes none of the signals that are meant for the
/// app.
bool hangar_thread_start(const char *_Nonnull name, void (*_Nonnull body)(void *_Nonnull), void *_Nonnull context);

/// Leaves the text empty for a thread that has no name.
void hangar_thread_name(HangarThread thread, char *_Nonnull name, size_t size);

/// Ends a rest early. On Linux, Dispatch's semaphores wait by the wall clock, so setting that back would prolong it.
typedef struct HangarWakeUp HangarWakeUp;

HangarWakeUp *_Nonnull hangar_wake_up_make(void);
void hangar_wake_up_free(HangarWakeUp *_Nonnull wakeUp);
void hangar_wake_up_for_good(HangarWakeUp *_Nonnull wakeUp);

/// Ends only the rest that is under way, or else the next.
void hangar_wake_up_once(HangarWakeUp *_Nonnull wakeUp);

/// Returns at once after `hangar_wake_up_for_good`.
void hangar_wake_up_wait(HangarWakeUp *_Nonnull wakeUp, double seconds);

// MARK: Swift Concurrency

/// The runtime keeps a thread's task and actor in private thread-local words. These find those words by looking for
/// values that the caller knows, so they assume no layout. Call the first from an async function that runs in the
/// cooperative pool, and the second on a plain actor.
void hangar_runtime_learn_task(const void *_Nonnull task);
void hangar_runtime_learn_actor(const void *_Nonnull actor);

/// The addresses of what a thread is running now. Zero for nothing, and until the words have been found.
uint64_t hangar_thread_task(HangarThread thread);
uint64_t hangar_thread_actor(HangarThread thread);
uint64_t hangar_thread_queue(HangarThread thread);

/// Tells a task from an earlier one at the same address.
uint32_t hangar_task_id(uint64_t task);

/// The pool has a dispatch queue for each priority. This is the caller's, if `hangar_pool_is_busy` will work for it.
const void *_Nullable hangar_pool_current(void);

/// Whether any job of that queue is running or waiting.
bool hangar_pool_is_busy(const void *_Nonnull queue);

/// Whether a queue is one of those behind `DispatchQueue.global`, whose threads the pool shares.
bool hangar_queue_is_global(uint64_t queue);

// MARK: Samples

enum { HangarFrameLimit = 512 };

typedef enum __attribute__((enum_extensibility(closed))) {
    HangarWaitNone,
    HangarWaitLock,
    HangarWaitFile,
    HangarWaitNetworkOrIPC,
    HangarWaitSleep,
    HangarWaitOther,
} HangarWait;

typedef struct {
    /// How many frames were written.
    size_t depth;
    HangarWait wait;
    /// The system call that the thread is blocked in, and its file or socket; empty where unknown.
    char call[32];
    char target[256];
    /// The thread that holds the mutex that this one waits for.
    HangarThread lockHolder;
    /// For a stack of an earlier moment than the call that gave it, that moment in seconds of `CLOCK_MONOTONIC`.
    double time;
    /// Whether the thread is blocked now. It is set even where there is no stack, or an earlier one.
    bool isBlocked;
    /// Whether it waits as a thread does that has nothing more to do: with no time limit, and for no file or lock.
    bool isParked;
} HangarSample;

/// Samples one thread at a time, without interrupting any call that it is blocked in. One thread uses a sampler.
typedef struct HangarSampler HangarSampler;

/// Null if too many are in use, or if the system does not allow sampling.
HangarSampler *_Nullable hangar_sampler_open(void);
void hangar_sampler_close(HangarSampler *_Nonnull sampler);

/// Writes up to `HangarFrameLimit` addresses, innermost first, each caller's being its return address less 1.
/// An async function is followed by the callers that await it, each as the address at which it will resume.
/// It never waits for the thread. So for one that is running, it may fail now and give that moment's stack next time.
/// If the thread has blocked by then, a further call gives the stack that it is blocked in.
bool hangar_sampler_take(HangarSampler *_Nonnull sampler, HangarThread thread, uint64_t *_Nonnull frames,
                         HangarSample *_Nonnull sample);

typedef struct {
    size_t depth;
    /// In seconds of `CLOCK_MONOTONIC`, and the CPU time that it stands for. Both are zero for a stack of this moment.
    double time, weight;
    bool isOnMainQueue;
} HangarTick;

/// For a profile: called every few milliseconds, it gives the stack that the thread last ran in, if that is new.
/// A sampler that is used for this is used for nothing else, and for one thread only.
bool hangar_sampler_follow(HangarSampler *_Nonnull sampler, HangarThread thread, uint64_t *_Nonnull frames,
                           HangarTick *_Nonnull tick);

/// While this is on, each thread that starts has itself followed at once, so that a short life is sampled too.
void hangar_sampler_follow_new_threads(bool isOn);

/// Hands over the sampler of one such thread, for the caller to close.
HangarSampler *_Nullable hangar_sampler_adopt(HangarThread *_Nonnull thread);

/// As `hangar_sampler_take`, but it leaves a running thread alone.
bool hangar_sampler_take_blocked(HangarSampler *_Nonnull sampler, HangarThread thread, uint64_t *_Nonnull frames,
                                 HangarSample *_Nonnull sample);

/// The caller's own stack, by its frame pointers, which is quick and goes as far as the code above has kept them.
size_t hangar_stack_of_caller(uint64_t *_Nonnull frames);

// MARK: Binaries

typedef struct {
    /// The address that offsets count from, and the end of the image's code.
    uint64_t start;
    uint64_t end;
    /// The build id or UUID in hex; empty if it has none.
    char id[65];
    char path[512];
    bool isExecutable;
} HangarImage;

bool hangar_image_at(uint64_t address, HangarImage *_Nonnull image);

/// Whether a library at this path is the system's or the toolchain's.
bool hangar_path_is_system(const char *_Nonnull path);

#ifdef __linux__
/// An address in the program's own code.
uint64_t hangar_executable_address(void);
#endif

// MARK: The process

typedef struct {
    /// Bytes; zero where unknown.
    uint64_t footprint;
    uint64_t peakFootprint;
    /// The footprint at which the system kills this process, where that is not a matter of cgroups.
    uint64_t footprintLimit;
    /// Negative where unknown.
    int64_t bytesWritten;
    /// Seconds since the process began.
    double age;
} HangarProcessUse;

HangarProcessUse hangar_process_use(void);

/// Only the footprint, which is quicker.
uint64_t hangar_process_footprint(void);

bool hangar_process_is_debugged(void);

/// Whether iOS started the process ahead of time, and left it waiting for the user.
bool hangar_process_was_prewarmed(void);

#ifdef __APPLE__
/// Whether the system runs it as the app on screen. At a launch that is known before UIKit says so.
bool hangar_process_has_foreground_role(void);

/// Such as `iPhone15,2` or `Mac14,2`.
void hangar_device_model(char *_Nonnull model, size_t size);
#endif

// MARK: Tracing

/// Counts those who listen to updates. Swift's own atomics would need iOS 18.
void hangar_tracing_count(int change);
bool hangar_tracing_is_on(void);

// MARK: Crashes

/// Where a run's fatal signal is written.
typedef struct HangarCrashTarget HangarCrashTarget;

/// `file` gets a record for the next start, which needs no room on the disk that the file does not have already:
///
///     signal 11
///     overflow
///     message <what the runtime or an exception said>
///     frame <build id, or -> <offset in hex> <1 for the executable, else 0> <path>
///
/// with a line for each frame, innermost first. The file starts as one line end, and is cut back to that if a handler
/// recovers. A whole report is written to `draft` too, and moved to `path`. `head` is its JSON without the closing
/// brace.
HangarCrashTarget *_Nullable hangar_crash_target_make(int file, const char *_Nonnull draft, const char *_Nonnull path,
                                                      const char *_Nonnull head);

/// It must no longer be the one that is recorded to.
void hangar_crash_target_free(HangarCrashTarget *_Nullable target);

/// From now on a fatal signal is written there, and then passed on to whatever would have had it. Null stops the
/// writing.
void hangar_crash_record_to(HangarCrashTarget *_Nullable target);

/// For an uncaught exception: the crash that follows gets this message, and these return addresses as its stack.
void hangar_crash_note_exception(const char *_Nonnull message, const uint64_t *_Nonnull addresses, size_t count);

/// Gives the calling thread a stack on which a signal can be handled after its own has overflowed.
void hangar_crash_prepare_thread(void);

/// Whether some thread is handling a fatal signal, which can take a crash reporter seconds.
bool hangar_crash_is_under_way(void);

/// Whether the caller is inside a handler to which a fatal signal was passed on.
bool hangar_crash_is_on_this_thread(void);

#endif
