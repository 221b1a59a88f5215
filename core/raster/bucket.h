// Draws a bucket (a strip's rows, by up to BUCKET_WIDTH columns) in two passes over its ops.
//
// The first goes from the front, keeping a bit for each pixel that is covered by an opaque one, and
// plans only what can still show. The second carries out the plan from the back. The pixels are
// exactly those that painting everything would give.
#pragma once

#include "core/raster/bitmap.h"

// What the second pass has to do for one op.
typedef struct PaintStep {
    const DrawStyle *style;
    IntRect box;             // Of the bitmap, or else of the style, from the bucket's top left.
    RowSet rows;             // Of the bucket.
    int gap_left, gap_right; // Columns of the bucket between which it is hidden, or 0.
    const Bitmap *bitmap;
    const Scatter *scatter;
} PaintStep;

enum { EARLY_BYTES = 2 << 20 };

// One thread's memory for drawing buckets. Zero it, and free `steps` at the end.
typedef struct RasterScratch {
    Painter painter;
    BitmapCache bitmaps;
    Cover cover;
    char early[EARLY_BYTES]; // For what the first pass samples to learn what it hides.
    // For a turned style that did not fit there.
    PixelRun late_runs[BUCKET_RUNS + BLOCK];
    Pixel late_pixels[BUCKET_PIXELS + BLOCK];
    Pixel spread[BUCKET_PIXELS]; // A turned style, on its way to a BlendOp that is not a Blend.
    ARRAY(PaintStep) steps;
} RasterScratch;

// Draws rows of the painter's bins, at their whole width. The rows lie in one strip.
bool bucket_draw_rows(RasterScratch *scratch, int top, int height, void *to, size_t stride);
