#include "tests/support/pictures.h"

#include <criterion/criterion.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

static FILE *open_flat(const Blob *flat) {
    cr_assert_not_null(flat);
    FILE *stream = fmemopen(flat->bytes, flat->size, "rb");
    cr_assert_not_null(stream);
    return stream;
}

static void png_complains(png_structp png, png_const_charp message) {
    (void)png;
    cr_assert_fail("libpng: %s", message);
}

Decoded decoded_png(const Rope *file) {
    Blob *flat = rope_flatten(file);
    FILE *stream = open_flat(flat);
    png_structp png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, NULL, png_complains, png_complains);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, stream);
    png_read_info(png, info);
    Decoded out = {(int)png_get_image_width(png, info), (int)png_get_image_height(png, info),
                   png_get_color_type(png, info), NULL};
    png_set_expand(png);
    png_set_add_alpha(png, 255, PNG_FILLER_AFTER);
    out.colors = calloc((size_t)out.width * out.height, sizeof(Color));
    for (int y = 0; y < out.height; y++) {
        png_read_row(png, (png_bytep)(out.colors + (size_t)y * out.width), NULL);
    }
    png_read_end(png, NULL);
    cr_assert_eq((size_t)ftell(stream), flat->size, "bytes follow IEND");
    png_destroy_read_struct(&png, &info, NULL);
    fclose(stream);
    blob_release(flat);
    return out;
}

static void jpeg_complains(j_common_ptr jpeg) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    cr_assert_fail("libjpeg: %s", message);
}

Decoded decoded_jpeg(const Rope *file) {
    Blob *flat = rope_flatten(file);
    FILE *stream = open_flat(flat);
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.output_message = jpeg_complains;
    jpeg_create_decompress(&jpeg);
    jpeg_stdio_src(&jpeg, stream);
    jpeg_read_header(&jpeg, TRUE);
    jpeg.out_color_space = JCS_EXT_RGBA;
    jpeg_start_decompress(&jpeg);
    Decoded out = {.width = (int)jpeg.output_width, .height = (int)jpeg.output_height};
    out.colors = calloc((size_t)out.width * out.height, sizeof(Color));
    for (int y = 0; y < out.height; y++) {
        jpeg_read_scanlines(&jpeg, &(JSAMPROW){(JSAMPROW)(out.colors + (size_t)y * out.width)}, 1);
    }
    jpeg_finish_decompress(&jpeg);
    jpeg_destroy_decompress(&jpeg);
    fclose(stream);
    blob_release(flat);
    return out;
}
