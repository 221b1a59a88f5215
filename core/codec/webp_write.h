// Writes WebP through libwebp. Any thread may call.
#pragma once

#include "core/base/blob.h"
#include "core/base/halt.h"
#include "core/draw/color.h"

typedef struct WebpDesc {
    const Color *pixels; // Row after row, without gaps.
    int width, height;
    int quality; // 1 to 100; 0 for lossless.
    bool best;   // Smaller and slower.
} WebpDesc;

// Whether the format can hold a picture of that size.
bool webp_check_size(int width, int height, Error *err);
// Appends a whole file to `out`.
bool webp_write(const WebpDesc *desc, const Halt *halt, Buffer *out, Error *err);
