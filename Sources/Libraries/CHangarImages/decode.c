#ifdef __linux__
#include "decoding.h"
#include <stdlib.h>
#include <string.h>

void hangar_decode_image(const uint8_t *bytes, size_t count, hangar_image *image) {
    hangar_canvas canvas = {.image = image};
    image->status = hangar_image_decoded;
    if (count >= 3 && memcmp(bytes, "\xff\xd8\xff", 3) == 0) {
        hangar_decode_jpeg(bytes, count, &canvas);
    } else if (count >= 4 && memcmp(bytes, "\x89PNG", 4) == 0) {
        hangar_decode_png(bytes, count, &canvas);
    } else if (count >= 12 && memcmp(bytes + 4, "ftyp", 4) == 0) {
        hangar_decode_heic(bytes, count, &canvas);
    } else {
        image->status = hangar_image_unknown_format;
    }
    free(canvas.rows);
    if (image->status != hangar_image_decoded) {
        free(image->pixels);
        image->pixels = NULL;
    }
}
#endif
