#include "core/base/memory.h"
#include "core/codec/png/metadata.h"

#include <png.h>
#include <string.h>

static void on_error(png_structp png, png_const_charp message) {
    decoding_damaged(png_get_error_ptr(png), message);
    png_longjmp(png, 1);
}

// libpng goes on without a damaged chunk of transparency. Its other warnings change no pixel.
static void on_warning(png_structp png, png_const_charp message) {
    if (strcmp(message, "tRNS: CRC error") == 0) {
        on_error(png, message);
    }
}

static png_voidp on_alloc(png_structp png, png_alloc_size_t size) {
    void *block = mem_alloc(size);
    // libpng would go on without a chunk that it has no memory for, even one of transparency.
    if (!block) {
        const Decoding *decoding = png_get_mem_ptr(png);
        error_no_memory(decoding->err);
    }
    return block;
}

static void on_free(png_structp png, png_voidp block) {
    (void)png;
    mem_free(block);
}

static void on_read(png_structp png, png_bytep out, size_t count) {
    if (!decoding_take(png_get_io_ptr(png), out, count)) {
        png_longjmp(png, 1);
    }
}

static bool read_pixels(Decoding *decoding, png_structp png, png_infop info) {
    if (setjmp(png_jmpbuf(png))) {
        return false;
    }
    png_set_read_fn(png, decoding, on_read);
    // Our own limits give the better message.
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    // A few kilobytes of compressed text can inflate to hundreds of megabytes.
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_NEVER, NULL, -1);
    png_read_info(png, info);
    size_t width = png_get_image_width(png, info), height = png_get_image_height(png, info);
    ExifOrientation orientation = decoding->orientation = png_orientation(decoding);
    bool is_turned = orientation.transpose || orientation.flip_x || orientation.flip_y;
    if (!decoding_sized(decoding, width, height) ||
        (is_turned && !decoding_reserve(decoding, width * height * sizeof(Color)))) {
        return false;
    }
    bool is_grey = !(png_get_color_type(png, info) & PNG_COLOR_MASK_COLOR);
    png_set_expand(png);
    png_set_scale_16(png);
    png_set_gray_to_rgb(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    int passes = png_set_interlace_handling(png);
    png_read_update_info(png, info);

    Color *stored = is_turned ? decoding->scratch : decoding->image->pixels;
    for (int pass = 0; pass < passes; pass++) {
        for (size_t y = 0; y < height; y++) {
            if (!halt_check(decoding->desc->halt, decoding->err)) {
                return false;
            }
            png_read_row(png, (png_bytep)(stored + y * width), NULL);
        }
    }
    // The last row has checked the pixels' sums. What follows them, even IEND, may be missing.
    for (size_t y = 0; is_turned && y < height; y++) {
        orientation_place_row(orientation, decoding->image, (int)y, stored + y * width);
    }
    return png_convert_colors(decoding, is_grey ? SAMPLES_GREY : SAMPLES_RGBA);
}

bool decode_png(Decoding *decoding) {
    png_structp png = png_create_read_struct_2(PNG_LIBPNG_VER_STRING, decoding, on_error,
                                               on_warning, decoding, on_alloc, on_free);
    png_infop info = png_create_info_struct(png);
    bool decoded = info ? read_pixels(decoding, png, info) : error_no_memory(decoding->err);
    png_destroy_read_struct(&png, &info, NULL);
    return decoded;
}
