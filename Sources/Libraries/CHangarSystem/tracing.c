#include "system.h"

#include <stdatomic.h>

static atomic_int listeners;

void hangar_tracing_count(int change) { atomic_fetch_add(&listeners, change); }

bool hangar_tracing_is_on(void) { return atomic_load_explicit(&listeners, memory_order_relaxed) > 0; }
