// Looks at the threads of another process, with ptrace and libdw. Linux only.
#pragma once
#ifdef __linux__

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/types.h>

// MARK: Stopping a thread

typedef struct {
    /// The general registers, indexed by their DWARF numbers.
    uint64_t values[32];
    uint64_t pc;
    uint64_t stackPointer;
    /// False where only the two above are known, as for a thread that was not stopped.
    bool hasValues;
    /// The system call that the stop came in, or -1.
    long call;
} HangarRegisters;

/// Attaches to a thread and asks it to stop, which `waitpid` then reports. Returns 0 or an errno.
/// No signal is involved, so the kernel lets the thread go on if this process dies.
int hangar_recorder_interrupt(pid_t thread);

bool hangar_recorder_registers(pid_t thread, HangarRegisters *_Nonnull registers);

/// Lets a thread go on, with any signal that it stopped for. `status` is what `waitpid` gave.
void hangar_recorder_release(pid_t thread, int status);

/// A stop ends a long transfer with a short count, as a signal does, and some programs then lose the rest. This has the
/// stopped thread go on with it once released. Returns false where it cannot. It does nothing but on x86-64.
bool hangar_recorder_resume_transfer(pid_t thread, int status);

/// Returns how many bytes could be read.
size_t hangar_recorder_read(pid_t process, uint64_t address, void *_Nonnull bytes, size_t count);

/// `/proc/PID/task/TID/schedstat`, from an open file: nanoseconds running, nanoseconds without a CPU, and turns on one.
bool hangar_recorder_times(int file, int64_t *_Nonnull running, int64_t *_Nonnull starved, int64_t *_Nonnull turns);

/// Takes one of the blocked signals whose bits are set, and returns its number, or 0 after the timeout.
/// `isFromProcess` is false for a signal that the kernel sent, as it does for a terminal.
int hangar_recorder_wait_for_signal(uint64_t signals, int64_t nanoseconds, bool *_Nonnull isFromProcess);

/// Asks the scheduler to run this thread as soon as its timer is due. Otherwise it would get a CPU that it shares with
/// the program only when that goes to sleep, and would seldom see it run.
void hangar_recorder_be_punctual(void);

// MARK: System calls

typedef enum __attribute__((enum_extensibility(closed))) {
    HangarRecorderWaitOther,
    HangarRecorderWaitLock,
    HangarRecorderWaitFile,
    HangarRecorderWaitNetwork,
    HangarRecorderWaitSleep,
} HangarRecorderWait;

/// Which of a call's arguments says what it waits on.
typedef enum __attribute__((enum_extensibility(closed))) {
    HangarRecorderSubjectNothing,
    HangarRecorderSubjectDescriptor,
    HangarRecorderSubjectPath,
    HangarRecorderSubjectPathAt,
    HangarRecorderSubjectPollList,
} HangarRecorderSubject;

typedef struct {
    const char *_Nullable name;
    HangarRecorderWait wait;
    HangarRecorderSubject subject;
} HangarRecorderCall;

HangarRecorderCall hangar_recorder_call(long number);

// MARK: Unwinding

/// For one program in one process. After an `exec` it needs a new one.
typedef struct HangarUnwinder HangarUnwinder;

typedef struct {
    uint64_t start, end;
    /// Both last until the unwinder's next stack.
    const char *_Nullable path;
    const uint8_t *_Nullable id;
    int idSize;
} HangarLoadedImage;

HangarUnwinder *_Nullable hangar_unwinder_open(pid_t process);
void hangar_unwinder_close(HangarUnwinder *_Nonnull unwinder);

/// Writes addresses that are ready to look up, innermost first, with a Swift task's awaiting callers after its piece.
/// `isWhole` is false if knowing all the registers might have given more.
size_t hangar_unwinder_stack(HangarUnwinder *_Nonnull unwinder, pid_t thread, const HangarRegisters *_Nonnull registers,
                             uint64_t *_Nonnull frames, size_t capacity, bool *_Nonnull isWhole);

bool hangar_unwinder_image(HangarUnwinder *_Nonnull unwinder, uint64_t address, HangarLoadedImage *_Nonnull image);

/// The linker's name for the function at an address. It searches the whole symbol table.
const char *_Nullable hangar_unwinder_name(HangarUnwinder *_Nonnull unwinder, uint64_t address);

#endif
