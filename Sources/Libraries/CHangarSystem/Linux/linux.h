#ifndef HANGAR_LINUX_H
#define HANGAR_LINUX_H

#include "../system.h"

#include <time.h>

/// Swift marks an async frame in a saved frame pointer's top bits, and arm64 signs return addresses there.
static const uint64_t addressBits = (1ull << 48) - 1;

static inline double secondsOf(struct timespec time) { return (double)time.tv_sec + (double)time.tv_nsec / 1e9; }

/// Reads this process's memory without ever faulting, also in a signal handler. Returns how much could be read.
size_t hangar_memory_read(uint64_t address, void *buffer, size_t size);

/// Reads a small file, such as `/proc/self/task/TID/NAME`, as a string. Returns whether there was anything.
bool hangar_text_read(const char *path, char *text, size_t size);
bool hangar_task_read(HangarThread thread, const char *name, char *text, size_t size);

/// The number after a label in such a text, or -1.
int64_t hangar_number_after(const char *label, const char *text);

/// The kernel's MAKE_THREAD_CPUCLOCK, as `pthread_getcpuclockid` would give it.
static inline int cpuClockOf(HangarThread thread) { return (int)(~(unsigned)thread << 3 | 6); }

/// A thread's registers, and as much of its stack as was copied from `sp` up.
typedef struct {
    uint64_t pc, sp;
    /// Zero where unknown: the kernel does not show these for a blocked thread.
    uint64_t fp, lr;
    /// The register in which an async function gets its context: r14, or x22.
    uint64_t asyncContext;
    /// Whether the thread has run on since.
    bool isPast;
    const uint8_t *stack;
    size_t stackSize;
} HangarSnapshot;

HangarSnapshot hangar_snapshot_of_context(const void *context);

/// With no copy of the stack, it reads the live one.
size_t hangar_unwind(const HangarSnapshot *snapshot, uint64_t *frames);

/// How to get from one address in a function to its caller, by the function's call frame information.
typedef struct {
    uint64_t functionStart;
    /// The caller's stack pointer is this register plus this offset, and the two slots are relative to that.
    bool isFromFramePointer;
    int64_t offset;
    /// Zero where the register still has the value.
    int64_t framePointerSlot, returnSlot, asyncContextSlot;
    bool isOutermost;
} HangarFrameRule;

/// Fails where there is no information, or where it needs a DWARF expression.
bool hangar_frame_rule(uint64_t address, HangarFrameRule *rule);

/// Learns which of the runtime's functions calls the pieces of async functions. `piece` is the address in such a piece
/// to which the caller will return.
void hangar_async_learn_runner(uint64_t piece);

/// That function's start, or zero.
uint64_t hangar_async_runner(void);

/// Writes the addresses at which the callers that await a context will resume, innermost first, and returns how many.
size_t hangar_async_callers(uint64_t context, uint64_t *frames, size_t capacity);

/// For a thread that has just started.
void hangar_sampler_note_new_thread(void);

/// Fills in a blocked thread's call, target, kind of wait and lock holder.
void hangar_describe_call(long number, const uint64_t *arguments, HangarSample *sample);

#endif
