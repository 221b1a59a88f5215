#include "core/raster/kernels/pixels.h"

static inline Pixel pixel_copy(Pixel source, Pixel under) {
    (void)under;
    return source;
}

static inline Pixel pixel_mask(Pixel source, Pixel under) {
    return pixel_fade(under, source >> 24);
}

static inline Pixel pixel_erase(Pixel source, Pixel under) {
    return pixel_mask(~source, under);
}

static inline void each_pixel(Blit blit, Pixel (*blend)(Pixel, Pixel)) {
    while (blit.rows) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *restrict to = (Pixel *)blit.to + row * blit.to_stride;
        const Pixel *restrict from = (const Pixel *)blit.from + row * blit.from_stride;
        for (int x = 0; x < blit.width; x++) {
            to[x] = blend(from[x], to[x]);
        }
    }
}

static void normal(const Blit *blit) {
    each_pixel(*blit, pixel_over);
}

static void add(const Blit *blit) {
    each_pixel(*blit, pixel_add);
}

static void multiply(const Blit *blit) {
    each_pixel(*blit, pixel_multiply);
}

static void screen(const Blit *blit) {
    each_pixel(*blit, pixel_screen);
}

static void mask(const Blit *blit) {
    each_pixel(*blit, pixel_mask);
}

static void erase(const Blit *blit) {
    each_pixel(*blit, pixel_erase);
}

static void modulate(const Blit *blit) {
    each_pixel(*blit, color_multiply);
}

static void copy(const Blit *blit) {
    each_pixel(*blit, pixel_copy);
}

static void lay_indices(const Blit *wanted) {
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        uint8_t *restrict to = (uint8_t *)blit.to + row * blit.to_stride;
        const uint8_t *restrict from = (const uint8_t *)blit.from + row * blit.from_stride;
        for (int x = 0; x < blit.width; x++) {
            to[x] = from[x] | (from[x] ? 0 : to[x]);
        }
    }
}

static void fill(Pixel *out, int count, Pixel pixel) {
    for (int i = 0; i < count; i++) {
        out[i] = pixel;
    }
}

static void tint(Pixel *pixels, int count, Pixel by) {
    for (int i = 0; i < count; i++) {
        pixels[i] = color_multiply(pixels[i], by);
    }
}

static void stencil(const Blit *wanted, Pixel color) {
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *restrict to = (Pixel *)blit.to + row * blit.to_stride;
        const uint8_t *restrict from = (const uint8_t *)blit.from + row * blit.from_stride;
        for (int x = 0; x < blit.width; x++) {
            to[x] = pixel_over(pixel_fade(color, from[x]), to[x]);
        }
    }
}

static void whiten(Pixel *pixels, int count) {
    for (int i = 0; i < count; i++) {
        pixels[i] = (pixels[i] >> 24) * 0x01010101;
    }
}

const BlendKernels BLEND_SCALAR = BLEND_KERNELS;
