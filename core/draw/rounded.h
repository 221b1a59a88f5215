// Circles, ellipses and boxes with round corners, which are drawn much faster than their outlines.
#pragma once

#include "core/draw/draw_list.h"

typedef struct RoundedBox {
    Rect box;           // In the paint's own space.
    double radius;      // Cut to half the shorter side.
    double line_width;  // Of the stroke, which is centred on the edge.
    Color fill, stroke; // Either may be clear.
    bool is_ellipse;    // Whether it is the ellipse in the box, which has no use for `radius`.
} RoundedBox;

// Fills the box, and then strokes it. Returns false, having drawn nothing, for one that has to be
// drawn as an outline: if it is squashed or vast, or a bend is sharp on the canvas.
bool draw_rounded(DrawList *list, const Paint *paint, const RoundedBox *shape);
