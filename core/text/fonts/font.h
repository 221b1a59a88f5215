// A TrueType or OpenType font (of a collection, the first), or a bitmap font. Any thread may use
// one.
#pragma once

#include "core/text/fonts/font_file.h"

typedef struct Font Font;

enum { WEIGHT_NORMAL = 400, WEIGHT_BOLD = 700 };

// What a text asks of its fonts. It has no padding, so it can be hashed.
typedef struct FontStyle {
    uint32_t weight; // As CSS has it, from 1 to 1000.
    uint32_t is_italic;
} FontStyle;

// Asks for nothing: fonts are taken in their order, and a variable one is regular.
#define FONT_UNSTYLED ((FontStyle){0})

Font *font_open(Blob *file, Error *err); // Retains `file`, which font_file_unpack has returned.
Font *font_open_built_in(Error *err);
void font_close(Font *font);            // Accepts NULL.
uint64_t font_key(const Font *font);    // A hash of its file.
double font_own_size(const Font *font); // In pixels, for a bitmap font; else 0.

enum { FONT_FAMILY_MAX = 16 };

// Borrowed fonts in the order in which they are tried. There is at least one.
typedef struct FontStack {
    const Font *family[FONT_FAMILY_MAX + 1]; // A text's own and perhaps the built-in bold,
    uint32_t family_count;
    Font *const *fallbacks; // then those that every text has.
    uint32_t fallback_count;
    FontStyle style;
} FontStack;

// Puts the faces nearest to `style` first. Call it once, when the stack has its fonts.
void font_stack_set_style(FontStack *stack, FontStyle style);

static inline uint32_t font_stack_count(const FontStack *stack) {
    return stack->family_count + stack->fallback_count;
}

static inline const Font *font_stack_at(const FontStack *stack, uint32_t index) {
    return index < stack->family_count ? stack->family[index]
                                       : stack->fallbacks[index - stack->family_count];
}
