#include "system.h"

#include <string.h>

// Declared here, since on Linux Dispatch's headers are not on a C compiler's path.
extern const char *dispatch_queue_get_label(const void *queue);

bool hangar_thread_is_pooled(void) {
    // A thread that is on no queue is said to be on the default one.
    const char *label = dispatch_queue_get_label(NULL);
    return strcmp(label, "com.apple.root.default-qos.overcommit") != 0 && strcmp(label, "com.apple.main-thread") != 0;
}
