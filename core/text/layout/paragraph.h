// What must be known of each character of a paragraph before it is shaped: its font, script and
// direction, and where a line may end.
#pragma once

#include "core/text/fonts/font.h"

#include <hb.h>

typedef struct Character {
    hb_script_t script;
    uint32_t font;       // An index into the stack.
    uint8_t level;       // Unicode's embedding level: odd is right to left.
    bool begins_cluster; // A cluster is what a reader takes for one character; it is never split.
    bool begins_word;    // A line may begin here.
    double advance;      // In pixels; filled in by whoever measures.
} Character;

// Zero is empty, and the storage serves one paragraph after another.
typedef struct Paragraph {
    ARRAY(uint32_t) codes;
    ARRAY(Character) characters; // One for each code point.
    uint8_t level;               // Of the whole, as its first letter has it.
} Paragraph;

// Reads UTF-8 from `*at` to the next line end, and moves past that; at the end of the text, to
// `size` + 1. False when memory runs out.
bool paragraph_read(Paragraph *paragraph, const char *text, size_t size, size_t *at,
                    const FontStack *fonts);
// Overwrites one character with an ellipsis.
void paragraph_put_ellipsis(Paragraph *paragraph, uint32_t index, const FontStack *fonts);
void paragraph_free(Paragraph *paragraph);

static inline bool paragraph_is_space(const Paragraph *paragraph, uint32_t index) {
    return paragraph->codes.items[index] == ' ' || paragraph->codes.items[index] == 0x3000;
}
