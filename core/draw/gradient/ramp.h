// A ramp is a gradient that is laid over a box. Each point has a position on it, which its shape
// finds from the point's (u, v): u, or the distance from (0, 0), or the turns clockwise from the u
// axis. The colour is linear in that position, piece by piece.
#pragma once

#include "core/base/array.h"
#include "core/draw/geometry.h"
#include "core/draw/gradient/gradient.h"

// Positions are kept within this either way.
#define RAMP_FARTHEST 1e9F

// Holds from the end of the piece before, up to `end`. A channel there, premultiplied and from 0 to
// 255, is base + slope * (position - origin), rounded down.
typedef struct RampPiece {
    float end, origin;
    float base[4], slope[4];
} RampPiece;

typedef ARRAY(RampPiece) RampPieces;

typedef struct Ramp {
    Affine to_uv; // From the top left of the box.
    GradientShape shape;
    // If it repeats, a position becomes the fraction of position * scale + shift.
    bool repeats;
    float scale, shift;
    bool opaque;
    uint32_t first_piece, piece_count; // The last piece ends at infinity.
    uint64_t key;                      // Left to whoever keeps the ramp.
} Ramp;

// Appends the ramp's pieces to `pieces`. False when memory runs out.
bool ramp_make(const CssGradient *gradient, Size box, RampPieces *pieces, Ramp *ramp);
