// The arithmetic of one pixel. It works on two channels at once, 16 bits apart.
#pragma once

#include "core/raster/kernels/kernels.h"

enum { EVEN_CHANNELS = 0x00FF00FF };

static inline uint32_t even_channels(Pixel pixel) {
    return pixel & EVEN_CHANNELS;
}

static inline uint32_t odd_channels(Pixel pixel) {
    return pixel >> 8 & EVEN_CHANNELS;
}

// color_scale on every channel.
static inline Pixel pixel_fade(Pixel pixel, unsigned alpha) {
    uint32_t even = even_channels(pixel) * alpha + 0x00800080;
    uint32_t odd = odd_channels(pixel) * alpha + 0x00800080;
    return odd_channels(even + odd_channels(even)) | odd_channels(odd + odd_channels(odd)) << 8;
}

// No channel of a premultiplied pixel is above its alpha, so no sum overflows.
static inline Pixel pixel_over(Pixel source, Pixel under) {
    return source + pixel_fade(under, 255 - (source >> 24));
}

static inline Pixel pixel_mix(Pixel a, Pixel b, unsigned weight) {
    uint32_t even = even_channels(a) * (WEIGHT_ONE - weight) + even_channels(b) * weight;
    uint32_t odd = odd_channels(a) * (WEIGHT_ONE - weight) + odd_channels(b) * weight;
    return even_channels((even + 0x00400040) >> WEIGHT_BITS) |
           even_channels((odd + 0x00400040) >> WEIGHT_BITS) << 8;
}

static inline Pixel pixel_add(Pixel source, Pixel under) {
    Pixel result = 0;
    for (int i = 0; i < 4; i++) {
        unsigned sum = color_channel(source, i) + color_channel(under, i);
        result |= (sum < 255 ? sum : 255) << (8 * i);
    }
    return result;
}

static inline Pixel pixel_multiply(Pixel source, Pixel under) {
    Pixel result = 0;
    for (int i = 0; i < 4; i++) {
        unsigned s = color_channel(source, i), d = color_channel(under, i);
        unsigned sum = s * (d + 255 - (under >> 24)) + d * (255 - (source >> 24));
        result |= color_scale(sum, 1) << (8 * i);
    }
    return result;
}

static inline Pixel pixel_screen(Pixel source, Pixel under) {
    return source + color_multiply(under, ~source);
}

static inline Pixel pixel_blend(Blend blend, Pixel source, Pixel under) {
    return blend == BLEND_NORMAL   ? pixel_over(source, under)
           : blend == BLEND_ADD    ? pixel_add(source, under)
           : blend == BLEND_SCREEN ? pixel_screen(source, under)
                                   : pixel_multiply(source, under);
}
