// Reads our pictures back with the reference libraries, which must not even warn.
#pragma once

#include "core/base/blob.h"
#include "core/draw/color.h"

typedef struct Decoded {
    int width, height;
    int png_color_type;
    Color *colors; // For the caller to free().
} Decoded;

Decoded decoded_png(const Rope *file);
Decoded decoded_jpeg(const Rope *file);
