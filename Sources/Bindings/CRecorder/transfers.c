// Tells which calls a stop has cut short. A regular file's are never, since only a fatal signal ends those.
#ifdef __linux__
#define _GNU_SOURCE
#include "transfers.h"

#if defined(__x86_64__)
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/ptrace.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/xattr.h>

/// No call moves more than this at once: see read(2). A larger result is an error.
static const uint64_t mostInOneCall = 0x7ffff000;

typedef enum { Other, PipeOrTerminal, StreamSocket, EndlessDevice } FileKind;

static bool isStreamSocket(const char *path) {
    char protocol[32] = {0};
    getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1);
    return strstr(protocol, "TCP") || strcmp(protocol, "UNIX-STREAM") == 0;
}

/// The numbers are those of the kernel's devices.txt.
static FileKind kindOfDevice(dev_t device) {
    enum { Memory = 1, Console = 4, OwnTerminal = 5, FirstPseudoTerminal = 136, LastPseudoTerminal = 143 };
    enum { Zero = 5, Full = 7, Random = 8, Urandom = 9 };
    unsigned group = major(device), member = minor(device);
    if (group == Memory) {
        return member == Zero || member == Full || member == Random || member == Urandom ? EndlessDevice : Other;
    }
    bool isTerminal = group == Console || group == OwnTerminal || (group >= FirstPseudoTerminal && group <= LastPseudoTerminal);
    return isTerminal ? PipeOrTerminal : Other;
}

static FileKind kindOf(pid_t thread, int descriptor) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread, descriptor);
    struct stat status;
    if (stat(path, &status) != 0) {
        return Other;
    }
    switch (status.st_mode & S_IFMT) {
    case S_IFIFO:
        return PipeOrTerminal;
    case S_IFSOCK:
        return isStreamSocket(path) ? StreamSocket : Other;
    case S_IFCHR:
        return kindOfDevice(status.st_rdev);
    default:
        return Other;
    }
}

static bool isBlocking(pid_t thread, int descriptor) {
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

typedef struct {
    /// 0 for a call that moves nothing, or whose flags let it move less.
    uint64_t size;
    /// A plain read ends with whatever has come, except from a device that never runs out.
    bool isPlainRead;
    /// Whether it has one buffer and would go on where it ended.
    bool canResume;
} Transfer;

static Transfer transferOf(pid_t thread, const struct user_regs_struct *call) {
    const uint64_t waitFlags = MSG_WAITALL | MSG_DONTWAIT;
    switch (call->orig_rax) {
    case SYS_read:
    case SYS_pread64:
        return (Transfer){call->rdx, .isPlainRead = true, .canResume = true};
    case SYS_readv:
    case SYS_preadv:
        return (Transfer){sizeOfVector(thread, call->rsi, call->rdx), .isPlainRead = true};
    case SYS_write:
        return (Transfer){call->rdx, .canResume = true};
    case SYS_writev:
        return (Transfer){sizeOfVector(thread, call->rsi, call->rdx)};
    case SYS_sendto:
        return (Transfer){call->r10 & MSG_DONTWAIT ? 0 : call->rdx, .canResume = !(call->r10 & ~(uint64_t)(MSG_NOSIGNAL | MSG_MORE))};
    case SYS_sendmsg:
        return (Transfer){call->rdx & MSG_DONTWAIT ? 0 : sizeOfMessage(thread, call->rsi)};
    case SYS_recvfrom:
        return (Transfer){(call->r10 & waitFlags) == MSG_WAITALL ? call->rdx : 0, .canResume = call->r10 == MSG_WAITALL};
    case SYS_recvmsg:
        return (Transfer){(call->rdx & waitFlags) == MSG_WAITALL ? sizeOfMessage(thread, call->rsi) : 0};
    default:
        return (Transfer){0};
    }
}

bool hangar_recorder_resume_transfer(pid_t thread) {
    // A 32-bit program has other numbers for its calls.
    enum { CodeSegmentOf64Bits = 0x33 };
    struct user_regs_struct call;
    if (ptrace(PTRACE_GETREGS, thread, 0, &call) != 0 || call.cs != CodeSegmentOf64Bits || call.rax == 0 ||
        call.rax >= mostInOneCall) {
        return true;
    }
    if (call.orig_rax == SYS_getrandom) {
        return call.rax >= call.rsi || hangar_resume_call(thread, &call, &call.rdi, &call.rsi);
    }
    Transfer transfer = transferOf(thread, &call);
    if (call.rax >= transfer.size) {
        return true;
    }
    FileKind kind = kindOf(thread, (int)call.rdi);
    bool wouldMoveAll = kind == EndlessDevice || (kind != Other && !transfer.isPlainRead && isBlocking(thread, (int)call.rdi));
    return !wouldMoveAll || (transfer.canResume && hangar_resume_call(thread, &call, &call.rsi, &call.rdx));
}
#else
bool hangar_recorder_resume_transfer(pid_t thread) { return true; }
#endif
#endif
