#include "decoding.h"

// 0 where it would lie outside the data.
static size_t number(const uint8_t *bytes, size_t count, size_t at, size_t size) {
    if (at > count || count - at < size)
        return 0;
    size_t value = 0;
    for (size_t index = 0; index < size; index++)
        value = value << 8 | bytes[at + (bytes[0] == 'M' ? index : size - 1 - index)];
    return value;
}

int hangar_exif_orientation(const uint8_t *bytes, size_t count) {
    enum { tiff_mark = 42, orientation_tag = 0x112, entry_size = 12 };
    if (number(bytes, count, 2, 2) != tiff_mark)
        return 1;
    const size_t directory = number(bytes, count, 4, 4), entries = number(bytes, count, directory, 2);
    for (size_t index = 0, at = directory + 2; index < entries; index++, at += entry_size) {
        size_t value = number(bytes, count, at + 8, 2);
        if (number(bytes, count, at, 2) == orientation_tag && value >= 1 && value <= 8)
            return (int)value;
    }
    return 1;
}
