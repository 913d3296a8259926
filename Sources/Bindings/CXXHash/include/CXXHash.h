#ifndef HANGAR_CXXHASH_H
#define HANGAR_CXXHASH_H

#include <stddef.h>
#include <stdint.h>

/// XXH3, in 64 bits.
uint64_t hangar_checksum(const void *_Nullable bytes, size_t count);

#endif
