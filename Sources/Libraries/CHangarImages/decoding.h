#pragma once
#include "CHangarImages.h"
#include <stdbool.h>

typedef float hangar_color __attribute__((vector_size(16), aligned(4)));

// Takes an image row by row and keeps only the result: shrunk by averaging, premultiplied, and turned upright.
typedef struct {
    hangar_image *image;
    // The result's size before it is turned.
    size_t width, height;
    size_t source_width, source_height, rows_taken;
    // Where the result's first pixel goes, and the steps to its neighbours, in bytes.
    ptrdiff_t origin, across, down;
    // A source row narrowed to `width`, then the sum so far for the result's next row.
    hangar_color *rows;
} hangar_canvas;

// Checks the pixel limit and settles the result's size. Allocates nothing.
bool hangar_canvas_plan(hangar_canvas *canvas, size_t width, size_t height);
// The rows to come may be smaller than planned for, but no smaller than the result. The orientation is EXIF's.
bool hangar_canvas_open(hangar_canvas *canvas, size_t width, size_t height, int orientation);
// RGBA that is not premultiplied.
void hangar_canvas_add_row(hangar_canvas *canvas, const uint8_t *row);
// Always false.
bool hangar_canvas_fail(hangar_canvas *canvas, hangar_image_status status, const char *message);

// From 1 to 8, given EXIF data from its TIFF header on. 1 if it says nothing usable.
int hangar_exif_orientation(const uint8_t *bytes, size_t count);

void hangar_decode_jpeg(const uint8_t *bytes, size_t count, hangar_canvas *canvas);
void hangar_decode_png(const uint8_t *bytes, size_t count, hangar_canvas *canvas);
void hangar_decode_heic(const uint8_t *bytes, size_t count, hangar_canvas *canvas);
