#include "system.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

// Not SIGPIPE: some libraries ignore it only if nothing handles it, so a handler could cost the program its life.
static const int fatalSignals[] = {SIGILL, SIGTRAP, SIGABRT, SIGBUS, SIGFPE, SIGSEGV,
                                   SIGSYS, SIGXCPU, SIGTERM, SIGINT, SIGHUP};
/// A fault this near the stack pointer is the stack's running out. Large frames touch their pages one by one.
static const int64_t overflowReach = 64 * 1024;

struct HangarCrashTarget {
    int file;
    char *draft, *path, *head;
};

static struct sigaction previous[32];
static _Atomic(HangarCrashTarget *) currentTarget;
static atomic_int recordingProcess;
static atomic_int handlersRunning;
enum { Unwritten, BeingWritten, Written };
static atomic_int progress = Unwritten;
/// The signal that is on record, while its handler runs, and the thread that got it.
static atomic_int recordedSignal;
static _Atomic(pthread_t) recordedThread;
// One handler at a time uses it, and it would not fit on a small signal stack.
static HangarCrash crash;

/// What was last thrown and not caught, once `hasException` is set.
static HangarCrash exception;
static atomic_bool hasException;

/// These go to the process, and so to any thread that does not block them, whose stack explains nothing.
static bool isRequestToEnd(int number) {
    return number == SIGTERM || number == SIGINT || number == SIGHUP || number == SIGXCPU;
}

/// Makes one line of it, and cuts it between two characters.
static void keepMessage(const char *text, HangarCrash *kept) {
    size_t length = text ? strnlen(text, sizeof kept->message - 1) : 0;
    while (length > 0 && ((text[length] & 0xc0) == 0x80 || text[length - 1] == '\n')) {
        length--;
    }
    for (size_t index = 0; index < length; index++) {
        kept->message[index] = (unsigned char)text[index] < ' ' ? ' ' : text[index];
    }
    kept->message[length] = 0;
}

static bool isStackOverflow(int number, const siginfo_t *info, const void *context) {
    if (!info || (number != SIGSEGV && number != SIGBUS)) {
        return false;
    }
    int64_t distance = (int64_t)((uint64_t)info->si_addr - hangar_stack_pointer_of_context(context));
    return distance >= -overflowReach && distance < overflowReach;
}

static void record(const HangarCrashTarget *target, int number, const siginfo_t *info, const void *context) {
    // The signal goes first, so that it survives whatever happens during the walk.
    char line[] = "signal 00\n";
    line[7] += number / 10;
    line[8] += number % 10;
    bool hasRoom = write(target->file, line, sizeof line - 1) == sizeof line - 1;
    if (!hasRoom || isRequestToEnd(number)) {
        return;
    }
    if (atomic_load(&hasException)) {
        crash = exception;
    } else {
        crash.isOverflow = isStackOverflow(number, info, context);
        keepMessage(hangar_runtime_message(), &crash);
        crash.depth = hangar_stack_of_context(context, crash.frames);
    }
    crash.signal = number;
    hangar_crash_write_record(target->file, &crash);
    int draft = open(target->draft, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0644);
    if (draft < 0) {
        return;
    }
    if (!hangar_crash_write_report(draft, target->head, &crash) || rename(target->draft, target->path) != 0) {
        unlink(target->draft);
    }
    close(draft);
}

static void handle(int number, siginfo_t *info, void *context) {
    int savedError = errno;
    atomic_fetch_add(&handlersRunning, 1);
    // A forked child has the same file, and its end is not the parent's.
    HangarCrashTarget *target = atomic_load(&recordingProcess) == getpid() ? atomic_load(&currentTarget) : NULL;
    bool didRecord = target && atomic_compare_exchange_strong(&progress, &(int){Unwritten}, BeingWritten);
    if (didRecord) {
        atomic_store(&recordedThread, pthread_self());
        atomic_store(&recordedSignal, number);
        record(target, number, info, context);
        atomic_store(&progress, Written);
    }
    // Threads often crash together, and the second must not end the process while the first is writing.
    for (int waits = 0; target && waits < 1000 && atomic_load(&progress) == BeingWritten; waits++) {
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
    }
    struct sigaction next = previous[number];
    struct sigaction current;
    sigaction(number, NULL, &current);
    bool isOutermost = current.sa_sigaction == handle;
    if (next.sa_handler == SIG_DFL || next.sa_flags & SA_RESETHAND) {
        // A handler that was put in front of this one calls it, and has its own idea of what follows.
        if (isOutermost || !isRequestToEnd(number)) {
            signal(number, SIG_DFL);
            if (next.sa_handler == SIG_DFL) {
                // It is blocked until this handler returns, so a core file shows the place of the fault.
                raise(number);
            }
        }
    }
    if (next.sa_handler != SIG_DFL && next.sa_flags & SA_SIGINFO) {
        next.sa_sigaction(number, info, context);
    } else if (next.sa_handler != SIG_DFL) {
        next.sa_handler(number);
    }
    // A handler that returns and leaves the signal handled has recovered. Nothing recovers from abort.
    sigaction(number, NULL, &current);
    if (didRecord) {
        atomic_store(&recordedSignal, 0);
        if (current.sa_handler != SIG_DFL && number != SIGABRT && ftruncate(target->file, 1) == 0) {
            unlink(target->path);
            atomic_store(&progress, Unwritten);
        }
    }
    atomic_fetch_sub(&handlersRunning, 1);
    errno = savedError;
}

static void install(void) {
    hangar_stack_prepare();
    hangar_runtime_message();
    for (size_t index = 0; index < sizeof fatalSignals / sizeof *fatalSignals; index++) {
        int number = fatalSignals[index];
        sigaction(number, NULL, &previous[number]);
        // A request to end that the app handles is not fatal, and nor is one to process 1, which ignores it.
        if (previous[number].sa_handler == SIG_IGN ||
            (isRequestToEnd(number) && (previous[number].sa_handler != SIG_DFL || getpid() == 1))) {
            continue;
        }
        struct sigaction action = {.sa_sigaction = handle, .sa_mask = previous[number].sa_mask};
        action.sa_flags = SA_SIGINFO | SA_ONSTACK | (previous[number].sa_flags & (SA_NODEFER | SA_RESTART));
        sigaction(number, &action, NULL);
    }
}

HangarCrashTarget *hangar_crash_target_make(int file, const char *draft, const char *path, const char *head) {
    HangarCrashTarget *target = malloc(sizeof *target);
    if (!target) {
        return NULL;
    }
    *target = (HangarCrashTarget){file, strdup(draft), strdup(path), strdup(head)};
    if (!target->draft || !target->path || !target->head) {
        hangar_crash_target_free(target);
        return NULL;
    }
    return target;
}

void hangar_crash_target_free(HangarCrashTarget *target) {
    // A handler that began earlier may still be reading it.
    if (target && !hangar_crash_is_under_way()) {
        free(target->draft);
        free(target->path);
        free(target->head);
        free(target);
    }
}

void hangar_crash_note_exception(const char *message, const uint64_t *addresses, size_t count) {
    static atomic_bool isTaken;
    if (atomic_exchange(&isTaken, true)) {
        return;
    }
    keepMessage(message, &exception);
    exception.depth = count < HangarFrameLimit ? count : HangarFrameLimit;
    for (size_t index = 0; index < exception.depth; index++) {
        exception.frames[index] = addresses[index] - 1;
    }
    atomic_store(&hasException, true);
}

void hangar_crash_record_to(HangarCrashTarget *target) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    atomic_store(&recordingProcess, getpid());
    atomic_store(&currentTarget, target);
    pthread_once(&once, install);
}

void hangar_crash_prepare_thread(void) {
    if (atomic_load(&currentTarget)) {
        hangar_signal_stack_install();
    }
}

bool hangar_crash_is_under_way(void) { return atomic_load(&handlersRunning) > 0; }

bool hangar_crash_is_on_this_thread(void) {
    int number = atomic_load(&recordedSignal);
    sigset_t blocked;
    // A handler that has jumped back into the program has also unblocked the signal.
    return number && pthread_equal(atomic_load(&recordedThread), pthread_self()) &&
           pthread_sigmask(SIG_BLOCK, NULL, &blocked) == 0 && sigismember(&blocked, number);
}
