// JPEG, PNG and HEIC on Linux. libjpeg and libpng report errors by longjmp, which must not cross a Swift frame.
#pragma once
#include <stddef.h>
#include <stdint.h>

typedef enum __attribute__((enum_extensibility(closed))) {
    hangar_image_decoded,
    hangar_image_unknown_format,
    hangar_image_damaged,
    hangar_image_too_large,
    hangar_image_out_of_memory,
} hangar_image_status;

typedef struct {
    // Given by the caller; both are at least 1.
    size_t longest_side, pixel_limit;

    hangar_image_status status;
    // Upright RGBA, premultiplied, for the caller to free. Null unless decoded.
    uint8_t *pixels;
    // Of the pixels, or of the source if that is too large.
    size_t width, height;
    char message[200];
} hangar_image;

void hangar_decode_image(const uint8_t *bytes, size_t count, hangar_image *image);
