#ifdef __linux__
#include "decoding.h"
#include <libheif/heif.h>
#include <pthread.h>

static void start_library(void) {
#if LIBHEIF_HAVE_VERSION(1, 13, 0)
    heif_init(NULL);
#endif
}

static bool succeeds(struct heif_error error, hangar_canvas *canvas) {
    switch (error.code) {
    case heif_error_Ok: return true;
    case heif_error_Unsupported_filetype: return hangar_canvas_fail(canvas, hangar_image_unknown_format, "");
    default: return hangar_canvas_fail(canvas, hangar_image_damaged, error.message);
    }
}

// libheif has turned and cropped the image by now.
static void take_rows(const struct heif_image *decoded, hangar_canvas *canvas) {
    int stride = 0;
    const uint8_t *rows = heif_image_get_plane_readonly(decoded, heif_channel_interleaved, &stride);
    const int width = heif_image_get_width(decoded, heif_channel_interleaved);
    const int height = heif_image_get_height(decoded, heif_channel_interleaved);
    if (!rows || heif_image_get_bits_per_pixel(decoded, heif_channel_interleaved) != 32)
        return (void)hangar_canvas_fail(canvas, hangar_image_damaged, "It did not decode to 8-bit colour");
    if (hangar_canvas_plan(canvas, width, height) && hangar_canvas_open(canvas, width, height, 1))
        for (ptrdiff_t y = 0; y < height; y++)
            hangar_canvas_add_row(canvas, rows + y * stride);
}

void hangar_decode_heic(const uint8_t *bytes, size_t count, hangar_canvas *canvas) {
    // Videos start with the same box.
    if (heif_check_filetype(bytes, 12) == heif_filetype_no)
        return (void)hangar_canvas_fail(canvas, hangar_image_unknown_format, "");
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_library);
    struct heif_context *context = heif_context_alloc();
    struct heif_image_handle *handle = NULL;
    struct heif_image *decoded = NULL;
    struct heif_decoding_options *options = heif_decoding_options_alloc();
    options->convert_hdr_to_8bit = true;
    if (succeeds(heif_context_read_from_memory_without_copy(context, bytes, count, NULL), canvas) &&
        succeeds(heif_context_get_primary_image_handle(context, &handle), canvas) &&
        hangar_canvas_plan(canvas, heif_image_handle_get_width(handle), heif_image_handle_get_height(handle)) &&
        succeeds(heif_decode_image(handle, &decoded, heif_colorspace_RGB, heif_chroma_interleaved_RGBA, options),
                 canvas))
        take_rows(decoded, canvas);
    heif_decoding_options_free(options);
    heif_image_release(decoded);
    heif_image_handle_release(handle);
    heif_context_free(context);
}
#endif
