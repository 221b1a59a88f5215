#include "core/base/array.h"
#include "core/base/buffer.h"
#include "core/codec/decode.h"

#include <criterion/criterion.h>

#define RED 0xFF0000FFU
#define GREEN 0xFF00FF00U
#define BLUE 0xFFFF0000U
#define BLACK COLOR_BLACK
#define PIXELS(text) .pixels = (text), .size = sizeof(text) - 1

// A bitmap of 3 x 2 pixels. With 8 bits or fewer, its palette is red and green.
typedef struct Sample {
    uint32_t header_size, bits, compression;
    bool is_top_down;
    uint32_t masks[4];
    const char *pixels;
    size_t size;
    Pixel expected[6];
} Sample;

static const Sample SAMPLES[] = {
    {40, 1, PIXELS("\xA0\0\0\0\x40"), {RED, GREEN, RED, GREEN, RED, GREEN}},
    {12, 4, PIXELS("\x01\0\0\0\x11\x10"), {GREEN, GREEN, GREEN, RED, GREEN, RED}},
    {40, 8, .is_top_down = true, PIXELS("\0\1\2\0\1\1\0"), {RED, GREEN, BLACK, GREEN, GREEN, RED}},
    {40,
     16,
     PIXELS("\0\x7C\xE0\3\x1F\0\0\0\0\0\0\0\x10\0"),
     {BLACK, BLACK, 0xFF840000, RED, GREEN, BLUE}},
    {40,
     16,
     3,
     .masks = {0xF800, 0x7E0, 0x1F},
     PIXELS("\0\xF8\xE0\7\x1F\0\0\0\0\0\0\0\0\0"),
     {BLACK, BLACK, BLACK, RED, GREEN, BLUE}},
    {40,
     24,
     PIXELS("\xFF\0\0\0\xFF\0\0\0\xFF...\1\2\3\0\0\0\0\0\0"),
     {0xFF010203, BLACK, BLACK, BLUE, GREEN, RED}},
    // The fourth byte is alpha only if a mask says so.
    {40,
     32,
     PIXELS("\xFF\0\0\x80\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"),
     {BLACK, BLACK, BLACK, BLUE, BLACK, BLACK}},
    {124,
     32,
     3,
     .masks = {0xFF0000, 0xFF00, 0xFF, 0xFF000000},
     PIXELS("\xFF\0\0\x80\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\xFF\xFF"),
     {0, 0, RED, 0x80800000, 0, 0}},
    // A run that overhangs its row, the row's end, and pixels as they are.
    {40, 8, 1, PIXELS("\x09\1\0\0\0\3\0\1\0\0"), {RED, GREEN, RED, GREEN, GREEN, GREEN}},
    // A run of two colours, a jump, and an early end.
    {40, 4, 2, PIXELS("\2\x01\0\2\0\1\0\1"), {BLACK, BLACK, BLACK, RED, GREEN, BLACK}},
};

static Buffer write_bmp(const Sample *sample) {
    bool is_core = sample->header_size == 12;
    uint32_t header[31] = {sample->header_size, 3, sample->is_top_down ? -2 : 2,
                           1 | sample->bits << 16, sample->compression};
    if (is_core) {
        header[1] = 3 | 2 << 16;
        header[2] = header[3];
    }
    memcpy(header + 10, sample->masks, sizeof sample->masks);
    Buffer file = {0};
    buffer_add(&file, (char[14]){'B', 'M'}, 14);
    buffer_add(&file, header,
               sample->header_size == 40 && sample->masks[0] ? 52 : sample->header_size);
    if (sample->bits <= 8) {
        buffer_add(&file, is_core ? "\0\0\xFF\0\xFF\0" : "\0\0\xFF\0\0\xFF\0\0", is_core ? 6 : 8);
    }
    file.bytes[10] = (char)file.size;
    buffer_add(&file, sample->pixels, sample->size);
    return file;
}

Test(bmp, each_depth_and_compression_is_read_and_is_refused_wherever_it_is_cut) {
    for (size_t i = 0; i < COUNT_OF(SAMPLES); i++) {
        Buffer file = write_bmp(&SAMPLES[i]);
        Error err = {0};
        Image *image = image_decode(file.bytes, file.size, &LIMITS_DEFAULT, &err);
        cr_assert(image, "sample %zu: %s", i, err.message);
        cr_expect_arr_eq(image->pixels, SAMPLES[i].expected, 6 * sizeof(Pixel), "sample %zu", i);
        image_release(image);
        for (size_t size = 2; size < file.size; size++) {
            cr_assert_null(image_decode(file.bytes, size, &LIMITS_DEFAULT, &err));
            cr_assert(strstr(err.message, "cut off"), "sample %zu: %s", i, err.message);
        }
        buffer_free(&file);
    }
}

Test(bmp, a_form_that_is_not_read_is_refused_with_its_cause) {
    const struct {
        Sample sample;
        const char *words;
    } cases[] = {{{40, 24, 4, PIXELS("")}, "compression"},
                 {{40, 7, PIXELS("")}, "depth"},
                 {{40, 16, 3, .masks = {0x505}, PIXELS("")}, "mask"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Buffer file = write_bmp(&cases[i].sample);
        Error err = {0};
        cr_expect_null(image_decode(file.bytes, file.size, &LIMITS_DEFAULT, &err));
        cr_expect(strstr(err.message, cases[i].words), "%s", err.message);
        buffer_free(&file);
    }
}
