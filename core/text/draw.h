// Puts a text into a draw list, as unhinted outlines, their stencils, and bitmaps.
#pragma once

#include "core/base/halt.h"
#include "core/draw/ink.h"
#include "core/text/layout/block.h"

typedef struct TextInk {
    Ink fill, stroke; // Their boxes are not used: a gradient lies over the text's.
    double detail;    // Canvas pixels per view pixel.
    Outline *scratch; // Overwritten.
    const Halt *halt; // May be NULL.
    Ink background;
    double corner_radius;
} TextInk;

// `paint` maps the text's box to the view. Characters that no font has, or whose glyph is blank,
// are noted in the list.
bool text_draw(TextCache *cache, const TextDesc *desc, const TextInk *ink, const Paint *paint,
               DrawList *list, Error *err);
