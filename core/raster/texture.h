// Finds a style's texels.
#pragma once

#include "core/raster/painter.h"

// Texel (u, v) of the style's source is texels[origin + v * stride + u]. Of a generated texture,
// only what is needed may be there.
typedef struct TexelView {
    const Pixel *texels;
    int origin, stride;
    bool opaque;
} TexelView;

static inline TexelView texture_of(const Painter *painter, const DrawStyle *style) {
    if (style->layer) {
        return (TexelView){painter->desc->layers[style->layer - 1], 0, style->source.width, false};
    }
    const Image *image = style->image;
    Texels all = image ? (Texels){image->pixels, {0, 0, image->width, image->height}, image->opaque}
                       : painter->desc->generated[style->generated - 1];
    int origin = (style->source.y - all.area.y) * all.area.width + style->source.x - all.area.x;
    return (TexelView){all.pixels, origin, all.area.width, all.opaque};
}

// No sum of a few of these times a pixel's place overflows.
static inline float to_float(double value) {
    return (float)maths_clamp(value, -1e30, 1e30);
}

// Taking this from a coordinate in weights measures it from the first texel's centre, and makes
// rounding down round to nearest.
#define CENTRE_BIAS ((WEIGHT_ONE - 1) / 2.0)

// One of a source's two axes, and where along it the pixels of a style's box sample.
typedef struct Axis {
    int count, period;
    bool nearest;
    double per_x, per_y, base; // In texels.
    Gradient gradient;         // The same as the kernels have it.
} Axis;

Axis axis_u(const DrawStyle *style);
Axis axis_v(const DrawStyle *style);

// Where a pixel of the style's box samples, in texels.
static inline double axis_at(const Axis *axis, int x, int y) {
    return axis->per_x * x + axis->per_y * y + axis->base;
}

// shrunk.c, for styles with FINISH_AVERAGED.
double axis_box(const Axis *axis); // How many texels a pixel averages.
// Replaces each Place by its sample.
void sample_shrunk(Painter *painter, const DrawStyle *style, IntRect box, uint32_t *items,
                   int count);

// The two texels along an axis that a sample mixes. -1 is a clear one.
typedef struct Tap {
    int first, second;
    int weight; // Of the second. If it is 0, they are the same.
} Tap;

// For an upright style. A bilinear quad gets just what the kernels of turned styles would give, so
// either way can draw it. Nearest sampling has ties to break, and needs more digits.
static inline Tap axis_tap(const Axis *axis, int x, int y) {
    if (!axis->nearest && !axis->period) {
        int fine = gradient_clamped(&axis->gradient, x, y), weight = fine & (WEIGHT_ONE - 1);
        return (Tap){fine >> WEIGHT_BITS, (fine >> WEIGHT_BITS) + (weight != 0), weight};
    }
    double at = axis_at(axis, x, y);
    if (!axis->period) {
        int texel = (int)maths_clamp(at, 0, axis->count - 1);
        return (Tap){texel, texel, 0};
    }
    at = maths_clamp(at * WEIGHT_ONE - (axis->nearest ? 0 : CENTRE_BIAS), -0x1p52, 0x1p52);
    int64_t fine = (int64_t)at;
    fine -= (double)fine > at;
    int weight = axis->nearest ? 0 : (int)(fine & (WEIGHT_ONE - 1));
    int first = (int)((fine >> WEIGHT_BITS) % axis->period);
    first += first < 0 ? axis->period : 0;
    int second = first + (weight != 0) < axis->period ? first + (weight != 0) : 0;
    return (Tap){first < axis->count ? first : -1, second < axis->count ? second : -1, weight};
}

// The part of the source that is read for `part` of the style's box, or a little more.
IntRect texture_reach(const DrawStyle *style, IntRect part);
