// The fill and the stroke of the types that are drawn as an outline.
#pragma once

#include "core/draw/rounded.h"
#include "core/model/ink.h"
#include "core/sim/world/scene.h"

// Begins the own struct of each such type.
typedef struct Shaped {
    double fill, stroke; // As KIND_INK has them.
    double line_width;
    uint32_t cap, join;
} Shaped;

extern const char *const LINE_CAPS[], *const LINE_JOINS[];

// clang-format off
#define SHAPED_PROPERTIES                                                                  \
    {FIELD(Shaped, fill, "fillColor", KIND_INK), .initial = COLOR_WHITE},                  \
    {FIELD(Shaped, stroke, "strokeColor", KIND_INK), .initial = NO_VALUE},                 \
    {FIELD(Shaped, line_width, "lineWidth", KIND_NUMBER), .initial = 1, .max = INFINITY},  \
    {FIELD(Shaped, cap, "lineCap", KIND_CHOICE), .choices = LINE_CAPS},                    \
    {FIELD(Shaped, join, "lineJoin", KIND_CHOICE), .choices = LINE_JOINS}
// clang-format on

// The canvas's `shape`, emptied, and cut as finely as this paint needs.
Outline *canvas_begin_outline(Canvas *canvas, const Paint *paint);
// The same for curves that have ends or corners. A stroke is square to the last chord there, which
// must be shorter for a wide one to end true.
Outline *shape_begin_curves(Self self, Canvas *canvas, const Paint *paint);
// Fills and strokes `shape` as the object says, if that needs no outline.
bool shape_paint_rounded(Self self, Canvas *canvas, const Paint *paint, RoundedBox shape);
// Fills and strokes the canvas's `shape`. Returns true, for a type's `draw` to return.
bool shape_paint(Self self, Canvas *canvas, const Paint *paint, bool is_filled);
