#include "api/problem/problem.h"
#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/base/memory.h"
#include "core/codec/decode.h"

#include <criterion/criterion.h>
#include <gif_lib.h>
#include <png.h>
#include <stdio.h>
#include <stdlib.h>
#include <webp/encode.h>

#include <jpeglib.h>

#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U
#define BLUE 0xFFFF0000U

static Image *decode(Buffer file) {
    Error err = {0};
    Image *image = image_decode(file.bytes, file.size, &LIMITS_DEFAULT, &err);
    cr_assert(image, "%s", err.message);
    buffer_free(&file);
    return image;
}

static void on_png_write(png_structp png, png_bytep bytes, size_t size) {
    buffer_add(png_get_io_ptr(png), bytes, size);
}

// Every row is `row`; without one, the file ends where its pixels would begin. Index 1, or grey 1,
// is transparent where the type has no alpha of its own.
static Buffer write_png(int width, int height, int type, int depth, bool interlaced,
                        const char *row) {
    Buffer file = {0};
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_set_write_fn(png, &file, on_png_write, NULL);
    png_set_IHDR(png, info, width, height, depth, type, interlaced, 0, 0);
    if (type == PNG_COLOR_TYPE_PALETTE) {
        png_set_PLTE(png, info, (png_color[]){{255, 0, 0}, {0, 255, 0}}, 2);
    }
    if (!(type & PNG_COLOR_MASK_ALPHA)) {
        png_set_tRNS(png, info, (png_byte[]){255, 0}, 2, &(png_color_16){.gray = 1, .red = 1});
    }
    png_write_info(png, info);
    for (int y = row ? height * png_set_interlace_handling(png) : 0; y > 0; y--) {
        png_write_row(png, (png_const_bytep)row);
    }
    if (row) {
        png_write_end(png, NULL);
    } else {
        buffer_add(&file, "\0\0\0\1IDAT", 8);
    }
    png_destroy_write_struct(&png, &info);
    return file;
}

Test(decode, every_png_colour_type_depth_and_interlace_is_read) {
    static const struct {
        int type, depth;
        const char *row;
        Pixel first, second;
    } CASES[] = {
        {PNG_COLOR_TYPE_GRAY, 2, "\x90", 0xFFAAAAAA, 0},
        {PNG_COLOR_TYPE_GRAY, 16, "\x80\x80\0\1", 0xFF808080, 0},
        {PNG_COLOR_TYPE_PALETTE, 1, "\x40", RED, 0},
        {PNG_COLOR_TYPE_GRAY_ALPHA, 8, "\x80\xFF\xFF\x80", 0xFF808080, 0x80808080},
        {PNG_COLOR_TYPE_RGB, 8, "\x80\x40\x20\1\0\0", 0xFF204080, 0},
        {PNG_COLOR_TYPE_RGBA, 8, "\0\0\xFF\xFF\xFF\x80\0\x33", BLUE, 0x33001A33},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(CASES); i++) {
        size_t at = i / 2;
        Image *image =
            decode(write_png(2, 9, CASES[at].type, CASES[at].depth, i % 2, CASES[at].row));
        cr_expect_eq(image->pixels[16], CASES[at].first, "case %zu: %x", i, image->pixels[16]);
        cr_expect_eq(image->pixels[17], CASES[at].second, "case %zu: %x", i, image->pixels[17]);
        image_release(image);
    }
}

enum { JPEG_WIDTH = 32, JPEG_HEIGHT = 16 };

// Black, but for a red square at the top left and a green one at the top right.
static Buffer write_jpeg(int orientation, bool big_endian, bool progressive, bool inks) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct info = {.err = jpeg_std_error(&errors)};
    unsigned char *bytes = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&info);
    jpeg_mem_dest(&info, &bytes, &size);
    info.image_width = JPEG_WIDTH;
    info.image_height = JPEG_HEIGHT;
    info.input_components = 4;
    info.in_color_space = inks ? JCS_CMYK : JCS_EXT_RGBX;
    jpeg_set_defaults(&info);
    jpeg_set_quality(&info, 100, TRUE);
    info.comp_info[0].h_samp_factor = info.comp_info[0].v_samp_factor = 1;
    if (progressive) {
        jpeg_simple_progression(&info);
    }
    jpeg_start_compress(&info, TRUE);
    unsigned char little[] = "Exif\0\0II*\0\x08\0\0\0\1\0\x12\1\3\0\1\0\0\0?\0\0\0";
    unsigned char big[] = "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0?\0\0";
    little[24] = big[25] = (unsigned char)orientation;
    jpeg_write_marker(&info, JPEG_APP0 + 1, big_endian ? big : little, sizeof big);
    for (int y = 0; y < JPEG_HEIGHT; y++) {
        Color row[JPEG_WIDTH];
        for (int x = 0; x < JPEG_WIDTH; x++) {
            row[x] = y >= 8 || (x >= 8 && x < JPEG_WIDTH - 8) ? COLOR_BLACK : x < 8 ? RED : GREEN;
        }
        jpeg_write_scanlines(&info, &(JSAMPROW){(JSAMPROW)row}, 1);
    }
    jpeg_finish_compress(&info);
    jpeg_destroy_compress(&info);
    Buffer file = {0};
    buffer_add(&file, bytes, size);
    free(bytes);
    return file;
}

// The colours of its corners, from the top left by rows.
static void expect_corners(Image *image, const char *expected) {
    int last = image->width * image->height - 1;
    const int corners[] = {0, image->width - 1, last - image->width + 1, last};
    char found[5] = "";
    for (int i = 0; i < 4; i++) {
        Pixel pixel = image->pixels[corners[i]];
        found[i] = color_channel(pixel, 0) > 250 ? 'r' : color_channel(pixel, 1) > 250 ? 'g' : '.';
    }
    cr_expect_str_eq(found, expected);
    cr_expect(image->opaque);
    image_release(image);
}

Test(decode, a_jpeg_stands_as_its_exif_orientation_says) {
    const char *const corners[] = {"rg..", "rg..", "gr..", "..gr", "..rg",
                                   "r.g.", ".r.g", ".g.r", "g.r.", "rg.."};
    for (int i = 0; i < (int)COUNT_OF(corners); i++) {
        Image *image = decode(write_jpeg(i, i % 2, i % 3 == 0, false));
        cr_expect_eq(image->width, i >= 5 && i <= 8 ? JPEG_HEIGHT : JPEG_WIDTH);
        expect_corners(image, corners[i]);
    }
}

Test(decode, a_cmyk_jpeg_is_read) {
    expect_corners(decode(write_jpeg(1, false, false, true)), "rg..");
}

static Buffer write_webp(void) {
    const Color pixels[] = {RED, 0x80FF0000, GREEN, 0};
    uint8_t *bytes = NULL;
    size_t size = WebPEncodeLosslessRGBA((const uint8_t *)pixels, 2, 2, 8, &bytes);
    Buffer file = {0};
    buffer_add(&file, bytes, size);
    WebPFree(bytes);
    return file;
}

Test(decode, a_webp_is_premultiplied) {
    Image *image = decode(write_webp());
    cr_expect_arr_eq(image->pixels, ((Pixel[]){RED, 0x80800000, GREEN, 0}), 4 * sizeof(Pixel));
    image_release(image);
}

static int on_gif_write(GifFileType *gif, const GifByteType *bytes, int size) {
    buffer_add(gif->UserData, bytes, (size_t)size);
    return size;
}

// On a screen of 2 x 4, an interlaced column at the right; then a second frame.
static Buffer write_gif(void) {
    Buffer file = {0};
    GifFileType *gif = EGifOpen(&file, on_gif_write, NULL);
    GifColorType colors[] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}, {9, 9, 9}};
    EGifSetGifVersion(gif, true);
    EGifPutScreenDesc(gif, 2, 4, 8, 0,
                      &(ColorMapObject){.ColorCount = 4, .BitsPerPixel = 2, .Colors = colors});
    EGifPutComment(gif, "skipped");
    EGifPutExtension(gif, GRAPHICS_EXT_FUNC_CODE, 4, "\1\0\0\3");
    EGifPutImageDesc(gif, 1, 0, 1, 4, true, NULL);
    EGifPutLine(gif, (GifPixelType[]){0, 2, 1, 3}, 4);
    EGifPutImageDesc(gif, 0, 0, 1, 1, false, NULL);
    EGifPutLine(gif, (GifPixelType[]){0}, 1);
    EGifCloseFile(gif, NULL);
    return file;
}

Test(decode, a_gif_gives_its_first_frame_in_its_place_on_the_screen) {
    Image *image = decode(write_gif());
    cr_expect_arr_eq(image->pixels, ((Pixel[]){0, RED, 0, GREEN, 0, BLUE, 0, 0}),
                     8 * sizeof(Pixel));
    image_release(image);
}

static Buffer write_sample(int which) {
    return which == 0   ? write_png(2, 2, PNG_COLOR_TYPE_PALETTE, 1, false, "\x40")
           : which <= 2 ? write_jpeg(1, false, which == 2, false)
           : which == 3 ? write_webp()
                        : write_gif();
}

enum { SAMPLE_COUNT = 5 };

Test(decode, a_file_is_refused_wherever_it_is_cut) {
    for (int which = 0; which < SAMPLE_COUNT; which++) {
        Buffer file = write_sample(which);
        // The last bytes of a PNG, a JPEG or this GIF come after the pixels that are read.
        size_t needed = file.size - (which == 0 ? 12 : which == 1 ? 2 : which == 4 ? 17 : 0);
        for (size_t size = 12; size < needed; size++) {
            Error err = {0};
            cr_assert_null(image_decode(file.bytes, size, &LIMITS_DEFAULT, &err), "%d, %zu", which,
                           size);
            cr_assert_eq(err.code, ERROR_FILE);
        }
        Error err = {0};
        image_decode(file.bytes, needed - 5, &LIMITS_DEFAULT, &err);
        cr_expect(strstr(err.message, "cut off"), "%s", err.message);
        buffer_free(&file);
    }
}

Test(decode, a_png_needs_no_end_marker) {
    for (size_t missing = 1; missing <= 12; missing++) {
        Buffer file = write_sample(0);
        file.size -= missing;
        Image *image = decode(file);
        cr_expect_eq(image->pixels[2], RED);
        image_release(image);
    }
}

Test(decode, damaged_transparency_is_refused_rather_than_dropped) {
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = 1,
                       .height = 1,
                       .format = PNG_FORMAT_RGBA_COLORMAP,
                       .colormap_entries = 1};
    uint8_t file[256];
    png_alloc_size_t size = sizeof file;
    cr_assert(png_image_write_to_memory(&image, file, &size, 0, (uint8_t[]){0}, 0,
                                        (uint8_t[]){1, 2, 3, 4}));
    uint8_t *chunk = memmem(file, size, "tRNS", 4);
    cr_assert(chunk);
    chunk[4]++;
    Error err = {0};
    cr_expect_null(image_decode(file, size, &LIMITS_DEFAULT, &err));
    cr_expect(strstr(err.message, "tRNS"), "%s", err.message);
}

Test(decode, what_is_no_image_is_named) {
    const char *const cases[][2] = {{"", "empty"},
                                    {"<!DOCTYPE html><svg></svg>", "web page"},
                                    {"<map><!-- <svg> --></map>", "markup"},
                                    {"<!doctype html>", "web page"},
                                    {"hello", "expected a PNG"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        cr_expect_not(image_is_known_format(cases[i][0], strlen(cases[i][0])));
        cr_expect_null(image_decode(cases[i][0], strlen(cases[i][0]), &LIMITS_DEFAULT, &err));
        cr_expect(strstr(err.message, cases[i][1]), "%s", err.message);
    }
}

Test(decode, a_kind_of_image_that_is_not_read_is_named_with_what_to_do) {
#define BYTES(text) text, sizeof(text) - 1
    const struct {
        const char *bytes;
        size_t size;
        const char *words;
    } cases[] = {
        {BYTES("version https://git-lfs.github.com/spec/v1"), "git lfs pull"},
        {BYTES("<svg/>"), "SVG image (export"},
        {BYTES("\xEF\xBB\xBF\r\n<?xml?><!-- a <b> --><!DOCTYPE svg><svg/>"), "SVG image"},
        {BYTES("\xFF\xFE<\0s\0v\0g\0"), "SVG image"},
        {BYTES("\0\0\0\x18"
               "ftypheic\0\0\0\0mif1heic"),
         "HEIC image (export"},
        {BYTES("MM\0*"), "TIFF"},
        {BYTES("8BPS"), "Photoshop"},
        {BYTES("{\1\0\0\xE0\xA5"), "Aseprite"},
        {BYTES("\0\0\2 TRUEVISION-XFILE.\0"), "TGA"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Error err = {0};
        cr_expect(image_is_known_format(cases[i].bytes, cases[i].size));
        cr_expect_null(image_decode(cases[i].bytes, cases[i].size, &LIMITS_DEFAULT, &err));
        cr_expect(strstr(err.message, cases[i].words), "%s", err.message);
    }
}

Test(decode, a_size_over_a_limit_is_refused_before_it_is_allocated) {
    const struct {
        int side;
        size_t spent;
        const char *flag;
    } cases[] = {{20000, 0, "--max-image-side"},
                 {16000, 0, "--max-image-pixels"},
                 {9000, 800 << 20, "--max-decoded-bytes"}};
    mem_set_budget(1 << 20);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer file = write_png(cases[i].side, cases[i].side, PNG_COLOR_TYPE_RGBA, 8, false, NULL);
        DecodeDesc desc = {.limits = &LIMITS_DEFAULT, .bytes_spent = cases[i].spent};
        Error err = {0};
        cr_expect_null(image_decode_with(file.bytes, file.size, &desc, &err));
        cr_expect(strstr(problem_detail(&err).text, cases[i].flag), "%s", err.message);
        buffer_free(&file);
    }
}

Test(decode, each_allocation_may_fail) {
    for (int which = 0; which < SAMPLE_COUNT; which++) {
        Buffer file = write_sample(which);
        size_t used = mem_used();
        bool spared = false;
        for (long count = 0; !spared; count++) {
            Error err = {0};
            mem_fail_after(count);
            Image *image = image_decode(file.bytes, file.size, &LIMITS_DEFAULT, &err);
            spared = mem_fail_after(-1);
            cr_assert(spared ? image != NULL : err.code == ERROR_MEMORY, "%s", err.message);
            image_release(image);
            cr_assert_eq(mem_used(), used);
        }
        buffer_free(&file);
    }
}
