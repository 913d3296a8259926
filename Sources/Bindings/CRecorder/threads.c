#ifdef __linux__
#define _GNU_SOURCE
#include "transfers.h"

#include <elf.h>
#include <errno.h>
#include <sched.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/ptrace.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <unistd.h>

int hangar_recorder_interrupt(pid_t thread) {
    bool isAsked = ptrace(PTRACE_SEIZE, thread, 0, 0) == 0 && ptrace(PTRACE_INTERRUPT, thread, 0, 0) == 0;
    return isAsked ? 0 : errno;
}

bool hangar_read_registers(pid_t thread, struct user_regs_struct *own) {
    struct iovec room = {own, sizeof *own};
    return ptrace(PTRACE_GETREGSET, thread, NT_PRSTATUS, &room) == 0 && room.iov_len == sizeof *own;
}

bool hangar_recorder_registers(pid_t thread, HangarRegisters *registers) {
    struct user_regs_struct own;
    if (!hangar_read_registers(thread, &own)) {
        return false;
    }
#if defined(__x86_64__)
    *registers = (HangarRegisters){
        .values = {own.rax, own.rdx, own.rcx, own.rbx, own.rsi, own.rdi, own.rbp, own.rsp, own.r8, own.r9, own.r10,
                   own.r11, own.r12, own.r13, own.r14, own.r15, own.rip},
        .pc = own.rip,
        .stackPointer = own.rsp,
        .hasValues = true,
        .call = (long)own.orig_rax,
    };
#else
    *registers = (HangarRegisters){.pc = own.pc, .stackPointer = own.sp, .hasValues = true, .call = -1};
    memcpy(registers->values, own.regs, sizeof own.regs);
    registers->values[31] = own.sp;
#endif
    return true;
}

/// The kernel restarts most calls after a stop, but ends those that signal(7) lists with EINTR. This marks such a call
/// as the others are marked, so that it starts again unless a signal's handler runs.
static void restartInterruptedCall(pid_t thread) {
#if defined(__x86_64__)
    enum { RestartUnlessHandled = 514 };
    static const long interruptible[] = {
        SYS_epoll_wait, SYS_epoll_pwait, SYS_epoll_pwait2, SYS_rt_sigtimedwait, SYS_semop,
        SYS_semtimedop, SYS_read,        SYS_readv,        SYS_recvfrom,        SYS_recvmsg,
        SYS_recvmmsg,   SYS_accept,      SYS_accept4,      SYS_write,           SYS_writev,
        SYS_sendto,     SYS_sendmsg,     SYS_io_getevents, SYS_preadv2,         SYS_pwritev2,
        SYS_sendfile,   SYS_sendmmsg,    SYS_splice,       SYS_connect,         SYS_io_uring_enter,
    };
    struct user_regs_struct own;
    if (!hangar_read_registers(thread, &own) || (long)own.rax != -EINTR) {
        return;
    }
    for (size_t index = 0; index < sizeof interruptible / sizeof *interruptible; index++) {
        if ((long)own.orig_rax == interruptible[index]) {
            own.rax = (unsigned long long)-RestartUnlessHandled;
            ptrace(PTRACE_SETREGS, thread, 0, &own);
        }
    }
#endif
}

void hangar_recorder_release(pid_t thread, int status) {
    bool isForSignal = isStopForSignal(status);
    // A stop of the whole process, as by Ctrl-Z, has its own signal, and would have ended the call anyway.
    if (isForSignal || WSTOPSIG(status) == SIGTRAP) {
        restartInterruptedCall(thread);
    }
    ptrace(PTRACE_DETACH, thread, 0, (void *)(uintptr_t)(isForSignal ? WSTOPSIG(status) : 0));
}

size_t hangar_recorder_read(pid_t process, uint64_t address, void *bytes, size_t count) {
    struct iovec here = {bytes, count}, there = {(void *)address, count};
    ssize_t done = process_vm_readv(process, &here, 1, &there, 1, 0);
    return done < 0 ? 0 : (size_t)done;
}

bool hangar_recorder_times(int file, int64_t *running, int64_t *starved, int64_t *turns) {
    char text[80], *rest = text;
    ssize_t size = pread(file, text, sizeof text - 1, 0);
    if (size <= 0) {
        return false;
    }
    text[size] = 0;
    *running = strtoll(rest, &rest, 10);
    *starved = strtoll(rest, &rest, 10);
    *turns = strtoll(rest, &rest, 10);
    return true;
}

void hangar_recorder_be_punctual(void) {
    // With slack, its timer would fire together with the program's.
    prctl(PR_SET_TIMERSLACK, 1);
    // From Linux 6.12, a thread that asks for short turns may take the CPU from one with longer turns. See
    // sched_setattr(2).
    enum { ShortestTurn = 100000, ResetOnFork = 1 };
    struct {
        uint32_t size, policy;
        uint64_t flags;
        int32_t nice;
        uint32_t priority;
        uint64_t runtime, deadline, period;
    } attributes;
    if (syscall(SYS_sched_getattr, 0, &attributes, sizeof attributes, 0) == 0 && attributes.policy == SCHED_OTHER) {
        attributes.flags = ResetOnFork;
        attributes.runtime = ShortestTurn;
        syscall(SYS_sched_setattr, 0, &attributes, 0);
    }
}

int hangar_recorder_wait_for_signal(uint64_t signals, int64_t nanoseconds, bool *isFromProcess) {
    sigset_t set;
    sigemptyset(&set);
    for (int number = 1; number < 32; number++) {
        if (signals >> number & 1) {
            sigaddset(&set, number);
        }
    }
    siginfo_t details;
    int number = sigtimedwait(&set, &details, &(struct timespec){nanoseconds / 1000000000, nanoseconds % 1000000000});
    *isFromProcess = number > 0 && details.si_code != SI_KERNEL;
    return number < 0 ? 0 : number;
}
#endif
