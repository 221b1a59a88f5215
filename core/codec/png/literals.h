// A deflate writer that knows no matches. It is for filtered rows that are faint noise throughout,
// as those of photographs and paintings are: they have no runs, and eight of their codes fit a
// word.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Writes a block that is not the last and ends on a byte boundary, and returns its end. `bytes` has
// slack, and `out` has room for runs_bound(size).
uint8_t *literals_deflate(const uint8_t *bytes, size_t size, uint8_t *out);
