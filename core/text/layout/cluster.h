// A cluster is what a reader takes for one character: a letter with its accents, or a whole emoji.
#pragma once

#include "core/text/fonts/font.h"

// How many of the `count` code points, at least 1, make the first cluster.
uint32_t cluster_length(const uint32_t *codes, uint32_t count);
// Whether a character is meant to be seen by itself, unlike a space, a mark or a filler.
bool cluster_is_visible(uint32_t code);
// The index of the font that suits a cluster best; 0 if none has any of it.
uint32_t cluster_font(const uint32_t *codes, uint32_t length, const FontStack *fonts);
