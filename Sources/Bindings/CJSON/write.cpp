#include "CJSON.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <string>
#include <vector>

namespace {

constexpr uint64_t payloadBits = 0x00ffffffffffffff;

void writeString(std::string &text, const uint8_t *strings, uint64_t word) {
    const char *start = reinterpret_cast<const char *>(strings + (word & payloadBits));
    uint32_t length;
    std::memcpy(&length, start, sizeof length);
    const char *place = start + sizeof length, *end = place + length;
    text += '"';
    while (place < end) {
        const char *special =
            std::find_if(place, end, [](unsigned char byte) { return byte < 0x20 || byte == '"' || byte == '\\'; });
        text.append(place, special);
        if (special == end) {
            break;
        }
        text += "\\u00";
        text += "0123456789abcdef"[*special >> 4];
        text += "0123456789abcdef"[*special & 15];
        place = special + 1;
    }
    text += '"';
}

template <typename Number> void writeNumber(std::string &text, uint64_t bits) {
    Number number;
    std::memcpy(&number, &bits, sizeof number);
    char digits[32];
    if constexpr (std::is_floating_point_v<Number>) {
        // Written in full, a large float would come back as an integer that does not fit.
        text.append(digits, std::to_chars(digits, std::end(digits), number, std::chars_format::scientific).ptr);
    } else {
        text.append(digits, std::to_chars(digits, std::end(digits), number).ptr);
    }
}

/// The place after a value and all that it holds.
size_t placeAfter(const uint64_t *tape, size_t index) {
    uint8_t type = tape[index] >> 56;
    if (type == '{' || type == '[') {
        return tape[index] & 0xffffffff;
    }
    return index + (type == 'l' || type == 'u' || type == 'd' ? 2 : 1);
}

} // namespace

void hangar_json_write(const uint64_t *tape, const uint8_t *strings, size_t index, const size_t *omitted,
                       size_t omittedCount, void *context,
                       void (*receive)(void *context, const void *text, size_t length)) {
    std::string text;
    std::vector<bool> isInObject;
    size_t end = placeAfter(tape, index);
    text.reserve((end - index) * 16);
    while (index < end) {
        uint8_t type = tape[index] >> 56;
        if (type == '}' || type == ']') {
            text += type;
            isInObject.pop_back();
            index++;
            continue;
        }
        bool isMember = !isInObject.empty() && isInObject.back();
        if (isMember && std::binary_search(omitted, omitted + omittedCount, index + 1)) {
            index = placeAfter(tape, index + 1);
            continue;
        }
        if (!text.empty() && text.back() != '{' && text.back() != '[') {
            text += ',';
        }
        if (isMember) {
            writeString(text, strings, tape[index++]);
            text += ':';
            type = tape[index] >> 56;
        }
        switch (type) {
        case '{':
        case '[':
            text += type;
            isInObject.push_back(type == '{');
            break;
        case '"': writeString(text, strings, tape[index]); break;
        case 'l': writeNumber<int64_t>(text, tape[++index]); break;
        case 'u': writeNumber<uint64_t>(text, tape[++index]); break;
        case 'd': writeNumber<double>(text, tape[++index]); break;
        case 't': text += "true"; break;
        case 'f': text += "false"; break;
        default: text += "null";
        }
        index++;
    }
    receive(context, text.data(), text.size());
}
