// A text, broken into lines and shaped into glyphs. Lengths are pixels from the box's top left.
#pragma once

#include "core/draw/geometry.h"
#include "core/draw/missing.h"
#include "core/text/cache.h"
#include "core/text/fonts/font.h"

typedef enum TextAlign { ALIGN_LEFT, ALIGN_CENTER, ALIGN_RIGHT, ALIGN_START, ALIGN_END } TextAlign;

typedef struct TextDesc {
    const char *text; // UTF-8.
    size_t size;
    uint64_t hash; // hash_bytes of the text, which its owner is likely to have at hand.
    FontStack fonts;
    double font_size;
    double wrap_width, max_width;    // 0 for none.
    double min_font_size, max_lines; // Likewise.
    double letter_spacing, line_spacing, stroke_thickness;
    Point padding;
    TextAlign align;
} TextDesc;

typedef struct PlacedGlyph {
    uint32_t id, font; // The font is an index into the stack.
    uint32_t code;     // The first character that it stands for.
    Point pen;         // From the start of its line's baseline.
} PlacedGlyph;

typedef struct TextLine {
    uint32_t first, end; // Its glyphs, from left to right.
    Point start;         // Of its baseline.
    double width;
    bool is_right_to_left; // Its paragraph is.
} TextLine;

// Never changes once it is returned.
typedef struct TextBlock {
    Cached cached;
    Size size;
    double font_size; // Below the one asked for, if the text has shrunk to fit.
    ARRAY(TextLine) lines;
    ARRAY(PlacedGlyph) glyphs;
    Missing missing;
} TextBlock;

// Returns a reference for cached_release, or NULL when memory runs out.
TextBlock *text_block_get(TextCache *cache, const TextDesc *desc);
