// One glyph, ready to draw. Lengths are in ems from the pen's place on the baseline; y points down.
#pragma once

#include "core/draw/image.h"
#include "core/draw/path/outline.h"
#include "core/text/cache.h"
#include "core/text/fonts/font.h"

typedef struct GlyphLayer {
    Outline outline;
    bool has_color; // Else it takes the text's.
    Color color;
} GlyphLayer;

// Never changes once it is returned. An ordinary glyph is one layer without a colour.
typedef struct Glyph {
    Cached cached;
    ARRAY(GlyphLayer) layers; // From back to front.
    Outline edge;             // The area of the stroke around them.
    Image *image;             // In place of layers, for a colour bitmap,
    Rect box;                 // with the place where it goes.
    bool has_ink;
} Glyph;

typedef struct GlyphStyle {
    double detail; // Canvas pixels in an em.
    double stroke; // Its thickness, or 0.
    FontStyle font;
} GlyphStyle;

// Returns a reference for cached_release. Fails if the font's data for this glyph are damaged. Of
// a bitmap font, only glyph 0 may be asked for.
Glyph *glyph_get(TextCache *cache, const Font *font, uint32_t id, GlyphStyle style, Error *err);
