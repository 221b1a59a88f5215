// A list of colours as a ramp.
#pragma once

#include "core/draw/color.h"

#include <stddef.h>

// The `count` colours, at least one, are spread evenly from 0 to 1, and `place` lies in that range.
static inline Color gradient_at(const Color *colors, size_t count, double place) {
    double along = place * (double)(count - 1);
    size_t before = (size_t)(int)along;
    if (before + 1 >= count) {
        return colors[count - 1];
    }
    // In 65,536ths, two channels at a time.
    uint64_t share = (uint64_t)(int)((along - (double)(int)before) * 65536 + 0.5),
             lanes = 0xFF000000FF;
    Color mixed = 0;
    for (int shift = 0; shift < 16; shift += 8) {
        uint64_t from = (colors[before] >> shift & 0xFF00FF) * (uint64_t)0x10001 & lanes;
        uint64_t to = (colors[before + 1] >> shift & 0xFF00FF) * (uint64_t)0x10001 & lanes;
        uint64_t both = (from * (65536 - share) + to * share + 0x800000008000) >> 16 & lanes;
        mixed |= (Color)(both | both >> 16) << shift;
    }
    return mixed;
}
