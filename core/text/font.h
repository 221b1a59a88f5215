// A TrueType or OpenType font. Any thread may use one.
#pragma once

#include "core/base/blob.h"

typedef struct Font Font;

bool font_is_known_format(const void *bytes, size_t size);
Font *font_open(Blob *file, Error *err); // Retains `file`.
Font *font_open_built_in(Error *err);
void font_close(Font *font);         // Accepts NULL.
uint64_t font_key(const Font *font); // A hash of its file.
