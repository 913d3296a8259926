#ifdef __linux__
#include "decoding.h"
#include <setjmp.h>
#include <stdio.h>
#include <string.h>

// These need stdio.h first, and each other in this order.
#include <jpeglib.h>

#include <jerror.h>

// Each scan of a progressive file is a pass over the whole image. Real files have about ten.
enum { scan_limit = 100 };

typedef struct {
    struct jpeg_decompress_struct jpeg;
    struct jpeg_error_mgr errors;
    struct jpeg_progress_mgr progress;
    jmp_buf escape;
    hangar_canvas *canvas;
} reader;

static void give_up(j_common_ptr jpeg, hangar_image_status status, const char *message) {
    hangar_canvas_fail(((reader *)jpeg)->canvas, status, message);
    longjmp(((reader *)jpeg)->escape, 1);
}

static void on_error(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    bool is_memory = jpeg->err->msg_code == JERR_OUT_OF_MEMORY;
    give_up(jpeg, is_memory ? hangar_image_out_of_memory : hangar_image_damaged, message);
}

// libjpeg only warns of a cut or corrupt file, and fills the rest with grey. The warnings let through lose no pixel.
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    bool is_harmless = code == JWRN_EXTRANEOUS_DATA || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL ||
                       code == JWRN_ADOBE_XFORM;
    if (level < 0 && !is_harmless)
        on_error(jpeg);
}

static void on_progress(j_common_ptr jpeg) {
    if (((j_decompress_ptr)jpeg)->input_scan_number > scan_limit)
        give_up(jpeg, hangar_image_damaged, "It has over 100 scans");
}

static int orientation(j_decompress_ptr jpeg) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next)
        if (marker->data_length > 6 && memcmp(marker->data, "Exif\0", 5) == 0)
            return hangar_exif_orientation(marker->data + 6, marker->data_length - 6);
    return 1;
}

// Files with Adobe's marker hold their inks inverted.
static void convert_inks(uint8_t *row, size_t width, bool is_inverted) {
    const uint8_t flip = is_inverted ? 0 : 255;
    for (size_t x = 0; x < width; x++, row += 4) {
        for (int channel = 0; channel < 3; channel++)
            row[channel] = ((row[channel] ^ flip) * (row[3] ^ flip) + 127) / 255;
        row[3] = 255;
    }
}

static void read_rows(j_decompress_ptr jpeg, hangar_canvas *canvas) {
    jpeg_save_markers(jpeg, JPEG_APP0 + 1, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    if (!hangar_canvas_plan(canvas, jpeg->image_width, jpeg->image_height))
        return;
    // Halves, quarters and eighths are the scales that libjpeg-turbo decodes faster than the whole.
    jpeg->scale_num = 1, jpeg->scale_denom = 8;
    while (jpeg->image_width / jpeg->scale_denom < canvas->width ||
           jpeg->image_height / jpeg->scale_denom < canvas->height)
        jpeg->scale_denom /= 2;
    const bool has_inks = jpeg->jpeg_color_space == JCS_CMYK || jpeg->jpeg_color_space == JCS_YCCK;
    jpeg->out_color_space = has_inks ? JCS_CMYK : JCS_EXT_RGBA;
    jpeg_start_decompress(jpeg);
    if (!hangar_canvas_open(canvas, jpeg->output_width, jpeg->output_height, orientation(jpeg)))
        return;
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    while (jpeg->output_scanline < jpeg->output_height) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (has_inks)
            convert_inks(*row, jpeg->output_width, jpeg->saw_Adobe_marker);
        hangar_canvas_add_row(canvas, *row);
    }
}

// Apart from the owner of `state`, since a longjmp leaves the locals of the function that called setjmp undefined.
static void read_guarded(reader *state, const uint8_t *bytes, size_t count) {
    if (setjmp(state->escape))
        return;
    jpeg_create_decompress(&state->jpeg);
    state->jpeg.progress = &state->progress;
    jpeg_mem_src(&state->jpeg, bytes, count);
    read_rows(&state->jpeg, state->canvas);
}

void hangar_decode_jpeg(const uint8_t *bytes, size_t count, hangar_canvas *canvas) {
    reader state = {.canvas = canvas, .progress.progress_monitor = on_progress};
    state.jpeg.err = jpeg_std_error(&state.errors);
    state.errors.error_exit = on_error, state.errors.emit_message = on_message;
    read_guarded(&state, bytes, count);
    jpeg_destroy_decompress(&state.jpeg);
}
#endif
