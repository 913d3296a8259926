#ifndef HANGAR_SYSTEM_H
#define HANGAR_SYSTEM_H

/// What the code that both systems share needs of each.

#include "CHangarSystem.h"

/// `snprintf` is not safe in a signal handler.
static inline void writeHex(const uint8_t *bytes, size_t count, char *hex) {
    for (size_t index = 0; index < count; index++) {
        *hex++ = "0123456789abcdef"[bytes[index] >> 4];
        *hex++ = "0123456789abcdef"[bytes[index] & 15];
    }
}

/// Does beforehand whatever `hangar_stack_of_context` could not do in a signal handler.
void hangar_stack_prepare(void);

/// The stack of the calling thread, from a signal handler's `ucontext_t`, as `hangar_sampler_take` would give it.
size_t hangar_stack_of_context(const void *context, uint64_t *frames);

/// The stack pointer in a signal handler's `ucontext_t`.
uint64_t hangar_stack_pointer_of_context(const void *context);

/// What the Swift runtime last said of a fatal error; null if nothing. It takes no lock.
const char *hangar_runtime_message(void);

/// What a crash handler has found out.
typedef struct {
    int signal;
    bool isOverflow;
    /// One line of valid UTF-8, or empty.
    char message[1000];
    size_t depth;
    uint64_t frames[HangarFrameLimit];
} HangarCrash;

/// These two write the forms that `hangar_crash_target_make` describes. They are safe in a signal handler, one at a
/// time.
void hangar_crash_write_record(int file, const HangarCrash *crash);
bool hangar_crash_write_report(int file, const char *head, const HangarCrash *crash);

/// Gives the calling thread a signal stack, whether or not a monitor is running yet.
void hangar_signal_stack_install(void);

/// The start of a thread's own storage, or zero. The runtime's words lie at the same distances from it in every thread.
uint64_t hangar_thread_storage(HangarThread thread);

/// The caller's thread-local words that may belong to the library that holds this function.
size_t hangar_own_words(const void *function, const uint64_t **words);

/// Reads a word of this process without ever faulting. Zero if it cannot be read.
uint64_t hangar_word_at(uint64_t address);

#endif
