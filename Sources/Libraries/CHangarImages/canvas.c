#include "decoding.h"
#include <stdio.h>
#include <stdlib.h>

bool hangar_canvas_fail(hangar_canvas *canvas, hangar_image_status status, const char *message) {
    canvas->image->status = status;
    snprintf(canvas->image->message, sizeof canvas->image->message, "%s", message);
    return false;
}

static size_t scaled(size_t side, size_t to, size_t from) {
    size_t rounded = (side * to + from / 2) / from;
    return rounded ? rounded : 1;
}

bool hangar_canvas_plan(hangar_canvas *canvas, size_t width, size_t height) {
    hangar_image *image = canvas->image;
    image->width = width, image->height = height;
    if (width == 0 || height == 0)
        return hangar_canvas_fail(canvas, hangar_image_damaged, "It has no pixels");
    if (width > image->pixel_limit / height)
        return hangar_canvas_fail(canvas, hangar_image_too_large, "");
    size_t longest = width > height ? width : height;
    size_t wanted = image->longest_side < longest ? image->longest_side : longest;
    canvas->width = scaled(width, wanted, longest), canvas->height = scaled(height, wanted, longest);
    return true;
}

bool hangar_canvas_open(hangar_canvas *canvas, size_t width, size_t height, int orientation) {
    hangar_image *image = canvas->image;
    bool is_turned = orientation >= 5;
    canvas->source_width = width, canvas->source_height = height;
    image->width = is_turned ? canvas->height : canvas->width;
    image->height = is_turned ? canvas->width : canvas->height;
    canvas->across = is_turned ? 4 * image->width : 4;
    canvas->down = is_turned ? 4 : 4 * image->width;
    // These orientations run the source's rows backwards, and the next four its columns.
    if (orientation == 2 || orientation == 3 || orientation == 7 || orientation == 8) {
        canvas->origin += canvas->across * (canvas->width - 1);
        canvas->across = -canvas->across;
    }
    if (orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7) {
        canvas->origin += canvas->down * (canvas->height - 1);
        canvas->down = -canvas->down;
    }
    image->pixels = calloc(image->width * image->height, 4);
    canvas->rows = calloc(2 * canvas->width, sizeof(hangar_color));
    return (image->pixels && canvas->rows) || hangar_canvas_fail(canvas, hangar_image_out_of_memory, "");
}

static uint8_t *row_start(const hangar_canvas *canvas, size_t y) {
    return canvas->image->pixels + canvas->origin + (ptrdiff_t)y * canvas->down;
}

static void copy_row(const hangar_canvas *canvas, const uint8_t *row, size_t y) {
    uint8_t *start = row_start(canvas, y);
    for (size_t x = 0; x < canvas->width; x++, row += 4) {
        uint8_t *pixel = start + (ptrdiff_t)x * canvas->across, alpha = row[3];
        for (int channel = 0; channel < 3; channel++)
            pixel[channel] = alpha == 255 ? row[channel] : (row[channel] * alpha + 127) / 255;
        pixel[3] = alpha;
    }
}

// Positions are in units that make both grids whole: a source pixel is `width` wide, and a result's `source_width`.
static void narrow_row(const hangar_canvas *canvas, const uint8_t *row, hangar_color *narrow) {
    const ptrdiff_t step = canvas->width, span = canvas->source_width;
    ptrdiff_t room = span;
    hangar_color sum = {0};
    for (ptrdiff_t x = 0; x < span; x++, row += 4) {
        hangar_color color = (hangar_color){row[0], row[1], row[2], 255} * (float)row[3];
        sum += color;
        room -= step;
        if (room <= 0) {
            hangar_color spill = color * ((float)-room / (float)step);
            *narrow++ = sum - spill;
            sum = spill;
            room += span;
        }
    }
}

// Averages downwards as `narrow_row` does across: what lies past a result row's edge spills into the next row.
void hangar_canvas_add_row(hangar_canvas *canvas, const uint8_t *row) {
    const size_t y = canvas->rows_taken++;
    if (canvas->width == canvas->source_width && canvas->height == canvas->source_height)
        return copy_row(canvas, row, y);
    hangar_color *narrow = canvas->rows, *sums = canvas->rows + canvas->width;
    narrow_row(canvas, row, narrow);
    const size_t target = y * canvas->height / canvas->source_height;
    const size_t bottom = (y + 1) * canvas->height, edge = (target + 1) * canvas->source_height;
    for (size_t x = 0; x < canvas->width; x++)
        sums[x] += narrow[x];
    if (bottom < edge)
        return;
    const float spilled = (float)(bottom - edge) / (float)canvas->height;
    const float scale = (float)canvas->width / canvas->source_width * canvas->height / canvas->source_height / 255;
    uint8_t *start = row_start(canvas, target);
    for (size_t x = 0; x < canvas->width; x++) {
        hangar_color spill = narrow[x] * spilled, mean = (sums[x] - spill) * scale + 0.5f;
        for (int channel = 0; channel < 4; channel++)
            start[(ptrdiff_t)x * canvas->across + channel] = mean[channel] < 255 ? mean[channel] : 255;
        sums[x] = spill;
    }
}
