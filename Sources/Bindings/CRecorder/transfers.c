#ifdef __linux__
#define _GNU_SOURCE
#include "CRecorder.h"

#if defined(__x86_64__)
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/random.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/user.h>

/// No call moves more than this at once: see read(2).
static const uint64_t mostInOneCall = 0x7ffff000;

static bool statDescriptor(pid_t thread, int descriptor, struct stat *status) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread, descriptor);
    return stat(path, status) == 0;
}

/// Whether a call on this descriptor waits until all is moved. A file's does too, but only a fatal signal ends that.
static bool waitsForAll(pid_t thread, int descriptor) {
    struct stat status;
    if (!statDescriptor(thread, descriptor, &status) || S_ISREG(status.st_mode)) {
        return false;
    }
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fdinfo/%d", thread, descriptor);
    FILE *file = fopen(path, "re");
    if (!file) {
        return false;
    }
    unsigned flags = 0;
    bool isKnown = fscanf(file, "pos: %*d flags: %o", &flags) == 1;
    fclose(file);
    return isKnown && !(flags & O_NONBLOCK);
}

static uint64_t sizeOfVector(pid_t thread, uint64_t address, uint64_t count) {
    struct iovec parts[IOV_MAX];
    size_t size = hangar_recorder_read(thread, address, parts, (count < IOV_MAX ? count : IOV_MAX) * sizeof *parts);
    uint64_t sum = 0;
    for (size_t index = 0; index < size / sizeof *parts; index++) {
        sum += parts[index].iov_len;
    }
    return sum;
}

static uint64_t sizeOfMessage(pid_t thread, uint64_t address) {
    struct msghdr message;
    bool isRead = hangar_recorder_read(thread, address, &message, sizeof message) == sizeof message;
    return isRead ? sizeOfVector(thread, (uint64_t)message.msg_iov, message.msg_iovlen) : 0;
}

/// How much a call on a pipe, a socket or a terminal would have waited to move, or 0 if it need not move all.
static uint64_t wantedOfStream(pid_t thread, const struct user_regs_struct *call) {
    const uint64_t waitFlags = MSG_WAITALL | MSG_DONTWAIT;
    switch (call->orig_rax) {
    case SYS_write:
        return call->rdx;
    case SYS_writev:
        return sizeOfVector(thread, call->rsi, call->rdx);
    case SYS_sendto:
        return call->r10 & MSG_DONTWAIT ? 0 : call->rdx;
    case SYS_sendmsg:
        return call->rdx & MSG_DONTWAIT ? 0 : sizeOfMessage(thread, call->rsi);
    case SYS_recvfrom:
        return (call->r10 & waitFlags) == MSG_WAITALL ? call->rdx : 0;
    case SYS_recvmsg:
        return (call->rdx & waitFlags) == MSG_WAITALL ? sizeOfMessage(thread, call->rsi) : 0;
    default:
        return 0;
    }
}

/// The call's result changes last and in one step, so if this process dies the program has a true, shorter count.
static void fill(pid_t thread, struct user_regs_struct *call, uint64_t buffer, uint64_t wanted, bool isRandom) {
    char bytes[1 << 16] = {0};
    wanted = wanted < mostInOneCall ? wanted : mostInOneCall;
    while (call->rax < wanted) {
        size_t count = wanted - call->rax < sizeof bytes ? wanted - call->rax : sizeof bytes;
        if (isRandom && getrandom(bytes, count, 0) != (ssize_t)count) {
            break;
        }
        struct iovec here = {bytes, count}, there = {(void *)(buffer + call->rax), count};
        ssize_t written = process_vm_writev(thread, &here, 1, &there, 1, 0);
        if (written <= 0) {
            break;
        }
        call->rax += (uint64_t)written;
    }
    ptrace(PTRACE_SETREGS, thread, 0, call);
}

static void finishRead(pid_t thread, struct user_regs_struct *call) {
    // The numbers are those of the kernel's devices.txt.
    enum { MemoryDevices = 1, Zero = 5, Full = 7, Random = 8, Urandom = 9 };
    struct stat status;
    if (!statDescriptor(thread, (int)call->rdi, &status) || !S_ISCHR(status.st_mode) ||
        major(status.st_rdev) != MemoryDevices) {
        return;
    }
    unsigned device = minor(status.st_rdev);
    if (device == Zero || device == Full || device == Random || device == Urandom) {
        fill(thread, call, call->rsi, call->rdx, device == Random || device == Urandom);
    }
}

bool hangar_recorder_finish_transfer(pid_t thread) {
    // A 32-bit program has other numbers for its calls.
    enum { CodeSegmentOf64Bits = 0x33 };
    struct user_regs_struct call;
    if (ptrace(PTRACE_GETREGS, thread, 0, &call) != 0 || call.cs != CodeSegmentOf64Bits || (long)call.rax <= 0) {
        return true;
    }
    if (call.orig_rax == SYS_getrandom && call.rax < call.rsi) {
        fill(thread, &call, call.rdi, call.rsi, true);
    } else if (call.orig_rax == SYS_read && call.rax < call.rdx) {
        finishRead(thread, &call);
    }
    return call.rax >= wantedOfStream(thread, &call) || !waitsForAll(thread, (int)call.rdi);
}
#else
bool hangar_recorder_finish_transfer(pid_t thread) { return true; }
#endif
#endif
