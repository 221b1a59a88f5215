// The walk that draws a scene's objects, with their masks, shadows and blurs.
#pragma once

#include "core/sim/view/viewer.h"

typedef struct Drawing {
    Walk walk;
    Canvas canvas;
    uint32_t drawn;
    // The objects that are being drawn as masks, the innermost first.
    const struct OpenMask *masks;
    int repeat_depth; // How many masks and shadows are being drawn.
    int64_t repeated; // How many objects have been drawn as part of one.
} Drawing;

// A Walk's `visit` and `compose`, for the walk of a Drawing.
bool drawing_visit(Walk *walk, Self self, const Paint *paint);
bool drawing_compose(Walk *walk, Self self, const Placing *placing);

// Fails if the list's layers are over the limit on an image's pixels.
bool drawing_check_layers(const Drawing *drawing);
