#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <stdatomic.h>
#include <ucontext.h>

// An async function runs as pieces, which reach each other by tail calls. So a stack has one piece, right inside the
// runtime's function that runs jobs, and none of the callers that await it. Those are a list on the heap: each context
// starts with its caller's context, and the piece with which that caller will resume.

enum { CallerLimit = 64 };

static _Atomic uint64_t runner;

__attribute__((noinline)) void hangar_async_learn_runner(uint64_t piece) {
    ucontext_t context;
    uint64_t frames[HangarFrameLimit];
    size_t depth = !atomic_load(&runner) && getcontext(&context) == 0 ? hangar_stack_of_context(&context, frames) : 0;
    for (size_t index = 0; index + 1 < depth; index++) {
        HangarFrameRule rule;
        if (frames[index] == piece - 1 && hangar_frame_rule(frames[index + 1], &rule)) {
            // If another thread has got there first, this stack has had async callers put into it, and misleads.
            atomic_compare_exchange_strong(&runner, &(uint64_t){0}, rule.functionStart);
            return;
        }
    }
}

uint64_t hangar_async_runner(void) { return atomic_load_explicit(&runner, memory_order_relaxed); }

size_t hangar_async_callers(uint64_t context, uint64_t *frames, size_t capacity) {
    size_t count = 0;
    struct {
        uint64_t caller, resumePoint;
    } link;
    while (count < capacity && count < CallerLimit && hangar_memory_read(context, &link, sizeof link) == sizeof link) {
        // The list is believed only as far as each link leads to the very start of a function.
        HangarFrameRule rule;
        if (link.caller == context || !hangar_frame_rule(link.resumePoint, &rule) ||
            rule.functionStart != link.resumePoint) {
            break;
        }
        frames[count++] = link.resumePoint;
        context = link.caller;
    }
    return count;
}
#endif
