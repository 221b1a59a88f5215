// Unicode text.
#pragma once

#include "core/base/buffer.h"

// Reads the code point at `*at` and moves past it. For malformed bytes, moves past one and
// returns -1.
int32_t utf8_next(const char *text, size_t size, size_t *at);
// How many bytes from the start are well formed.
size_t utf8_valid_size(const char *text, size_t size);
void utf8_add(Buffer *out, uint32_t code_point);

// Appends a text file as UTF-8 without a byte-order mark. UTF-16 is told from its mark, or from a
// zero byte in its first character. Anything else is passed on unchecked.
bool utf8_from_file(const void *bytes, size_t size, Buffer *out, Error *err);
