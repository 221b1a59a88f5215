// Turns a stretch of a paragraph into glyphs, with HarfBuzz.
#pragma once

#include "core/text/layout/block.h"
#include "core/text/layout/paragraph.h"

// Characters that share a font, a script and a direction.
typedef struct TextRun {
    uint32_t from, to;
    uint8_t level;
} TextRun;

// Set `desc` and leave the rest zero.
typedef struct Shaper {
    const TextDesc *desc;
    hb_buffer_t *buffer;
    ARRAY(TextRun) runs;
    const Font *font;    // The last that was used,
    hb_font_t *instance; // and a reference to its instance for the text.
} Shaper;

// These return false when memory runs out.

// Sets the `advance` of each character, as it is when the paragraph is one line.
bool shaper_measure(Shaper *shaper, Paragraph *paragraph);
// Appends the glyphs of one line to `block`, from left to right.
bool shaper_place(Shaper *shaper, const Paragraph *paragraph, uint32_t from, uint32_t to,
                  TextBlock *block, double *width);
void shaper_free(Shaper *shaper);
