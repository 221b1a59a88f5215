// How the pixels that a file stores are turned to stand upright.
#pragma once

#include "core/draw/image.h"

// Transposed first, then flipped. Zero is upright already.
typedef struct ExifOrientation {
    bool transpose, flip_x, flip_y;
} ExifOrientation;

// `tiff` is EXIF data, from its byte-order mark on. What cannot be read is upright.
ExifOrientation orientation_from_exif(const uint8_t *tiff, size_t size);
// Puts row `y`, as it is stored, where it belongs in the upright `image`.
void orientation_place_row(ExifOrientation orientation, Image *image, int y, const Color *row);
