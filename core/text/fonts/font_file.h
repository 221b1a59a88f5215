// Font files: which kind one is, and whether it can be drawn from.
#pragma once

#include "core/base/blob.h"
#include "core/base/limits.h"

// Whether it begins as a font does: TrueType, OpenType, a collection, WOFF, WOFF2, or an Embedded
// OpenType font, which is refused by its name.
bool font_is_known_format(const void *bytes, size_t size);

// Returns a reference to the plain TrueType or OpenType form of `file`, which is `file` itself
// unless that is a WOFF or WOFF2. Fails before inflating one that would take `spent` decoded bytes
// over their limit.
Blob *font_file_unpack(Blob *file, const Limits *limits, size_t spent, Error *err);

// The rest is for core/text.

// Refuses a plain font file that both libraries would open, only to draw nothing from it.
bool font_file_check(const uint8_t *bytes, size_t size, Error *err);
