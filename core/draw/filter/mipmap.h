// Filtered copies of an image's frames, for showing them at less than half their size.
//
// A level is made from one frame alone, so nothing bleeds in from its sheet, and straight from the
// image or its preview (deferred.h), so its pixels do not depend on which other levels exist. Each
// axis is reduced by itself. There are four levels to each halving, and each has a texel and a half
// for a pixel: one bilinear sample is enough, and the step from one level to the next does not
// show.
#pragma once

#include "core/draw/image.h"

// What a level does to one axis of a frame.
typedef struct Reduction {
    int count, period; // The frame's texels, and the distance at which they repeat or 0.
    int size;          // What the period becomes, or else the count.
    float width;       // Of the box that each new texel averages, in the frame's texels.
} Reduction;

// For a pixel that is `step` texels long. `is_aligned` says that the texels begin at a pixel's
// edge.
Reduction reduction_for(int count, int period, double step, bool is_aligned);

// New texels before the frame's own, for what spreads into the gap between a pattern's copies.
static inline int reduction_lead(Reduction reduction) {
    return reduction.period > reduction.count;
}

typedef struct LevelDesc {
    int x, y; // Of the frame in its image.
    Reduction u, v;
} LevelDesc;

// The `key` that the level has.
uint64_t mipmap_key(const Image *image, const LevelDesc *desc);
// One reference to the level, or NULL when memory runs out. The image remembers its levels, up to
// six times its own size. Thread-safe.
Image *mipmap_level(const Image *image, const LevelDesc *desc);
void mipmap_free(Image *image); // For image_release.
