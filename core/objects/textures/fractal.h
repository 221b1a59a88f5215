// Julia, Mandelbrot and burning ship sets. docs/textures.md has the formulas.
#pragma once

#include "core/draw/staged.h"

// The order of its values.
enum {
    FRACTAL_LEFT,
    FRACTAL_SPAN_X,
    FRACTAL_TOP,
    FRACTAL_SPAN_Y,
    FRACTAL_C_RE,
    FRACTAL_C_IM,
    FRACTAL_RED,
    FRACTAL_GREEN,
    FRACTAL_BLUE,
    FRACTAL_MAX_ITERATIONS,
    FRACTAL_KIND,
    FRACTAL_PALETTE,
    FRACTAL_PALETTE_OFFSET,
    FRACTAL_INSIDE_COLOR,
    FRACTAL_SMOOTH,
    FRACTAL_CENTER_RE,
    FRACTAL_DIGITS_RE, // A centre that was given as a string: its `colors` are the text, and NULs.
    FRACTAL_CENTER_IM,
    FRACTAL_DIGITS_IM,
    FRACTAL_ZOOM,
    FRACTAL_SAMPLES,
    FRACTAL_PALETTE_PERIOD,
    FRACTAL_RESOLUTION,
    FRACTAL_TEXEL_ASPECT, // A texel's height over its width, in the object's own space.
};

enum { FRACTAL_RESOLUTION_TEXTURE, FRACTAL_RESOLUTION_OUTPUT };

extern const StagedTexture FRACTAL_TEXTURE;
