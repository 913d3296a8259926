#include "system.h"

#include <pthread.h>
#include <signal.h>
#include <sys/mman.h>

// A thread whose stack has overflowed can handle the signal only on another stack. Its pages cost nothing until then.

static const size_t size = 256 * 1024;
static pthread_key_t key;

static void drop(void *memory) {
    stack_t current;
    stack_t none = {.ss_flags = SS_DISABLE, .ss_size = size};
    if (sigaltstack(NULL, &current) == 0 && (current.ss_sp != memory || sigaltstack(&none, NULL) == 0)) {
        munmap(memory, size);
    }
}

static void makeKey(void) { pthread_key_create(&key, drop); }

void hangar_signal_stack_install(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    static _Thread_local bool isPrepared;
    stack_t stack;
    if (isPrepared) {
        return;
    }
    isPrepared = true;
    if (sigaltstack(NULL, &stack) != 0 || !(stack.ss_flags & SS_DISABLE)) {
        return;
    }
    pthread_once(&once, makeKey);
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANON, -1, 0);
    if (memory != MAP_FAILED) {
        stack = (stack_t){.ss_sp = memory, .ss_size = size};
        sigaltstack(&stack, NULL);
        pthread_setspecific(key, memory);
    }
}
