// A list of colours as a ramp.
#pragma once

#include "core/draw/color.h"

#include <stddef.h>

// The `count` colours, at least one, are spread evenly from 0 to 1, and `place` lies in that range.
static inline Color gradient_at(const Color *colors, size_t count, double place) {
    double along = place * (double)(count - 1);
    size_t before = (size_t)along;
    return before + 1 < count
               ? color_mix(colors[before], colors[before + 1], along - (double)before)
               : colors[count - 1];
}
