#ifndef HANGAR_CJSON_H
#define HANGAR_CJSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct HangarJSONParser HangarJSONParser;

/// A parsed document in simdjson's tape layout (its doc/tape.md). Valid until the parser's next use.
typedef struct {
    const uint64_t *_Nullable tape;
    const uint8_t *_Nullable strings;
    /// Why there is no tape.
    const char *_Nullable fault;
    bool isTooDeep;
} HangarJSONDocument;

typedef struct {
    uint64_t high;
    uint64_t low;
} HangarJSONHash;

HangarJSONParser *_Nonnull hangar_json_parser_new(size_t depthLimit);
void hangar_json_parser_free(HangarJSONParser *_Nonnull parser);

/// The 64 bytes after the text must be readable.
HangarJSONDocument hangar_json_parse(HangarJSONParser *_Nonnull parser, const void *_Nullable text, size_t length);

/// Hashes the value at a place on the tape, whatever its key order or the spelling of its numbers and strings.
HangarJSONHash hangar_json_hash(const uint64_t *_Nonnull tape, const uint8_t *_Nonnull strings, size_t index);

/// Gives `receive` the value at a place on the tape, as JSON with no spaces. It leaves out the members whose values are
/// at the places in `omitted`, which are in rising order.
void hangar_json_write(const uint64_t *_Nonnull tape, const uint8_t *_Nonnull strings, size_t index,
                       const size_t *_Nullable omitted, size_t omittedCount, void *_Nonnull context,
                       void (*_Nonnull receive)(void *_Nonnull context, const void *_Nonnull text, size_t length));

HangarJSONHash hangar_text_hash(const void *_Nullable text, size_t length);

#ifdef __cplusplus
}
#endif

#endif
