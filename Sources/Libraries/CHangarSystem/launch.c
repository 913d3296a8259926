#include "system.h"

#include <stdlib.h>
#include <string.h>

static bool wasPrewarmed;

// UIKit takes the variable away once the app has launched.
__attribute__((constructor)) static void notePrewarming(void) {
    const char *value = getenv("ActivePrewarm");
    wasPrewarmed = value && strcmp(value, "1") == 0;
}

bool hangar_process_was_prewarmed(void) { return wasPrewarmed; }
