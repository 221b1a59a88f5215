// How a fractal's counts become colours. docs/textures.md has the formulas.
//
// The loops have no branches, so the compiler makes vectors of them for each instruction set whose
// kernels include this file. Every lane does the scalar arithmetic, so the results are the same.
#pragma once

#include "core/base/maths.h"
#include "core/draw/color.h"
#include "core/objects/textures/escape.h"

#include <math.h>

enum { SHADING_POINTS = 256 }; // At once, at most.

struct Shading {
    uint32_t limit; // The count of a point that is inside.
    bool has_inside_color;
    Color inside_color;
    double period;           // Or 0.
    double red, green, blue; // Without a palette.
    const Color *palette;
    size_t palette_count;
    double offset; // In [0, 1].
};

// For x of at least 1, from the upper half of its bits: to six places, which is ample for a colour,
// and several times as fast as maths_log.
static inline double rough_log_2(uint32_t upper) {
    double fraction = (int32_t)(upper & 0xFFFFF);
    double t = fraction / (fraction + 0x1p21), tt = t * t; // (mantissa - 1) / (mantissa + 1).
    double atanh = t * (1 + tt * (1 / 3.0 + tt * (1 / 5.0 + tt * (1 / 7.0 + tt * (1 / 9.0)))));
    return ((int32_t)(upper >> 20) - 1023) + atanh * 2.8853900817779268; // 2 / ln 2.
}

// Far from the set each step squares the size, so its double logarithm tells how many of the steps
// were not needed to pass radius 2. One loop for each logarithm lets more of them overlap.
static inline void smooth_levels(double *restrict levels, const uint32_t *sizes, int count,
                                 double limit) {
    uint32_t logarithms[SHADING_POINTS];
    for (int i = 0; i < count; i++) {
        logarithms[i] = upper_half(rough_log_2(sizes[i]));
    }
    for (int i = 0; i < count; i++) {
        double smoothed = maths_max(levels[i] - (rough_log_2(logarithms[i]) - 2), 0);
        levels[i] = levels[i] < limit ? smoothed : levels[i];
    }
}

// Volatile, to hide the values: gcc clamps to variables with a minimum and a maximum, but to
// constants with comparisons and blends, which take several times as long.
static const volatile double CHANNEL_LEAST = 0, CHANNEL_MOST = 255;

// Adding 2^52 leaves no room for a fraction, so the sum is rounded, half to even, and its lowest
// bits are the result.
static inline uint64_t channel_of(double value, double least, double most) {
    double sum = maths_clamp(value, least, most) + 0x1p52;
    uint64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    return bits;
}

static inline void shade_by_ramps(const Shading *shading, double *restrict levels, int count,
                                  Color *restrict out) {
    double red = shading->red, green = shading->green, blue = shading->blue;
    double least = CHANNEL_LEAST, most = CHANNEL_MOST;
    for (int i = 0; shading->period > 0 && i < count; i++) {
        levels[i] -= floor(levels[i] / shading->period) * shading->period;
    }
    for (int i = 0; i < count; i++) {
        double n = levels[i];
        out[i] =
            (Color)(channel_of(n * red, least, most) | channel_of(n * green, least, most) << 8 |
                    channel_of(n * blue, least, most) << 16 | 0xFF000000);
    }
}

static inline Color mix_channel(Color from, Color to, uint32_t share, int shift) {
    uint32_t start = from >> shift & 255, end = to >> shift & 255;
    return ((start << 16) + (end - start) * share + 0x8000) >> 16 << shift;
}

// The palette's colours are spread evenly from 0 to 1, and mixed in 65,536ths.
static inline void shade_by_palette(const Shading *shading, double *restrict levels, int count,
                                    Color *restrict out) {
    double limit = shading->limit, period = shading->period, offset = shading->offset;
    int32_t last = (int32_t)shading->palette_count - 1, entries[SHADING_POINTS];
    uint32_t shares[SHADING_POINTS];
    Color next[SHADING_POINTS];
    if (period > 0) {
        for (int i = 0; i < count; i++) {
            levels[i] = levels[i] / period - floor(levels[i] / period);
        }
    } else {
        for (int i = 0; i < count; i++) {
            levels[i] = maths_min(levels[i] / limit, 1);
        }
    }
    for (int i = 0; i < count; i++) {
        double place = levels[i] + offset, along = (place > 1 ? place - 1 : place) * last;
        entries[i] = (int32_t)along;
        shares[i] = (uint32_t)(int32_t)((along - entries[i]) * 65536 + 0.5);
    }
    for (int i = 0; i < count; i++) {
        out[i] = shading->palette[entries[i]];
        next[i] = shading->palette[entries[i] + (entries[i] < last)];
    }
    for (int i = 0; i < count; i++) {
        out[i] = mix_channel(out[i], next[i], shares[i], 0) |
                 mix_channel(out[i], next[i], shares[i], 8) |
                 mix_channel(out[i], next[i], shares[i], 16) |
                 mix_channel(out[i], next[i], shares[i], 24);
    }
}

static inline void shade_run(const Shading *shading, const uint32_t *counts, const uint32_t *sizes,
                             int count, Color *restrict out) {
    double levels[SHADING_POINTS];
    uint32_t limit = shading->limit;
    for (int i = 0; i < count; i++) {
        levels[i] = (int32_t)counts[i];
    }
    if (sizes) {
        smooth_levels(levels, sizes, count, limit);
    }
    if (shading->palette_count) {
        shade_by_palette(shading, levels, count, out);
    } else {
        shade_by_ramps(shading, levels, count, out);
    }
    Color inside = shading->inside_color;
    for (int i = 0; shading->has_inside_color && i < count; i++) {
        out[i] = counts[i] >= limit ? inside : out[i];
    }
}

static inline bool is_group_inside(const uint32_t *counts, uint32_t limit) {
    uint32_t escaped = 0;
    for (int i = 0; i < ESCAPE_GROUP; i++) {
        escaped |= counts[i] < limit;
    }
    return !escaped;
}

// `sizes` is NULL unless the colours are to be smooth. Groups that take the inside's colour
// throughout are filled, and the runs between them are shaded.
static inline void shade(const Shading *shading, const uint32_t *counts, const uint32_t *sizes,
                         int count, Color *restrict out) {
    for (int from = 0, to; from < count; from = to + ESCAPE_GROUP) {
        to = shading->has_inside_color ? from : count;
        while (to + ESCAPE_GROUP <= count && !is_group_inside(counts + to, shading->limit)) {
            to += ESCAPE_GROUP;
        }
        to = to + ESCAPE_GROUP <= count ? to : count;
        shade_run(shading, counts + from, sizes ? sizes + from : NULL, to - from, out + from);
        for (int i = 0; to < count && i < ESCAPE_GROUP; i++) {
            out[to + i] = shading->inside_color;
        }
    }
}
