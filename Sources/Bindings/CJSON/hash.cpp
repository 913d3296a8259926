#include "CJSON.h"

#include <cmath>
#include <cstring>
#include <vector>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace {

/// A container's hash is made from the sum of its items' hashes, each seeded with its key or index.
struct Container {
    HangarJSONHash sum;
    uint64_t seed;
    uint64_t items;
    bool isObject;
};

const uint8_t *stringAt(const uint8_t *strings, uint64_t word, uint32_t &length) {
    const uint8_t *start = strings + (word & 0x00ffffffffffffff);
    std::memcpy(&length, start, sizeof length);
    return start + sizeof length;
}

/// Gives a whole number the same type and bits whether it was written 20, 20.0 or 2e1.
void normalise(uint8_t &type, uint64_t &bits) {
    if (type != 'd') {
        return;
    }
    double number;
    std::memcpy(&number, &bits, sizeof number);
    if (std::fabs(number) < 9e18 && number == std::trunc(number)) {
        type = 'l';
        bits = static_cast<uint64_t>(static_cast<int64_t>(number));
    }
}

} // namespace

HangarJSONHash hangar_json_hash(const uint64_t *tape, const uint8_t *strings, size_t index) {
    std::vector<Container> outer;
    outer.reserve(128);
    Container open = {{0, 0}, 0, 0, false};
    do {
        uint8_t type = tape[index] >> 56;
        uint32_t length = 0;
        XXH128_hash_t hash;
        if (type == '}' || type == ']') {
            hash = XXH3_128bits_withSeed(&open.sum, sizeof open.sum, open.seed + type);
            open = outer.back();
            outer.pop_back();
        } else {
            uint64_t seed = open.items++ << 8;
            if (open.isObject) {
                const uint8_t *key = stringAt(strings, tape[index++], length);
                seed = XXH3_64bits(key, length);
                type = tape[index] >> 56;
            }
            if (type == '{' || type == '[') {
                outer.push_back(open);
                open = {{0, 0}, seed, 0, type == '{'};
                index++;
                continue;
            } else if (type == '"') {
                const uint8_t *text = stringAt(strings, tape[index], length);
                hash = XXH3_128bits_withSeed(text, length, seed + type);
            } else {
                uint64_t bits[2] = {type == 'l' || type == 'u' || type == 'd' ? tape[++index] : 0, 0};
                normalise(type, bits[0]);
                bits[1] = type;
                hash = XXH3_128bits_withSeed(bits, sizeof bits, seed);
            }
        }
        open.sum.high += hash.high64;
        open.sum.low += hash.low64;
        index++;
    } while (!outer.empty());
    return open.sum;
}

HangarJSONHash hangar_text_hash(const void *text, size_t length) {
    XXH128_hash_t hash = XXH3_128bits(text, length);
    return {hash.high64, hash.low64};
}
