#ifdef __linux__
#define _GNU_SOURCE
#include "call_table.h"
#include "linux.h"

#include <linux/futex.h>
#include <netdb.h>
#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

static void describeAddress(const struct sockaddr_storage *address, socklen_t size, HangarSample *sample) {
    char host[64], port[8];
    if (address->ss_family == AF_UNIX && ((const struct sockaddr_un *)address)->sun_path[0]) {
        snprintf(sample->target, sizeof sample->target, "socket %.108s",
                 ((const struct sockaddr_un *)address)->sun_path);
    } else if (address->ss_family != AF_UNIX && getnameinfo((const struct sockaddr *)address, size, host, sizeof host,
                                                            port, sizeof port, NI_NUMERICHOST | NI_NUMERICSERV) == 0) {
        snprintf(sample->target, sizeof sample->target, strchr(host, ':') ? "socket [%s]:%s" : "socket %s:%s", host,
                 port);
    }
}

static void describeDescriptor(int file, HangarSample *sample) {
    char link[48];
    snprintf(link, sizeof link, "/proc/thread-self/fd/%d", file);
    if (readlink(link, sample->target, sizeof sample->target - 1) < 0) {
        return;
    }
    bool isSocket = strncmp(sample->target, "socket:", 7) == 0;
    if (isSocket || strncmp(sample->target, "pipe:", 5) == 0) {
        sample->wait = HangarWaitNetworkOrIPC;
        // The inode's number would only make every such wait look different.
        *strchr(sample->target, ':') = 0;
    }
    struct sockaddr_storage address = {0};
    socklen_t size = sizeof address;
    if (isSocket && (getpeername(file, (struct sockaddr *)&address, &size) == 0 ||
                     getsockname(file, (struct sockaddr *)&address, &size) == 0)) {
        describeAddress(&address, size, sample);
    }
}

/// The descriptor of a poll that has only one. Otherwise -1.
static int onlyPolled(const uint64_t *arguments) {
    struct pollfd only;
    return arguments[1] == 1 && hangar_memory_read(arguments[0], &only, sizeof only) ? only.fd : -1;
}

static void describeTarget(Subject subject, const uint64_t *arguments, HangarSample *sample) {
    switch (subject) {
    case Nothing: break;
    case Descriptor: describeDescriptor((int)arguments[0], sample); break;
    case Path: hangar_memory_read(arguments[0], sample->target, sizeof sample->target - 1); break;
    case PathAt: hangar_memory_read(arguments[1], sample->target, sizeof sample->target - 1); break;
    case PollList: {
        int file = onlyPolled(arguments);
        if (file >= 0) {
            describeDescriptor(file, sample);
        }
        break;
    }
    case Address: {
        struct sockaddr_storage address = {0};
        if (arguments[2] < sizeof address) {
            describeAddress(&address, (socklen_t)hangar_memory_read(arguments[1], &address, arguments[2]), sample);
        }
        break;
    }
    }
}

static HangarThread holderOfFutex(const uint64_t *arguments) {
    int operation = (int)arguments[1] & FUTEX_CMD_MASK;
    pthread_mutex_t mutex;
    size_t size = hangar_memory_read(arguments[0], &mutex, sizeof mutex);
    // A priority-inheriting futex, which Synchronization.Mutex is, holds its owner's id.
    if (operation == FUTEX_LOCK_PI && size >= 4) {
        return *(const uint32_t *)&mutex & FUTEX_TID_MASK;
    }
#ifdef __GLIBC__
    // A contended pthread mutex is 2, and has its owner beside it. Other futexes are not likely to pass all these
    // checks.
    bool isMutex = size == sizeof mutex && (uint32_t)arguments[2] == 2 && mutex.__data.__lock == 2 &&
                   mutex.__data.__nusers >= 1 && mutex.__data.__nusers < 100000 && mutex.__data.__owner > 0;
    if (isMutex && (operation == FUTEX_WAIT || operation == FUTEX_WAIT_BITSET)) {
        return (HangarThread)mutex.__data.__owner;
    }
#endif
    return 0;
}

/// Whether a `timespec` is absent, or an hour or more away. `clock` is what it is absolute on, or -1.
static bool isEndless(uint64_t limit, clockid_t clock) {
    struct timespec now = {0};
    if (clock >= 0) {
        clock_gettime(clock, &now);
    }
    return !limit || (int64_t)hangar_word_at(limit) - now.tv_sec >= 3600;
}

/// A poll of one connection or pipe waits for an answer. One of standard input or a listening socket waits for work.
static bool pollsForAnswer(const uint64_t *arguments) {
    int file = onlyPolled(arguments);
    struct stat status;
    if (file <= STDIN_FILENO || fstat(file, &status) != 0) {
        return false;
    }
    int isListening = 0;
    socklen_t size = sizeof isListening;
    bool isConnection = getsockopt(file, SOL_SOCKET, SO_ACCEPTCONN, &isListening, &size) == 0 && !isListening;
    return isConnection || S_ISFIFO(status.st_mode);
}

static bool isParked(long number, const uint64_t *arguments) {
    switch (number) {
    case SYS_futex: {
        int operation = (int)arguments[1] & FUTEX_CMD_MASK;
        clockid_t clock = arguments[1] & FUTEX_CLOCK_REALTIME ? CLOCK_REALTIME : CLOCK_MONOTONIC;
        return operation == FUTEX_WAIT ? isEndless(arguments[3], -1)
                                       : operation == FUTEX_WAIT_BITSET && isEndless(arguments[3], clock);
    }
    case SYS_nanosleep: return isEndless(arguments[0], -1);
    case SYS_clock_nanosleep: return isEndless(arguments[2], arguments[1] ? (clockid_t)arguments[0] : -1);
    case SYS_ppoll: return isEndless(arguments[2], -1) && !pollsForAnswer(arguments);
    case SYS_rt_sigtimedwait: return isEndless(arguments[2], -1);
    case SYS_epoll_pwait: return (int)arguments[3] < 0;
    case SYS_read: return (int)arguments[0] == STDIN_FILENO;
    case SYS_accept:
    case SYS_accept4:
    case SYS_rt_sigsuspend: return true;
#ifdef __x86_64__
    case SYS_epoll_wait: return (int)arguments[3] < 0;
    // The limit is in milliseconds, and a negative one is none.
    case SYS_poll: return (uint32_t)arguments[2] >= 3600 * 1000 && !pollsForAnswer(arguments);
    case SYS_pause: return true;
#endif
    default: return false;
    }
}

bool hangar_thread_wait_site(HangarThread thread, HangarWaitSite *site) {
    char line[256];
    long number;
    if (!hangar_task_read(thread, "syscall", line, sizeof line) ||
        sscanf(line, "%ld %lx %*x %*x %*x %*x %*x %lx %lx", &number, &site->object, &site->stack, &site->code) != 4) {
        return false;
    }
    site->call = (uint64_t)number;
#ifdef __x86_64__
    if (number == SYS_epoll_wait || number == SYS_poll || number == SYS_select) {
        return true;
    }
#endif
    return number == SYS_epoll_pwait || number == SYS_ppoll || number == SYS_pselect6 || number == SYS_futex;
}

void hangar_describe_call(long number, const uint64_t *arguments, HangarSample *sample) {
    const KnownCall *call = findCall(number);
    sample->wait = call ? call->wait : HangarWaitOther;
    if (call) {
        snprintf(sample->call, sizeof sample->call, "%s", call->name);
        describeTarget(call->subject, arguments, sample);
    } else if (number >= 0) {
        snprintf(sample->call, sizeof sample->call, "system call %ld", number);
    }
    HangarThread holder = number == SYS_futex ? holderOfFutex(arguments) : 0;
    sample->lockHolder = holder && hangar_thread_cpu_time(holder) >= 0 ? holder : 0;
    sample->isParked = !holder && isParked(number, arguments);
}
#endif
