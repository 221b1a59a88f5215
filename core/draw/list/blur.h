// A Gaussian blur along one axis, as three passes of a box filter. The cost of a pass does not
// depend on the box's width, and a wide blur is done at a lower resolution.
#pragma once

#include <stdint.h>

enum {
    BLUR_PASSES = 3,
    BLUR_LINES = 4, // So many rows or columns are blurred together.
    BLUR_WEIGHT_BITS = 16,
};

// A box of 2 * radius + 1 pixels, and a lighter pixel at each end, by which its variance can be any
// number. The weights add up to exactly 1 << BLUR_WEIGHT_BITS. Zero is no blur.
typedef struct BoxFilter {
    uint32_t radius, weight, end_weight;
} BoxFilter;

typedef struct BlurPlan {
    BoxFilter filter;
    int reduction; // The pixels that are blurred are this many times as long: a power of 2.
} BlurPlan;

// `sigma` is the standard deviation, in pixels.
BlurPlan blur_plan(double sigma);

// How far all the passes together spread a pixel.
static inline int blur_reach(BoxFilter filter) {
    return filter.weight ? BLUR_PASSES * ((int)filter.radius + 1) : 0;
}
