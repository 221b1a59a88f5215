// Image files in: PNG, JPEG, WebP and GIF, told apart by their content.
#pragma once

#include "core/base/halt.h"
#include "core/base/limits.h"
#include "core/draw/image.h"

typedef struct DecodeDesc {
    const Limits *limits;
    size_t bytes_spent; // Of the limit on decoded files, by those that came before.
    const Halt *halt;   // May be NULL.
    Color transparent;  // An opaque colour that becomes clear, or 0.
} DecodeDesc;

bool image_is_known_format(const void *bytes, size_t size);
// These return one reference to a sealed image. A size over a limit is refused before it is
// allocated.
Image *image_decode(const void *bytes, size_t size, const Limits *limits, Error *err);
Image *image_decode_with(const void *bytes, size_t size, const DecodeDesc *desc, Error *err);
