// The inside of a Font, for this folder only. HarfBuzz shapes with it, and FreeType reads its
// glyphs. Both work in the font's own whole units, so neither rounds differently on another CPU.
#pragma once

#include "core/text/fonts/bitmap_font.h"
#include "core/text/fonts/freetype.h"

#include <hb-ot.h>
#include <pthread.h>

// FreeType's half, which only the holder of `lock` may use.
typedef struct GlyphReader {
    pthread_mutex_t lock;
    FreeType freetype;
    FT_Face face;
    FontStyle style; // The instance that a variable face is set to, if any.
} GlyphReader;

struct Font {
    Blob *file; // NULL for the built-in one.
    uint64_t key;
    hb_font_t *shaper;         // Of the regular instance.
    const BitmapFont *bitmap;  // In place of `file`, `reader`, `ascent` and `descent`; or NULL.
    Font *bold;                // The built-in font owns its bold.
    double lightest, heaviest; // Of its weights.
    bool has_upright, has_italic, is_variable;
    double units;           // In an em.
    double ascent, descent; // In ems, both positive.
    bool is_emoji;          // It has coloured emoji, and no letters.
    bool has_colors;        // Some glyphs are colour bitmaps, or have layers.
    bool has_layers;        // Some glyphs are several coloured outlines.
    bool has_svg;           // Some glyphs have SVG pictures, which are not drawn.
    GlyphReader *reader;
};

// Fills in the weights and italics of a font that is being opened.
void font_describe_styles(Font *font);
// Lower is nearer, by CSS's rules for matching a face.
double font_distance(const Font *font, FontStyle style);
// A reference to the instance that is nearest to `style`; NULL when memory runs out.
hb_font_t *font_shaper(const Font *font, FontStyle style);
// Sets the reader, whose lock is held, to that instance.
FT_Error font_select_instance(const Font *font, FontStyle style);
// What the font lacks of a style is imitated, as in a browser.
bool font_imitates_bold(const Font *font, FontStyle style);
double font_slant(const Font *font, FontStyle style); // To the right, for each unit of height.

bool font_has_svg_for(const Font *font, uint32_t glyph_id);
// What to do about a font whose glyphs are SVG pictures, to end an error's message.
#define SVG_ADVICE "use a form of the font with outlines, or with colours as CBDT, sbix or COLRv0"

static inline bool font_has(const Font *font, uint32_t code_point) {
    hb_codepoint_t glyph = 0;
    return hb_font_get_nominal_glyph(font->shaper, code_point, &glyph);
}

// Glyph 0 stands for a character that the font lacks. We draw our own box for it, this many ems
// wide, because in some fonts it is blank.
#define MISSING_GLYPH_ADVANCE 0.625
