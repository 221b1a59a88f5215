// Writes JPEG in bands that depend on no other: restart markers part them. Any thread may call.
#pragma once

#include "core/base/blob.h"
#include "core/draw/color.h"

enum { JPEG_DEFAULT_QUALITY = 85 };

typedef struct JpegBand {
    int width, height;   // Of the whole picture.
    int quality;         // 1 to 100.
    int top;             // A multiple of `rows`.
    int rows;            // Of every band but the last: a multiple of 16, and under a megapixel.
    const Pixel *pixels; // The band's, without gaps. What is not opaque shows black behind it.
} JpegBand;

// A file is its bands from the top. Returns one reference, or NULL when memory runs out.
Blob *jpeg_band(const JpegBand *band);
