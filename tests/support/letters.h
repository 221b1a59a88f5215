// Documents with files, whose pictures are written as letters: one letter a pixel, a dot for a
// clear one and a slash between rows. "ab/c." is two by two.
#pragma once

#include "api/files/files.h"
#include "core/sim/view/view.h"

// In `text`, single quotes stand for double ones. A path that ends in ".png" has letters instead.
typedef struct Sample {
    const char *path, *text;
} Sample;

// The first is the document, and the others are its parts.
#define SAMPLES(...) ((const Sample[]){__VA_ARGS__, {0}})

Blob *letters_png(const char *letters);
Blob *sample_blob(Sample sample);

// NULL if it is refused, with the first error in `err`. `limits` may be NULL.
World *samples_try(const Sample *samples, const Limits *limits, Error *err);
World *samples_world(const Sample *samples); // It must be accepted.
// It must be refused with that code, and a message that holds `mention`. Returns the error.
Error expect_refused(const Sample *samples, ErrorCode code, const char *mention);

// The picture, valid until the next call. Pixels that are no letter show as question marks.
const char *world_letters(World *world, const ViewDesc *view);
Color world_color_at(World *world, int x, int y);
void expect_letters(const Sample *samples, const char *letters); // At tick 0.
