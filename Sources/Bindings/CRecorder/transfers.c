// Tells which calls a stop has cut short. A regular file's `read` and `write` never are, since only a fatal signal ends
// those.
#ifdef __linux__
#define _GNU_SOURCE
#include "transfers.h"

#if defined(__x86_64__)
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/sysmacros.h>
#include <sys/uio.h>
#include <sys/wait.h>
#include <sys/xattr.h>
#include <unistd.h>

/// No call moves more than this at once: see read(2). A larger result is an error.
static const uint64_t mostInOneCall = 0x7ffff000;

typedef enum {
    Other,
    Pipe,
    Terminal,
    StreamSocket,
    /// Before Linux 5.15, a local stream has the same name as a local socket for datagrams.
    LocalSocket,
    EndlessDevice,
    /// Any other socket or device, for which two writes may not mean the same as one.
    Unfamiliar,
} FileKind;

static FileKind kindOfSocket(const char *path) {
    char protocol[32] = {0};
    getxattr(path, "system.sockprotoname", protocol, sizeof protocol - 1);
    if (strstr(protocol, "TCP") || strcmp(protocol, "UNIX-STREAM") == 0) {
        return StreamSocket;
    }
    return strcmp(protocol, "UNIX") == 0 ? LocalSocket : Unfamiliar;
}

/// The numbers are those of the kernel's devices.txt.
static FileKind kindOfDevice(dev_t device) {
    enum { Memory = 1, Console = 4, OwnTerminal = 5, FirstPseudoTerminal = 136, LastPseudoTerminal = 143 };
    enum { Zero = 5, Full = 7, Random = 8, Urandom = 9 };
    unsigned group = major(device), member = minor(device);
    if (group == Memory) {
        return member == Zero || member == Full || member == Random || member == Urandom ? EndlessDevice : Other;
    }
    bool isTerminal =
        group == Console || group == OwnTerminal || (group >= FirstPseudoTerminal && group <= LastPseudoTerminal);
    return isTerminal ? Terminal : Unfamiliar;
}

static FileKind kindOf(pid_t thread, int descriptor) {
    char path[64];
    snprintf(path, sizeof path, "/proc/%d/fd/%d", thread, descriptor);
    struct stat status;
    if (stat(path, &status) != 0) {
        return Other;
    }
    switch (status.st_mode & S_IFMT) {
    case S_IFIFO: return Pipe;
    case S_IFSOCK: return kindOfSocket(path);
    case S_IFCHR: return kindOfDevice(status.st_rdev);
    default: return Other;
    }
}

static bool isBlocking(pid_t thread, int descriptor) {
    char name[32];
    snprintf(name, sizeof name, "fdinfo/%d", descriptor);
    FILE *file = openProcFile(thread, name);
    if (!file) {
        return false;
    }
    unsigned flags = 0;
    bool isKnown = fscanf(file, "pos: %*d flags: %o", &flags) == 1;
    fclose(file);
    return isKnown && !(flags & O_NONBLOCK);
}

/// What is left of one buffer. Its size is 0 if nothing is.
static Remainder restOfBuffer(uint64_t call, uint64_t flags, uint64_t buffer, uint64_t size, uint64_t moved) {
    size = size < mostInOneCall ? size : mostInOneCall;
    return (Remainder){.call = call, .flags = flags, .buffer = buffer + moved, .size = size > moved ? size - moved : 0};
}

/// How many of the first parts one call can move whole.
static size_t partsThatFit(const struct iovec *parts, size_t count) {
    uint64_t room = mostInOneCall;
    size_t index = 0;
    for (; index < count && parts[index].iov_len <= room; index++) {
        room -= parts[index].iov_len;
    }
    return index;
}

static Remainder restOfVector(pid_t thread, uint64_t call, uint64_t flags, uint64_t vector, uint64_t count,
                              uint64_t moved) {
    struct iovec parts[IOV_MAX];
    size_t size = hangar_recorder_read(thread, vector, parts, (count < IOV_MAX ? count : IOV_MAX) * sizeof *parts);
    count = partsThatFit(parts, size / sizeof *parts);
    for (size_t index = 0; index < count; index++) {
        if (moved < parts[index].iov_len) {
            Remainder remainder =
                restOfBuffer(call, flags, (uint64_t)parts[index].iov_base, parts[index].iov_len, moved);
            remainder.nextPart = vector + (index + 1) * sizeof *parts;
            remainder.endOfParts = vector + count * sizeof *parts;
            return remainder;
        }
        moved -= parts[index].iov_len;
    }
    return (Remainder){0};
}

static struct msghdr messageAt(pid_t thread, uint64_t address) {
    struct msghdr message;
    bool isRead = hangar_recorder_read(thread, address, &message, sizeof message) == sizeof message;
    return isRead ? message : (struct msghdr){0};
}

/// Nothing is left of a call that is no transfer.
static Remainder remainderOf(pid_t thread, const struct user_regs_struct *call) {
    switch (call->orig_rax) {
    case SYS_getrandom: return restOfBuffer(SYS_getrandom, 0, call->rdi, call->rsi, call->rax);
    // Only a device's `pread` can be cut short, and those take no notice of the offset.
    case SYS_read:
    case SYS_pread64: return restOfBuffer(SYS_read, 0, call->rsi, call->rdx, call->rax);
    case SYS_readv:
    case SYS_preadv:
    case SYS_preadv2: return restOfVector(thread, SYS_read, 0, call->rsi, call->rdx, call->rax);
    case SYS_write: return restOfBuffer(SYS_write, 0, call->rsi, call->rdx, call->rax);
    case SYS_writev:
    case SYS_pwritev2: return restOfVector(thread, SYS_write, 0, call->rsi, call->rdx, call->rax);
    case SYS_sendfile: return restOfBuffer(SYS_sendfile, 0, 0, call->r10, call->rax);
    case SYS_copy_file_range: return restOfBuffer(SYS_copy_file_range, 0, 0, call->r8, call->rax);
    case SYS_sendto:
    case SYS_recvfrom: return restOfBuffer(call->orig_rax, call->r10, call->rsi, call->rdx, call->rax);
    case SYS_sendmsg:
    case SYS_recvmsg: {
        struct msghdr message = messageAt(thread, call->rsi);
        uint64_t single = call->orig_rax == SYS_sendmsg ? SYS_sendto : SYS_recvfrom;
        return restOfVector(thread, single, call->rdx, (uint64_t)message.msg_iov, message.msg_iovlen, call->rax);
    }
    default: return (Remainder){0};
    }
}

/// Whether the call would have gone on, but for the stop. `kind` is that of its first argument.
static bool wouldMoveAll(pid_t thread, int descriptor, FileKind kind, Remainder remainder) {
    switch (remainder.call) {
    case SYS_getrandom:
    case SYS_copy_file_range: return true;
    case SYS_sendfile:
        // Into a pipe, it moves only what fits.
        return kind != Pipe && isBlocking(thread, descriptor);
    case SYS_read:
        // It ends with whatever has come, except from a device that never runs out.
        return kind == EndlessDevice;
    default: {
        // An unfamiliar socket is most likely for datagrams, where MSG_WAITALL has no effect.
        bool waitsForAll = remainder.flags & MSG_WAITALL && kind != Unfamiliar;
        bool isContentWithLess = remainder.flags & MSG_DONTWAIT || (remainder.call == SYS_recvfrom && !waitsForAll);
        return !isContentWithLess && (kind == EndlessDevice || (kind != Other && isBlocking(thread, descriptor)));
    }
    }
}

/// From a thread's `status` file. All is zero if that cannot be read.
typedef struct {
    pid_t process;
    /// Sets of signals, with signal 1 in the lowest bit.
    uint64_t pendingForThread, pendingForProcess, blocked, caught;
    /// Grows with each seccomp filter that the thread has. Before Linux 5.9, it tells only whether there is any.
    int confinement;
} ThreadStatus;

static ThreadStatus readThreadStatus(pid_t thread) {
    ThreadStatus threadStatus = {0};
    FILE *file = openProcFile(thread, "status");
    if (!file) {
        return threadStatus;
    }
    char line[256];
    int seccompMode = 0, seccompFilters = 0;
    while (fgets(line, sizeof line, file)) {
        sscanf(line, "Tgid: %d", &threadStatus.process);
        sscanf(line, "SigPnd: %" SCNx64, &threadStatus.pendingForThread);
        sscanf(line, "ShdPnd: %" SCNx64, &threadStatus.pendingForProcess);
        sscanf(line, "SigBlk: %" SCNx64, &threadStatus.blocked);
        sscanf(line, "SigCgt: %" SCNx64, &threadStatus.caught);
        sscanf(line, "Seccomp: %d", &seccompMode);
        sscanf(line, "Seccomp_filters: %d", &seccompFilters);
    }
    fclose(file);
    threadStatus.confinement = seccompMode + seccompFilters;
    return threadStatus;
}

/// Whether a signal's handler is about to run in the thread, which would have ended its call without the stop too.
static bool isAboutToHandleSignal(pid_t thread, const ThreadStatus *threadStatus, int status) {
    uint64_t taken = isStopForSignal(status) ? 1ull << (WSTOPSIG(status) - 1) : 0;
    // The kernel offers a process's signal to its first thread before any other.
    uint64_t pending =
        threadStatus->pendingForThread | (thread == threadStatus->process ? threadStatus->pendingForProcess : 0);
    return (taken | (pending & ~threadStatus->blocked)) & threadStatus->caught;
}

/// Whether a thread has a seccomp filter of its own. A container's is on the recorder too, which never adds one.
static bool hasOwnSandbox(const ThreadStatus *threadStatus) {
    static ThreadStatus recorder;
    if (!recorder.process) {
        recorder = readThreadStatus(getpid());
    }
    return threadStatus->confinement > recorder.confinement;
}

/// Whether further calls would do just what the one would have done.
static bool canResume(pid_t thread, const ThreadStatus *threadStatus, const struct user_regs_struct *call,
                      FileKind kind, Remainder remainder) {
    const uint64_t harmlessFlags = MSG_NOSIGNAL | MSG_MORE | MSG_WAITALL | MSG_CMSG_CLOEXEC;
    // Ancillary data is sent with the first bytes, but may be received with any.
    bool takesAncillaryData = call->orig_rax == SYS_recvmsg && messageAt(thread, call->rsi).msg_control;
    bool mayJoinDatagrams = kind == LocalSocket && remainder.call == SYS_recvfrom;
    bool hasFileFlags = (call->orig_rax == SYS_preadv2 || call->orig_rax == SYS_pwritev2) && call->r9 != 0;
    bool isUnfamiliarWrite = kind == Unfamiliar && remainder.call != SYS_sendfile;
    // A program's own sandbox may kill it for a call that it never makes.
    bool mayBeForbidden = remainder.call != call->orig_rax && hasOwnSandbox(threadStatus);
    return !(remainder.flags & ~harmlessFlags) && !takesAncillaryData && !mayJoinDatagrams && !hasFileFlags &&
           !isUnfamiliarWrite && !mayBeForbidden;
}

/// `syscall` leaves the address after it in `rcx`. Where the kernel has wound a call back to start it again, `rip` is
/// before that, and `rax` is the call's number and no count.
static bool hasMovedSomething(const struct user_regs_struct *call) {
    return call->rip == call->rcx && call->rax > 0 && call->rax < mostInOneCall;
}

bool hangar_recorder_resume_transfer(pid_t thread, int status) {
    struct user_regs_struct call;
    if (!hangar_read_registers(thread, &call) || !hasMovedSomething(&call)) {
        return true;
    }
    Remainder remainder = remainderOf(thread, &call);
    if (remainder.size == 0) {
        return true;
    }
    FileKind kind = remainder.call == SYS_getrandom ? Other : kindOf(thread, (int)call.rdi);
    if (!wouldMoveAll(thread, (int)call.rdi, kind, remainder)) {
        return true;
    }
    ThreadStatus threadStatus = readThreadStatus(thread);
    if (isAboutToHandleSignal(thread, &threadStatus, status)) {
        return true;
    }
    // A socket raises SIGPIPE only in a call that has sent nothing.
    if ((kind == StreamSocket || kind == LocalSocket) &&
        (remainder.call == SYS_write || remainder.call == SYS_sendto)) {
        remainder.call = SYS_sendto;
        remainder.flags |= MSG_NOSIGNAL;
    }
    return canResume(thread, &threadStatus, &call, kind, remainder) && hangar_resume_call(thread, call, remainder);
}
#else
bool hangar_recorder_resume_transfer(pid_t thread, int status) { return true; }
#endif
#endif
