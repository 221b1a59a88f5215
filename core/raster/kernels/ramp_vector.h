// The kernels for gradients, for any width of vector.
#pragma once

#include "core/raster/kernels/ramp.h"
#include "core/raster/kernels/vector.h"

// These are the instruction set's own.
static inline Floats floors(Floats values);
// In each lane, a < b ? then : otherwise.
static inline Floats if_less(Floats a, Floats b, Floats then, Floats otherwise);
static inline unsigned lanes_less(Floats a, Floats b); // A bit for each lane.

static inline Floats turns_of(Floats u, Floats v) {
    Floats across = magnitudes(u), down = magnitudes(v);
    Floats ratio = V(min_ps)(across, down) / V(max_ps)(V(max_ps)(across, down), all(LEAST_RADIUS));
    Floats turns = all(ARCTANGENT[0]);
    for (size_t i = 1; i < COUNT_OF(ARCTANGENT); i++) {
        turns = turns * (ratio * ratio) + ARCTANGENT[i];
    }
    turns *= ratio;
    turns = if_less(across, down, 0.25F - turns, turns);
    turns = if_less(u, all(0), 0.5F - turns, turns);
    return if_less(v, all(0), 1 - turns, turns);
}

static void positions(float *restrict out, int count, const Ramp *ramp, const RampRow *row) {
    for (int i = 0; i < count; i += LANES) {
        Floats x = V(cvtepi32_ps)(V(add_epi32)(lane_numbers(), splat((uint32_t)(row->left + i))));
        Floats u = row->u_per_x * x + row->u, v = row->v_per_x * x + row->v;
        Floats position = ramp->shape == GRADIENT_LINEAR   ? u
                          : ramp->shape == GRADIENT_RADIAL ? V(sqrt_ps)(u * u + v * v)
                                                           : turns_of(u, v);
        position = V(max_ps)(V(min_ps)(position, all(RAMP_FARTHEST)), all(-RAMP_FARTHEST));
        if (ramp->repeats) {
            position = position * ramp->scale + ramp->shift;
            position -= floors(position);
        }
        V(storeu_ps)(out + i, position);
    }
}

static inline Vector channel_at(const RampPiece *piece, int channel, Floats along) {
    return V(cvttps_epi32)(piece->base[channel] + piece->slope[channel] * along);
}

static inline Vector piece_colors(const RampPiece *piece, Floats position) {
    Floats along = position - piece->origin;
    Vector alpha = channel_at(piece, 3, along);
    return V(min_epi32)(channel_at(piece, 0, along), alpha) |
           V(slli_epi32)(V(min_epi32)(channel_at(piece, 1, along), alpha), 8) |
           V(slli_epi32)(V(min_epi32)(channel_at(piece, 2, along), alpha), 16) |
           V(slli_epi32)(alpha, 24);
}

// Neighbours mostly lie in one piece, so a vector starts from the piece of the one before. Where it
// spans several, it steps down to the lowest, and lays each higher one over the lanes that reach
// it.
static void colors(Pixel *restrict out, int count, const float *at, const RampPiece *pieces,
                   int piece_count) {
    const RampPiece *piece = piece_at(pieces, piece_count, at[0]);
    for (int i = 0; i < count; i += LANES) {
        Floats position = V(loadu_ps)(at + i);
        while (piece > pieces && lanes_less(position, all(piece[-1].end))) {
            piece--;
        }
        Vector pixels = piece_colors(piece, position);
        for (; lanes_less(position, all(piece->end)) != first_lanes(LANES); piece++) {
            pixels = (Vector)if_less(position, all(piece->end), (Floats)pixels,
                                     (Floats)piece_colors(piece + 1, position));
        }
        store(out + i, pixels);
    }
}

static void modulate(Pixel *pixels, int count, const Pixel *by) {
    for (int i = 0; i < count; i += LANES) {
        store(pixels + i, times(load(pixels + i), evens(load(by + i)), odds(load(by + i))));
    }
}
