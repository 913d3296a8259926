// The system calls in which a thread can wait. The monitor and `hangar record` share this table.
#pragma once

#include "../include/CHangarSystem.h"

#include <sys/syscall.h>

/// Where a call's arguments say what it is waiting on.
typedef enum { Nothing, Descriptor, Path, PathAt, PollList, Address } Subject;

#define CALL(name, wait, subject) {SYS_##name, #name, HangarWait##wait, subject}

typedef struct {
    long number;
    const char *name;
    HangarWait wait;
    Subject subject;
} KnownCall;

static const KnownCall calls[] = {
    CALL(futex, Lock, Nothing),
    CALL(nanosleep, Sleep, Nothing),
    CALL(clock_nanosleep, Sleep, Nothing),
    CALL(read, File, Descriptor),
    CALL(write, File, Descriptor),
    CALL(readv, File, Descriptor),
    CALL(writev, File, Descriptor),
    CALL(pread64, File, Descriptor),
    CALL(pwrite64, File, Descriptor),
    CALL(preadv, File, Descriptor),
    CALL(pwritev, File, Descriptor),
    CALL(copy_file_range, File, Descriptor),
    CALL(splice, File, Descriptor),
    CALL(sync_file_range, File, Descriptor),
    CALL(syncfs, File, Descriptor),
    CALL(fsync, File, Descriptor),
    CALL(fdatasync, File, Descriptor),
    CALL(ftruncate, File, Descriptor),
    CALL(fallocate, File, Descriptor),
    CALL(getdents64, File, Descriptor),
    CALL(close, File, Descriptor),
    CALL(sendfile, File, Descriptor),
    CALL(ioctl, Other, Descriptor),
    CALL(flock, Lock, Descriptor),
    CALL(fcntl, Lock, Descriptor),
    CALL(msync, File, Nothing),
    CALL(sync, File, Nothing),
    CALL(openat, File, PathAt),
    CALL(newfstatat, File, PathAt),
    CALL(statx, File, PathAt),
    CALL(unlinkat, File, PathAt),
    CALL(renameat, File, PathAt),
    CALL(mkdirat, File, PathAt),
    CALL(faccessat, File, PathAt),
    CALL(readlinkat, File, PathAt),
    CALL(connect, NetworkOrIPC, Address),
    CALL(accept, NetworkOrIPC, Descriptor),
    CALL(accept4, NetworkOrIPC, Descriptor),
    CALL(recvfrom, NetworkOrIPC, Descriptor),
    CALL(recvmsg, NetworkOrIPC, Descriptor),
    CALL(sendto, NetworkOrIPC, Descriptor),
    CALL(sendmsg, NetworkOrIPC, Descriptor),
    CALL(recvmmsg, NetworkOrIPC, Descriptor),
    CALL(sendmmsg, NetworkOrIPC, Descriptor),
    CALL(wait4, NetworkOrIPC, Nothing),
    CALL(waitid, NetworkOrIPC, Nothing),
    CALL(ppoll, Other, PollList),
    CALL(pselect6, Other, Nothing),
    CALL(epoll_pwait, Other, Nothing),
    CALL(rt_sigsuspend, Other, Nothing),
    CALL(rt_sigtimedwait, Other, Nothing),
    CALL(restart_syscall, Other, Nothing),
    CALL(clone, Other, Nothing),
    CALL(getrandom, Other, Nothing),
    CALL(mmap, Other, Nothing),
    CALL(munmap, Other, Nothing),
#ifdef __x86_64__
    CALL(access, File, Path),
    CALL(mkdir, File, Path),
    CALL(readlink, File, Path),
    CALL(rename, File, Path),
    CALL(rmdir, File, Path),
    CALL(unlink, File, Path),
    CALL(poll, Other, PollList),
    CALL(select, Other, Nothing),
    CALL(epoll_wait, Other, Nothing),
    CALL(pause, Sleep, Nothing),
#endif
};

/// Null for a call that is not in the table.
static inline const KnownCall *findCall(long number) {
    for (size_t index = 0; index < sizeof calls / sizeof *calls; index++) {
        if (calls[index].number == number) {
            return &calls[index];
        }
    }
    return NULL;
}
