// A frame as video encoders take it: BT.709 Y'CbCr of limited range, in 4:2:0 planes.
#pragma once

#include "core/codec/movie/still.h"

typedef struct Planes {
    int width, height; // Even: an odd side repeats its last row or column.
    bool has_alpha;    // A fourth plane. Without it, what is not opaque shows black behind it.
    uint8_t *bytes;    // The planes one after another. The owner allocates them.
    size_t size;
} Planes;

// The planes for frames of that size, without their `bytes`.
Planes planes_describe(int width, int height, bool has_alpha);
// Converts the pixels of `still` that differ from `previous`, which the planes hold; or all, if
// that is NULL.
void planes_update(Planes *planes, const Still *still, const Still *previous);
