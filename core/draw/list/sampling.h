// Chooses the filter and the edges of a quad or a pattern. Private to this folder.
#pragma once

#include "core/draw/list/ops.h"

// How a texture lies along one axis of a paint's own space.
typedef struct AxisMap {
    double from, to; // The edges of what is drawn.
    double zero;     // Where the texels begin.
    double texels;   // This many, negative if flipped, take up `length`.
    double length;
    int period;
} AxisMap;

// The texels to draw and how to read them, apart from where they go.
typedef struct Sampling {
    const Paint *paint;
    const Image *image; // The quad's, or a level of it.
    GeneratedId generated;
    IntRect source;
    uint64_t content;
    Pixel tint;
    bool nearest;
    uint8_t finish;
} Sampling;

static inline bool is_upright(const Affine *m) {
    return (m->b == 0 && m->c == 0) || (m->a == 0 && m->d == 0);
}

// Sets `nearest` and `finish`, and swaps a shrunk image for a level of its mipmap, changing `u`
// and `v` to suit. `m` is from the space of `u`
// and `v`, which lie along the texture's x and y, to the canvas. False if there is nothing to draw.
bool sampling_choose(DrawList *list, Sampling *sampling, const Affine *m, AxisMap *u, AxisMap *v);
