// A TrueType or OpenType font; of a collection, the first. Any thread may use one.
#pragma once

#include "core/base/blob.h"

typedef struct Font Font;

bool font_is_known_format(const void *bytes, size_t size);
Font *font_open(Blob *file, Error *err); // Retains `file`.
Font *font_open_built_in(Error *err);
void font_close(Font *font);         // Accepts NULL.
uint64_t font_key(const Font *font); // A hash of its file.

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
