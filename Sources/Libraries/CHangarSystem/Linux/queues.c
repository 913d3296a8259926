#ifdef __linux__
#define _GNU_SOURCE
#include "linux.h"

#include <linux/futex.h>
#include <stdatomic.h>
#include <string.h>

// These read the private words of a dispatch queue, as libdispatch's src/queue_internal.h lays them out. So a queue is
// used only once its words have been seen to describe a job that the caller itself is running.

enum { LastJobWord = 6, StateWord = 7, LabelWord = 9, WidthWord = 10 };

/// In the state: the jobs in flight, counted up from `WidthFull` less the queue's width.
enum { WidthShift = 41, WidthMask = 0x1fff, WidthFull = 0x1000 };

extern const char _dispatch_main_q[];
extern const void *dispatch_get_current_queue(void);
extern const char *dispatch_queue_get_label(const void *queue);
extern void dispatch_retain(const void *);
extern void dispatch_release(const void *);

__attribute__((no_sanitize("thread"))) static uint64_t word(const void *queue, size_t index) {
    return ((const volatile uint64_t *)queue)[index];
}

// The state's low bits are the id of the thread that is draining the queue.
HangarThread hangar_thread_of_queue(const void *queue) { return word(queue, StateWord) & FUTEX_TID_MASK; }

HangarThread hangar_thread_of_main_queue(void) { return hangar_thread_of_queue(_dispatch_main_q); }

const void *hangar_queue_main(void) { return _dispatch_main_q; }

uint64_t hangar_queue_last_job(const void *queue) { return word(queue, LastJobWord); }

const void *hangar_queue_retain_current(void) {
    const void *queue = dispatch_get_current_queue();
    if (!queue || hangar_thread_of_queue(queue) != hangar_thread_current()) {
        return NULL;
    }
    dispatch_retain(queue);
    return queue;
}

void hangar_queue_release(const void *queue) { dispatch_release(queue); }

static int64_t jobsInFlight(const void *queue) {
    int64_t width = (uint16_t)word(queue, WidthWord);
    return (int64_t)(word(queue, StateWord) >> WidthShift & WidthMask) - (WidthFull - width);
}

// The runtime never releases these queues.
const void *hangar_pool_current(void) {
    const void *queue = dispatch_get_current_queue();
    if (!queue || strcmp(dispatch_queue_get_label(queue), "Swift global concurrent queue") != 0) {
        return NULL;
    }
    return jobsInFlight(queue) >= 1 && jobsInFlight(queue) < WidthFull / 2 ? queue : NULL;
}

bool hangar_pool_is_busy(const void *queue) { return jobsInFlight(queue) > 0 || hangar_queue_last_job(queue); }

bool hangar_queue_is_global(uint64_t queue) {
    char label[64] = "";
    hangar_memory_read(hangar_word_at(queue + 8 * LabelWord), label, sizeof label - 1);
    return strncmp(label, "com.apple.root.", 15) == 0 && !strstr(label, "overcommit");
}
#endif
