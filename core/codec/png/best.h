// `compression=best`: a PNG through libpng, a row at a time from the top. One thread at a time may
// use a writer, and after a failure only to destroy it. Only running out of memory makes it fail.
#pragma once

#include "core/codec/png/write.h"

typedef struct PngBest PngBest;

PngBest *png_best_create(const PngHeader *header); // Or NULL.
void png_best_destroy(PngBest *writer);            // Accepts NULL.
// `row` is as in PngRows, and `has_repeats` what png_has_repeats says of the rows around it.
bool png_best_add_row(PngBest *writer, const void *row, bool has_repeats);
// After the last row: hands the file to the empty rope `out`.
bool png_best_finish(PngBest *writer, Rope *out);
