// Colours as documents give them, and pixels as they are drawn.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Both hold red in the lowest byte, then green, blue and alpha: RGBA in memory.
typedef uint32_t Color; // sRGB, not premultiplied.
typedef uint32_t Pixel; // sRGB, premultiplied.

#define COLOR_WHITE 0xFFFFFFFFU
#define COLOR_BLACK 0xFF000000U
#define COLOR_CLEAR 0U

static inline Color color_rgba(unsigned r, unsigned g, unsigned b, unsigned a) {
    return r | g << 8 | b << 16 | a << 24;
}

// From 0xRRGGBB.
static inline Color color_from_rgb(uint32_t rgb) {
    return color_rgba((rgb >> 16) & 255, (rgb >> 8) & 255, rgb & 255, 255);
}

// Channel 0 is red, and 3 is alpha.
static inline unsigned color_channel(Color color, int channel) {
    return (color >> (8 * channel)) & 255;
}

// a * b / 255, rounded to nearest.
static inline unsigned color_scale(unsigned a, unsigned b) {
    unsigned product = a * b + 128;
    return (product + (product >> 8)) >> 8;
}

// Channel by channel, alpha too.
static inline Color color_multiply(Color a, Color b) {
    Color product = 0;
    for (int i = 0; i < 4; i++) {
        product |= color_scale(color_channel(a, i), color_channel(b, i)) << (8 * i);
    }
    return product;
}

static inline Pixel color_premultiply(Color color) {
    unsigned alpha = color >> 24;
    return color_multiply(color, color_rgba(alpha, alpha, alpha, 255));
}

// From `a` at 0 to `b` at 1, channel by channel, rounded to nearest and clamped.
Color color_mix(Color a, Color b, double share);

// Reads "#rgb", "#rrggbb", "#rrggbbaa", "0xrrggbb", "rgb[a](...)", "hsl[a](...)" or a CSS name.
bool color_parse(const char *text, Color *color);
bool color_from_name(const char *name, Color *color); // A CSS name alone, in any case.

typedef struct ColorText {
    char text[10];
} ColorText;
ColorText color_format(Color color); // "#rrggbb", or "#rrggbbaa" unless it is opaque.
