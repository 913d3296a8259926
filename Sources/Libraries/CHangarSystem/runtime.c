#include "system.h"
#ifdef __linux__
#include "Linux/linux.h"
#endif

#include <stdatomic.h>

// Declared here, since their headers are not on a C compiler's path. Only their addresses are used, to find their
// libraries.
#ifdef __linux__
extern void swift_job_run(void) __attribute__((weak));
extern const char *dispatch_queue_get_label(const void *queue);
#define RUNTIME swift_job_run
#else
// Darwin keeps every library's words in one table.
#define RUNTIME NULL
#endif

/// Distances from `hangar_thread_storage`; zero until found.
static _Atomic int64_t taskWord, actorWord, queueWord;

/// Looks among the caller's words for one that holds `wanted` or, with `isIndirect`, that points to a place on the
/// caller's stack which does.
static void learn(_Atomic int64_t *found, const void *library, uint64_t wanted, bool isIndirect) {
    const uint64_t *words;
    uint64_t storage = hangar_thread_storage(hangar_thread_current());
    size_t count = storage && !atomic_load(found) ? hangar_own_words(library, &words) : 0;
    for (size_t index = 0; index < count; index++) {
        uint64_t word = hangar_word_at((uint64_t)&words[index]);
        bool isOnStack = word - (uint64_t)__builtin_frame_address(0) < 64 * 1024;
        if (isIndirect ? isOnStack && hangar_word_at(word) == wanted : word == wanted) {
            atomic_store(found, (int64_t)((uint64_t)&words[index] - storage));
            return;
        }
    }
}

static uint64_t wordOf(HangarThread thread, _Atomic int64_t *found) {
    int64_t distance = atomic_load(found);
    uint64_t storage = distance ? hangar_thread_storage(thread) : 0;
    return storage ? hangar_word_at(storage + (uint64_t)distance) : 0;
}

__attribute__((noinline)) void hangar_runtime_learn_task(const void *task) {
    learn(&taskWord, RUNTIME, (uint64_t)task, false);
#ifdef __linux__
    const void *queue = hangar_pool_current();
    if (queue) {
        learn(&queueWord, dispatch_queue_get_label, (uint64_t)queue, false);
    }
    hangar_async_learn_runner((uint64_t)__builtin_return_address(0));
#endif
}

// The word points to a record on the thread's stack, which starts with the executor that the thread is serving.
void hangar_runtime_learn_actor(const void *actor) { learn(&actorWord, RUNTIME, (uint64_t)actor, true); }

uint64_t hangar_thread_task(HangarThread thread) { return wordOf(thread, &taskWord); }

// By Swift's ABI, a job has an object's header, two words for its scheduler, and then 32 bits each of flags and id.
uint32_t hangar_task_id(uint64_t task) { return (uint32_t)(hangar_word_at(task + 32) >> 32); }

uint64_t hangar_thread_queue(HangarThread thread) { return wordOf(thread, &queueWord); }

uint64_t hangar_thread_actor(HangarThread thread) {
    uint64_t record = wordOf(thread, &actorWord);
    return record ? hangar_word_at(record) : 0;
}
