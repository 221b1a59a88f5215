// One frame of a movie, by rows. It shares the pieces of the rope that it came in.
#pragma once

#include "core/base/blob.h"
#include "core/draw/color.h"
#include "core/draw/geometry.h"

// Zero is no frame.
typedef struct Still {
    Rope bytes;
    ARRAY(const Color *) rows;
    int width;
} Still;

// Replaces what `still` held. False when memory runs out.
bool still_assign(Still *still, const Rope *rgba, int width);
void still_free(Still *still);

// The smallest rectangle around the pixels that differ; of zero size if none does. If `a` is NULL,
// all of `b` does.
IntRect still_difference(const Still *a, const Still *b);

int64_t still_count_differences(const Still *a, const Still *b);

typedef ARRAY(Color) Patch; // The pixels of an area, row after row.

// Laying changes over the last frame is exact only if they are opaque, and pays only if they are
// sparse: many holes in a picture compress worse than the picture.
bool still_is_better_laid_over(const Still *still, const Still *previous, IntRect area);
// Replaces `patch` with `area`. What equals `under`, which may be NULL, becomes clear. False when
// memory runs out.
bool still_cut_out(const Still *still, const Still *under, IntRect area, Patch *patch);

// An animation needs a pixel to hang a frame's delay on, even when nothing has changed.
IntRect area_or_one_pixel(IntRect area);
