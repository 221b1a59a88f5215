// Image files in: PNG, JPEG, WebP, AVIF, GIF and BMP, told apart by their content. They come out
// upright and in sRGB.
#pragma once

#include "core/base/blob.h"
#include "core/base/halt.h"
#include "core/base/limits.h"
#include "core/draw/image.h"

typedef struct DecodeDesc {
    const Limits *limits;
    size_t bytes_spent; // Of the limit on decoded files, by those that came before.
    const Halt *halt;   // May be NULL.
    Color transparent;  // An opaque colour that becomes clear, or 0.
} DecodeDesc;

// Whether it is read, or is of a kind that a refusal can name.
bool image_is_known_format(const void *bytes, size_t size);
// Returns one reference to a sealed image. A size over a limit is refused before it is allocated.
Image *image_decode(const void *bytes, size_t size, const Limits *limits, Error *err);

Image *image_decode_with(const void *bytes, size_t size, const DecodeDesc *desc, Error *err);

// The same in two steps, so that many files can be held against the limits before any is inflated.
// The first reads only the header, and returns one reference to an image of the right size, which
// is only to be drawn. A large JPEG is checked and decoded at a fraction of its size, and the rest
// is deferred (core/draw/filter/deferred.h): the image then retains `file`.
Image *image_open_begin(const Blob *file, const DecodeDesc *desc, Error *err);
bool image_open_finish(Blob *file, const DecodeDesc *desc, Image *image, Error *err);
