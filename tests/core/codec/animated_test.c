// Animated GIFs that are written out by hand. The end-to-end tests hold all formats to Chromium.
#include "core/base/buffer.h"
#include "core/codec/animated/animated.h"

#include <criterion/criterion.h>

enum { KEEP = 1, CLEAR = 2, RESTORE = 3, RED = 0, GREEN = 1, BLUE = 2, NONE = 3 };

// A screen of 3 x 1.
static Buffer begin_gif(void) {
    static const char HEAD[] = "GIF89a\3\0\1\0\x81\0\0\xFF\0\0\0\xFF\0\0\0\xFF\0\0\0";
    Buffer file = {0};
    buffer_add(&file, HEAD, sizeof HEAD - 1);
    return file;
}

// A frame of one pixel: the codes for "clear", the index and "end", three bits each.
static void add_dot(Buffer *file, uint8_t x, int index, int disposal, uint8_t centiseconds) {
    const uint8_t control[] = {'!', 0xF9, 4, disposal << 2 | 1, centiseconds, 0, NONE, 0};
    const uint8_t pixels[] = {',', x, 0, 0, 0, 1, 0, 1, 0, 0, 2, 2, 0x44 | index << 3, 1, 0};
    buffer_add(file, control, sizeof control);
    buffer_add(file, pixels, sizeof pixels);
}

static bool decode(const Buffer *file, const Limits *limits, AnimatedImage *out, Error *err) {
    return animated_decode(file->bytes, file->size, &(DecodeDesc){.limits = limits}, out, err);
}

Test(animated, frames_are_laid_on_what_their_disposal_leaves) {
    static const char *const EXPECTED[] = {"r..", "g..", "rb.", "r.g", "r.g", "r.g"};
    static const double DURATIONS[] = {100, 100, 20, 70, 70, 70};
    Buffer file = begin_gif();
    add_dot(&file, 0, RED, KEEP, 0);
    add_dot(&file, 0, GREEN, RESTORE, 1);
    add_dot(&file, 1, BLUE, CLEAR, 2);
    add_dot(&file, 2, GREEN, KEEP, 7);
    add_dot(&file, 2, NONE, KEEP, 7);
    add_dot(&file, 200, BLUE, CLEAR, 7); // Off the screen; and the file has no trailer.
    AnimatedImage animated;
    Error err;
    cr_assert(decode(&file, &LIMITS_DEFAULT, &animated, &err), "%s", err.message);
    cr_assert_eq(animated.frames.count, COUNT_OF(EXPECTED));
    cr_expect_eq(animated.plays, 1);
    for (size_t i = 0; i < COUNT_OF(EXPECTED); i++) {
        char letters[4] = "";
        for (int x = 0; x < 3; x++) {
            Pixel pixel = animated.frames.items[i].image->pixels[x];
            letters[x] = ".rg?b"[(pixel & 1) | (pixel >> 7 & 2) | (pixel >> 14 & 4)];
        }
        cr_expect_str_eq(letters, EXPECTED[i]);
        cr_expect_eq(animated.frames.items[i].duration, DURATIONS[i]);
    }
    animated_free(&animated);

    file.size -= 3;
    cr_expect(!decode(&file, &LIMITS_DEFAULT, &animated, &err) && strstr(err.message, "cut off"));
    buffer_free(&file);
}

Test(animated, frames_count_against_the_limit_together) {
    Buffer file = begin_gif();
    for (int i = 0; i < 100; i++) {
        add_dot(&file, 0, RED, KEEP, 5);
    }
    Limits limits = LIMITS_DEFAULT;
    limits.decoded_bytes = 100 * ANIMATED_FRAME_OVERHEAD;
    AnimatedImage animated;
    Error err;
    cr_expect(!decode(&file, &limits, &animated, &err));
    cr_expect(strstr(err.message, "100 frames of 3 x 1"), "%s", err.message);
    buffer_free(&file);
}
