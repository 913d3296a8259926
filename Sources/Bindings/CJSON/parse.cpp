#include "CJSON.h"

#include <cstring>
#include <simdjson.h>

static_assert(simdjson::SIMDJSON_PADDING <= 64, "callers leave 64 bytes of padding");

struct HangarJSONParser {
    simdjson::dom::parser parser;
    simdjson::dom::document document;
    size_t depthLimit;
};

HangarJSONParser *hangar_json_parser_new(size_t depthLimit) {
    HangarJSONParser *state = new HangarJSONParser();
    state->depthLimit = depthLimit;
    return state;
}

void hangar_json_parser_free(HangarJSONParser *parser) { delete parser; }

static const char *describe(simdjson::error_code error) {
    switch (error) {
    case simdjson::UTF8_ERROR: return "its text is not UTF-8";
    case simdjson::NUMBER_ERROR: return "a number is malformed or needs more than 64 bits";
    case simdjson::STRING_ERROR:
    case simdjson::UNESCAPED_CHARS: return "a string has a bad escape or a raw control character";
    case simdjson::TAPE_ERROR:
    case simdjson::T_ATOM_ERROR:
    case simdjson::F_ATOM_ERROR:
    case simdjson::N_ATOM_ERROR: return "a comma, colon, quote or value is missing or out of place";
    default: return simdjson::error_message(error);
    }
}

HangarJSONDocument hangar_json_parse(HangarJSONParser *state, const void *text, size_t length) {
    simdjson::error_code error = simdjson::SUCCESS;
    if (state->parser.max_depth() != state->depthLimit) {
        error = state->parser.allocate(1 << 16, state->depthLimit);
    }
    if (!error) {
        error = state->parser.parse_into_document(state->document, static_cast<const uint8_t *>(text), length, false)
                    .error();
    }
    if (error) {
        return {nullptr, nullptr, describe(error), error == simdjson::DEPTH_ERROR};
    }
    return {state->document.tape.get(), state->document.string_buf.get(), nullptr, false};
}
