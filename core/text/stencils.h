// Small glyphs are drawn from stencils, each made for one of a few places within a pixel. A stencil
// is a pure function of its key, so a picture is the same whatever was remembered.
#pragma once

#include "core/draw/stencil.h"
#include "core/text/fonts/glyph.h"

// A pen is rounded to this fraction of a pixel, along both axes.
enum { STENCIL_PHASE_BITS = 2, STENCIL_PHASES = 1 << STENCIL_PHASE_BITS };

// What the stencils of one text have in common.
typedef struct Strike {
    Affine to_pixels; // From a glyph's ems.
    GlyphStyle style;
    uint64_t key;
} Strike;

// The translation of `to_pixels` and the detail of `style` are not used. False if such glyphs are
// too large to be worth stencils.
bool strike_begin(Strike *strike, const Affine *to_pixels, GlyphStyle style);

// One glyph of a font that has no colours.
typedef struct StencilDesc {
    const Font *font;
    uint32_t id;
    uint8_t phase_x, phase_y; // Below STENCIL_PHASES.
    bool is_edge;             // Its stroke, not its fill.
} StencilDesc;

// Sets `*out` to a stencil that `list` keeps, or to NULL if the glyph must be drawn from its
// outline.
bool strike_find(const Strike *strike, const StencilDesc *desc, TextCache *cache, DrawList *list,
                 const Stencil **out, Error *err);
