// What the scalar and vector kernels for gradients share.
#pragma once

#include "core/raster/kernels/kernels.h"

// atan(x) / x in turns, as a polynomial in x squared from its highest term down. Between 0 and 1 it
// is within 1e-5 radians (Abramowitz and Stegun, 4.4.47).
#define TURNS(radians) (float)((radians) / (2 * MATHS_PI))
static const float ARCTANGENT[] = {TURNS(0.0208351), TURNS(-0.0851330), TURNS(0.1801410),
                                   TURNS(-0.3302995), TURNS(0.9998660)};
#undef TURNS

// Keeps the very centre of a cone from dividing by 0.
#define LEAST_RADIUS 1e-30F

// The piece that holds `position`, which is finite.
static inline const RampPiece *piece_at(const RampPiece *pieces, int count, float position) {
    while (count > 1) {
        int half = count / 2;
        pieces += pieces[half - 1].end <= position ? half : 0;
        count -= half;
    }
    return pieces;
}
