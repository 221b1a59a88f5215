// A deflate writer for unfiltered RGB rows, whose matches are whole pixels. Where a picture is
// pasted together from images it finds what ISA-L does, with a third of the places to try.
#pragma once

#include "core/base/scratch.h"
#include "core/codec/png/write.h"

// `bytes` is the rows as the file has them, with slack. Writes a block that is not the last and
// ends on a byte boundary, within runs_bound, and returns its end; or NULL when memory runs out.
uint8_t *repeats_deflate(const PngRows *rows, const uint8_t *bytes, Scratch *scratch, uint8_t *out);
