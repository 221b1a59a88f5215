// Large JPEGs, which are first decoded at a fraction of their size.
#include "core/base/memory.h"
#include "core/codec/decode.h"
#include "core/draw/filter/deferred.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

// Odd, so that the preview's last column and row reach past the picture.
enum { WIDTH = 769, HEIGHT = 801 };

static unsigned zigzag(int at) {
    return (unsigned)abs(at % 60 - 30) * 8;
}

// Grey waves, steep enough for a shift of one pixel to show.
static Blob *write_jpeg(int orientation) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL, exif[] = "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?\0\0\0";
    unsigned long size = 0;
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = WIDTH;
    info.image_height = HEIGHT;
    info.input_components = 4;
    info.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&info);
    jpeg_start_compress(&info, TRUE);
    exif[24] = (unsigned char)orientation;
    jpeg_write_marker(&info, JPEG_APP0 + 1, exif, sizeof exif);
    for (int y = 0; y < HEIGHT; y++) {
        Color row[WIDTH];
        for (int x = 0; x < WIDTH; x++) {
            row[x] = (zigzag(x) + zigzag(y)) / 2 * 0x010101;
        }
        jpeg_write_scanlines(&info, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    Blob *file = blob_copy(bytes, size);
    free(bytes);
    return file;
}

static Image *open_image(Blob *file, Error *err) {
    const DecodeDesc desc = {.limits = &LIMITS_DEFAULT};
    Image *image = image_open_begin(file, &desc, err);
    if (image && !image_open_finish(file, &desc, image, err)) {
        image_release(image);
        return NULL;
    }
    return image;
}

static Image *draw_at(const Image *image, int width, int height) {
    DrawList *list = canvas_begin(200, 200, COLOR_BLACK);
    draw_quad(list, &PLAIN_PAINT,
              &(Quad){.image = image,
                      .source = {0, 0, image->width, image->height},
                      .box = {0, 0, width, height}});
    return canvas_finish(list);
}

// Releases both.
static double mean_difference(Image *a, Image *b) {
    double sum = 0;
    for (int i = 0; i < a->width * a->height; i++) {
        sum += abs((int)color_channel(a->pixels[i], 1) - (int)color_channel(b->pixels[i], 1));
    }
    sum /= a->width * a->height;
    image_release(a);
    image_release(b);
    return sum;
}

Test(preview, a_small_picture_needs_no_more_and_lies_where_the_whole_would) {
    for (int orientation = 1; orientation <= 8; orientation++) {
        Error err = {0};
        Blob *file = write_jpeg(orientation);
        Image *deferred = open_image(file, &err);
        Image *whole = image_decode(file->bytes, file->size, &LIMITS_DEFAULT, &err);
        cr_assert(deferred && whole, "%s", err.message);
        double apart = mean_difference(draw_at(deferred, 190, 200), draw_at(whole, 190, 200));
        cr_expect_lt(apart, 1, "orientation %d: %g", orientation, apart);
        cr_expect_null(deferred->pixels);
        image_release(deferred);
        image_release(whole);
        blob_release(file);
    }
}

Test(preview, a_larger_picture_has_the_files_own_pixels_and_changes_no_small_one) {
    Error err = {0};
    Blob *file = write_jpeg(6);
    Image *fresh = open_image(file, &err);
    Image *whole = image_decode(file->bytes, file->size, &LIMITS_DEFAULT, &err);
    const int sizes[][2] = {{HEIGHT, WIDTH}, {350, 350}, {100, 700}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        Image *used = open_image(file, &err);
        int width = sizes[i][0], height = sizes[i][1];
        cr_expect_eq(mean_difference(draw_at(used, width, height), draw_at(whole, width, height)),
                     0);
        cr_expect_eq(mean_difference(draw_at(used, 150, 150), draw_at(fresh, 150, 150)), 0);
        image_release(used);
    }
    image_release(fresh);
    image_release(whole);
    blob_release(file);
}

Test(preview, a_file_that_is_cut_off_is_refused_when_it_is_opened) {
    Error err = {0};
    Blob *file = write_jpeg(1), *most = blob_copy(file->bytes, file->size - 200);
    cr_expect_null(open_image(most, &err));
    cr_expect(strstr(err.message, "cut off"), "%s", err.message);
    blob_release(most);
    blob_release(file);
}

Test(preview, any_allocation_may_fail_and_the_pixels_can_be_asked_for_again) {
    Blob *file = write_jpeg(1);
    size_t before = mem_used();
    bool has_failed = true;
    for (long count = 0; has_failed; count++) {
        Error err = {0};
        mem_fail_after(count);
        Image *image = open_image(file, &err);
        bool is_filled = image && deferred_fill(image);
        has_failed = !mem_fail_after(-1);
        cr_assert_eq(is_filled, !has_failed);
        cr_assert(image ? deferred_fill(image) && image->pixels[0] : err.code == ERROR_MEMORY);
        image_release(image);
        cr_assert_eq(mem_used(), before);
    }
    blob_release(file);
}
