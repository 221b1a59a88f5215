// Puts a text into a draw list, as unhinted outlines and colour bitmaps.
#pragma once

#include "core/base/halt.h"
#include "core/draw/draw_list.h"
#include "core/text/layout/block.h"

typedef struct TextInk {
    Color fill, stroke;
    double detail;    // Canvas pixels per view pixel.
    Outline *scratch; // Overwritten.
    const Halt *halt; // May be NULL.
} TextInk;

// `paint` maps the text's box to the view. Characters that no font has, or whose glyph is blank,
// are noted in the list.
bool text_draw(TextCache *cache, const TextDesc *desc, const TextInk *ink, const Paint *paint,
               DrawList *list, Error *err);
