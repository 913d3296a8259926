// What the files that stop a thread, and have it go on with a transfer, need of each other.
#pragma once
#include "CRecorder.h"

#include <stdio.h>
#include <sys/user.h>

/// Whether a stop is for the delivery of a signal, and not a ptrace event. `status` is what `waitpid` gave.
static inline bool isStopForSignal(int status) { return status >> 16 == 0; }

/// Opens `/proc/TID/NAME` for reading. The caller closes it.
static inline FILE *openProcFile(pid_t thread, const char *name) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/%s", thread, name);
    return fopen(path, "re");
}

/// It fails for a program of another architecture, whose registers have another size.
bool hangar_read_registers(pid_t thread, struct user_regs_struct *registers);

/// For a thread that is going on with a transfer, gives the place of the program's own call. Otherwise it changes
/// nothing.
void hangar_place_before_resumption(pid_t thread, uint64_t *pc, uint64_t *stackPointer);

#if defined(__x86_64__)
/// What a transfer has yet to move.
typedef struct {
    /// A system call that moves one buffer, and its flags if it is for sockets.
    uint64_t call, flags;
    /// The rest of the buffer at which the transfer ended.
    uint64_t buffer, size;
    /// The program's `iovec`s for the buffers after that one. The two are equal where there are none.
    uint64_t nextPart, endOfParts;
} Remainder;

/// Has a thread that is stopped at the end of a call move the remainder, and return the count of the whole.
bool hangar_resume_call(pid_t thread, struct user_regs_struct registers, Remainder remainder);
#endif
