// A patch or a pattern on its way to becoming a look. Private to this folder.
#pragma once

#include "core/draw/commands.h"

// How a texture lies along one axis of a paint's own space.
typedef struct Lay {
    double from, to; // The edges of what is drawn.
    double zero;     // Where the texels begin.
    double texels;   // This many, negative if flipped, take up `length`.
    double length;
    int period;
} Lay;

// What is asked for, but for where it goes.
typedef struct Request {
    const Paint *paint;
    const Image *image; // The patch's, or a level of it.
    GeneratedId generated;
    IntRect source;
    uint64_t content;
    Pixel tint;
    bool nearest;
    uint8_t finish;
} Request;

static inline bool is_upright(const Affine *m) {
    return (m->b == 0 && m->c == 0) || (m->a == 0 && m->d == 0);
}

// Settles how the request is sampled, and what becomes of its edges. `m` is from the space of `u`
// and `v`, which lie along the texture's x and y, to the canvas. False if there is nothing to draw.
bool request_filter(DrawList *list, Request *request, const Affine *m, Lay *u, Lay *v);
