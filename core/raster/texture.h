// Finds a look's texels.
#pragma once

#include "core/raster/painter.h"

// Texel (u, v) of the look's source is texels[origin + v * stride + u]. Of a generated texture,
// only what is needed may be there.
typedef struct Texture {
    const Pixel *texels;
    int origin, stride;
    bool opaque;
} Texture;

static inline Texture texture_of(const Painter *painter, const Look *look) {
    const Image *image = look->image;
    Texels all = image ? (Texels){image->pixels, {0, 0, image->width, image->height}, image->opaque}
                       : painter->generated[look->generated - 1];
    int origin = (look->source.y - all.area.y) * all.area.width + look->source.x - all.area.x;
    return (Texture){all.pixels, origin, all.area.width, all.opaque};
}

// One of a source's two axes.
typedef struct Axis {
    int count, period;
    bool nearest;
} Axis;

static inline Axis axis_u(const Look *look) {
    return (Axis){look->source.width, look->period_x, look->nearest};
}

static inline Axis axis_v(const Look *look) {
    return (Axis){look->source.height, look->period_y, look->nearest};
}

// The two texels along an axis that a sample mixes. -1 is a clear one.
typedef struct Tap {
    int first, second;
    int weight; // Of the second. If it is 0, they are the same.
} Tap;

static inline int axis_texel(Axis axis, int64_t index) {
    if (!axis.period) {
        return index < 0 ? 0 : index >= axis.count ? axis.count - 1 : (int)index;
    }
    int wrapped = (int)(index % axis.period);
    wrapped += wrapped < 0 ? axis.period : 0;
    return wrapped < axis.count ? wrapped : -1;
}

static inline Tap axis_tap(Axis axis, double at) {
    double fine = at * WEIGHT_ONE - (axis.nearest ? 0 : (WEIGHT_ONE - 1) / 2.0);
    fine = maths_clamp(fine, -0x1p52, 0x1p52);
    int64_t whole = (int64_t)fine;
    whole -= (double)whole > fine;
    int weight = axis.nearest ? 0 : (int)(whole & (WEIGHT_ONE - 1));
    int first = axis_texel(axis, whole >> WEIGHT_BITS);
    return (Tap){first, weight ? axis_texel(axis, (whole >> WEIGHT_BITS) + 1) : first, weight};
}

// What the pixel at (x, y) of the look's box samples. An upright look's terms of 0 change nothing.
static inline Tap tap_u(const Look *look, int x, int y) {
    return axis_tap(axis_u(look), affine_apply(&look->to_texel, (Point){x, y}).x);
}

static inline Tap tap_v(const Look *look, int x, int y) {
    return axis_tap(axis_v(look), affine_apply(&look->to_texel, (Point){x, y}).y);
}
