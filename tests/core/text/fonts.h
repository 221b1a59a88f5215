// Fonts for the tests: the built-in one, some of Debian's, and variants made here.
#pragma once

#include "core/text/layout/block.h"

#define CJK_FONT "/usr/share/fonts/opentype/noto/NotoSansCJK-Regular.ttc"
#define EMOJI_FONT "/usr/share/fonts/truetype/noto/NotoColorEmoji.ttf"
#define WOFF_FONT "/usr/share/fonts/woff/dejavu/DejaVuSans.woff"
#define WOFF2_FONT "/usr/share/fonts/woff2/dejavu/DejaVuSans.woff2"
#define VARIABLE_FONT "/usr/share/fonts/truetype/inter-vf/Inter-roman.var.ttf"

// Set up and torn down around each test. The stack begins with the built-in font alone.
extern TextCache *cache;
extern FontStack stack;
void fonts_set_up(void);
void fonts_tear_down(void);

Blob *read_font(const char *path);
void add_fallback(Blob *file); // Takes the reference.
void add_family(Blob *file);

Blob *copy_of_built_in(void);
// The directory's record of a table: its tag, checksum, offset and length.
uint8_t *table_record(const Blob *font, const char *tag);
uint8_t *table_bytes(const Blob *font, const char *tag, size_t *size);
// The built-in font with colour tables, in which "A" is a red "I" under an "_" in the text's
// colour.
Blob *coloured_font(int colr_version);
// The built-in font with SVG pictures for all its glyphs.
Blob *svg_font(void);
// Takes away the outline of this character, which is in the built-in font.
void erase_outline(Blob *font, const char *character);

// Fills in the text, the fonts and, unless it is given, a size of 20.
TextDesc describe(const char *text, TextDesc desc);
// Valid until the test ends.
const TextBlock *set(const char *text, TextDesc desc);
// The id of the glyph that `character` has on its own.
uint32_t glyph_of(const char *character);
