// One instance of a TrueType or OpenType font; of a collection, the first. Any thread may use one.
#pragma once

#include "core/text/fonts/font_file.h"

typedef struct Font Font;

// Picks among the instances of a variable font. Any other font has only one.
typedef struct FontStyle {
    double weight; // As CSS has it, from 1 to 1000.
    bool is_italic;
} FontStyle;

#define FONT_REGULAR ((FontStyle){.weight = 400})

// The regular instance. Retains `file`, which font_file_unpack has returned.
Font *font_open(Blob *file, Error *err);
Font *font_open_built_in(Error *err);
// The instance nearest to `style`. It shares the file of `font`, and may outlive it.
Font *font_open_instance(const Font *font, FontStyle style, Error *err);
void font_close(Font *font);         // Accepts NULL.
uint64_t font_key(const Font *font); // A hash of its file and its instance.

enum { FONT_FAMILY_MAX = 16 };

// Borrowed fonts in the order in which they are tried. There is at least one.
typedef struct FontStack {
    const Font *family[FONT_FAMILY_MAX]; // A text's own,
    uint32_t family_count;
    Font *const *fallbacks; // then those that every text has.
    uint32_t fallback_count;
} FontStack;

static inline uint32_t font_stack_count(const FontStack *stack) {
    return stack->family_count + stack->fallback_count;
}

static inline const Font *font_stack_at(const FontStack *stack, uint32_t index) {
    return index < stack->family_count ? stack->family[index]
                                       : stack->fallbacks[index - stack->family_count];
}
