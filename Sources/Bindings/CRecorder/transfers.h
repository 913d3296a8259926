#pragma once
#include "CRecorder.h"

/// For a thread that is going on with a transfer, gives the place of the program's own call. Otherwise it changes nothing.
void hangar_place_before_resumption(pid_t thread, uint64_t *pc, uint64_t *stackPointer);

#if defined(__x86_64__)
#include <sys/user.h>

/// Has a thread that is stopped at the end of a call make it again for the rest of its buffer, and return the sum.
/// `buffer` and `size` point into `call`, at the registers that hold those arguments.
bool hangar_resume_call(pid_t thread, struct user_regs_struct *call, unsigned long long *buffer, unsigned long long *size);
#endif
