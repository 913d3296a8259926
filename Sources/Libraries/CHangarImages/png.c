#ifdef __linux__
#include "decoding.h"
#include <png.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const uint8_t *bytes;
    size_t count;
    uint8_t *rows;
    hangar_canvas *canvas;
} reader;

static void on_error(png_structp png, const char *message) {
    hangar_canvas_fail(png_get_error_ptr(png), hangar_image_damaged, message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, const char *message) { (void)png, (void)message; }

static void on_read(png_structp png, uint8_t *into, size_t count) {
    reader *state = png_get_io_ptr(png);
    if (count > state->count)
        png_error(png, "The file ends early");
    memcpy(into, state->bytes, count);
    state->bytes += count, state->count -= count;
}

static void read_rows(png_structp png, png_infop info, reader *state) {
    // Text and profiles are skipped unread, since they can unpack to far more than the image.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_AS_DEFAULT, (png_const_bytep) "eXIf", 1);
    png_set_read_fn(png, state, on_read);
    png_read_info(png, info);
    const size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    uint8_t *exif = NULL;
    png_uint_32 exif_count = 0;
    png_get_eXIf_1(png, info, &exif_count, &exif);
    if (!hangar_canvas_plan(state->canvas, width, height) ||
        !hangar_canvas_open(state->canvas, width, height, hangar_exif_orientation(exif, exif_count)))
        return;
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    // An interlaced file finishes no row before its last pass, so all of them are kept.
    const int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);
    if (!(state->rows = calloc(passes > 1 ? height : 1, 4 * width)))
        return (void)hangar_canvas_fail(state->canvas, hangar_image_out_of_memory, "");
    for (int pass = 1; pass <= passes; pass++) {
        for (size_t y = 0; y < height; y++) {
            uint8_t *row = state->rows + (passes > 1 ? y * 4 * width : 0);
            png_read_row(png, row, NULL);
            if (pass == passes)
                hangar_canvas_add_row(state->canvas, row);
        }
    }
    png_read_end(png, NULL);
}

// Apart from the owner of `state`, since a longjmp leaves the locals of the function that called setjmp undefined.
static void read_guarded(png_structp png, png_infop info, reader *state) {
    if (!setjmp(png_jmpbuf(png)))
        read_rows(png, info, state);
}

void hangar_decode_png(const uint8_t *bytes, size_t count, hangar_canvas *canvas) {
    reader state = {.bytes = bytes, .count = count, .canvas = canvas};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, canvas, on_error, on_warning);
    png_infop info = png_create_info_struct(png);
    if (info)
        read_guarded(png, info, &state);
    else
        hangar_canvas_fail(canvas, hangar_image_out_of_memory, "");
    png_destroy_read_struct(&png, &info, NULL);
    free(state.rows);
}
#endif
