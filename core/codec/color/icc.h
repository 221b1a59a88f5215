// Converts an image to sRGB by the ICC profile that its file holds.
#pragma once

#include "core/base/halt.h"
#include "core/draw/image.h"

enum { ICC_BYTES_MAX = 8 << 20 }; // A larger profile counts as broken. A printer's has 1 to 3 MB.

// What the four bytes of each pixel hold.
typedef enum Samples {
    SAMPLES_RGBA,
    SAMPLES_GREY, // RGBA in which the first three are equal.
    SAMPLES_CMYK, // 255 is no ink. They become opaque Colors.
} Samples;

// False if the image is not converted. That is a failure if `err` is then set. Otherwise the
// profile is broken or is for other samples, and the image is as it was.
bool icc_convert(const void *profile, size_t size, Samples samples, Image *image, const Halt *halt,
                 Error *err);
