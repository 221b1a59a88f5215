#include "core/raster/kernels/ramp.h"

#include <math.h>

// As the vector instructions have them: if either is NaN, the result is `b`.
static inline float least(float a, float b) {
    return a < b ? a : b;
}

static inline float greatest(float a, float b) {
    return a > b ? a : b;
}

static inline float turns_of(float u, float v) {
    float across = fabsf(u), down = fabsf(v);
    float ratio = least(across, down) / greatest(greatest(across, down), LEAST_RADIUS);
    float turns = ARCTANGENT[0];
    for (size_t i = 1; i < COUNT_OF(ARCTANGENT); i++) {
        turns = turns * (ratio * ratio) + ARCTANGENT[i];
    }
    turns *= ratio;
    turns = across < down ? 0.25F - turns : turns;
    turns = u < 0 ? 0.5F - turns : turns;
    return v < 0 ? 1 - turns : turns;
}

static void positions(float *out, int count, const Ramp *ramp, const RampRow *row) {
    for (int i = 0; i < count; i++) {
        float x = (float)(row->left + i);
        float u = row->u_per_x * x + row->u, v = row->v_per_x * x + row->v;
        float position = ramp->shape == GRADIENT_LINEAR   ? u
                         : ramp->shape == GRADIENT_RADIAL ? sqrtf(u * u + v * v)
                                                          : turns_of(u, v);
        position = greatest(least(position, RAMP_FARTHEST), -RAMP_FARTHEST);
        if (ramp->repeats) {
            position = position * ramp->scale + ramp->shift;
            position -= floorf(position);
        }
        out[i] = position;
    }
}

static inline int channel_at(const RampPiece *piece, int channel, float position) {
    return (int)(piece->base[channel] + piece->slope[channel] * (position - piece->origin));
}

static void colors(Pixel *out, int count, const float *at, const RampPiece *pieces,
                   int piece_count) {
    for (int i = 0; i < count; i++) {
        const RampPiece *piece = piece_at(pieces, piece_count, at[i]);
        int alpha = channel_at(piece, 3, at[i]);
        out[i] = (Pixel)alpha << 24;
        for (int k = 0; k < 3; k++) { // Rounding must not lift a channel above its alpha.
            out[i] |= (Pixel)maths_min_int(channel_at(piece, k, at[i]), alpha) << (8 * k);
        }
    }
}

static void modulate(Pixel *pixels, int count, const Pixel *by) {
    for (int i = 0; i < count; i++) {
        pixels[i] = color_multiply(pixels[i], by[i]);
    }
}

const RampKernels RAMP_SCALAR = {positions, colors, modulate};
