// A font whose characters are parts of images, as in AngelCode's BMFont. Lengths are its pixels.
#pragma once

#include "core/draw/draw_list.h"
#include "core/text/fonts/font.h"

typedef struct BitmapChar {
    uint32_t code;
    uint32_t order; // In its file. Of two with one code, the later comes first, and counts.
    int advance;
    Quad quad; // Its box is from the pen's place on the baseline. A blank has no image.
} BitmapChar;

typedef struct KerningPair {
    uint32_t first, second; // Code points.
    int amount;
} KerningPair;

typedef struct BitmapFont {
    uint64_t key; // A hash of all but its images.
    int size, line_height, base;
    const BitmapChar *chars; // In the order of their codes.
    uint32_t char_count;
    const KerningPair *pairs; // In the order of `first`, then `second`.
    uint32_t pair_count;
} BitmapFont;

// Borrows `bitmap`, which must outlive the font.
Font *font_open_bitmap(const BitmapFont *bitmap, Error *err);

enum { GLYPH_QUADS_MAX = 3 }; // A font without an ellipsis has one of three full stops.

// What to draw for a glyph other than 0. Returns how many quads there are.
int bitmap_font_quads(const BitmapFont *bitmap, uint32_t id, Quad quads[GLYPH_QUADS_MAX]);
