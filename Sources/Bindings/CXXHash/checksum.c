#include "CXXHash.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

uint64_t hangar_checksum(const void *bytes, size_t count) { return XXH3_64bits(bytes, count); }
