// The texels that one sample of a shrunk texture averages, along one of its axes.
#pragma once

#include "core/base/maths.h"

#include <math.h>
#include <stdbool.h>

enum { TEXEL_ONE = 256 }; // A texel, in the units of a Stretch.

typedef struct Stretch {
    int from, to;
} Stretch;

typedef struct Footprint {
    Stretch inked[2]; // Either may be empty. There is a second where a pattern wraps around.
    int length;       // With the clear texels between a pattern's copies. Never 0.
} Footprint;

// Whether a texture is filtered where a pixel is `step` texels long. Up to half its size, bilinear
// sampling reads every texel.
static inline bool step_needs_filter(double step) {
    return step > 2 + 0x1p-20;
}

// Filtering sets in gradually up to this step, so that a shrinking picture does not pop.
#define STEP_FULLY_FILTERED 2.25

// How many texels to average where a pixel is `step` long, given `full` for a step that is fully
// filtered. Averaging one texel's length is the same as bilinear sampling.
static inline double filter_width(double step, double full) {
    return 1 + maths_clamp((step - 2) / (STEP_FULLY_FILTERED - 2), 0, 1) * (full - 1);
}

// `width` texels around `centre`, of `count` that repeat every `period`, or are cut off at their
// ends if that is 0.
static inline Footprint footprint_around(double centre, double width, int count, int period) {
    int end = count * TEXEL_ONE;
    if (!period) {
        centre = maths_clamp(centre, 0, count);
        int from = (int)(maths_clamp(centre - width / 2, 0, count) * TEXEL_ONE + 0.5);
        int to = (int)(maths_clamp(centre + width / 2, 0, count) * TEXEL_ONE + 0.5);
        return (Footprint){{{from, to}}, to - from};
    }
    width = maths_min(width, period);
    double start = maths_clamp(centre - width / 2, -0x1p52, 0x1p52);
    start = maths_clamp(start - floor(start / period) * period, 0, period);
    int from = (int)(start * TEXEL_ONE), length = (int)(width * TEXEL_ONE + 0.5);
    int wrapped = length - (period * TEXEL_ONE - from);
    Stretch first = {maths_min_int(from, end), length < end - from ? from + length : end};
    return (Footprint){{first, {0, maths_min_int(maths_max_int(wrapped, 0), end)}}, length};
}

// How much of `stretch` lies in the `texels` from `first` on.
static inline int stretch_share(Stretch stretch, int first, int texels) {
    return maths_min_int(stretch.to, (first + texels) * TEXEL_ONE) -
           maths_max_int(stretch.from, first * TEXEL_ONE);
}
