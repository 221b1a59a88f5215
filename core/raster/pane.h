// Draws a piece of the canvas, in two passes over its commands.
//
// The first goes from the front, keeping a bit for each pixel that is covered by an opaque one, and
// plans only what can still show. The second carries out the plan from the back. The pixels are
// exactly those that painting everything would give.
#pragma once

#include "core/raster/stamp.h"

// What the second pass has to do for one command.
typedef struct Step {
    const Look *look;
    IntRect box; // Of the stamp, or else of the look, from the pane's top left.
    RowSet rows; // Of the pane.
    const Stamp *stamp;
    const Scatter *scatter;
} Step;

enum { EARLY_BYTES = 2 << 20 };

// Zero it, and free `steps` at the end.
typedef struct Easel {
    Painter painter;
    Stamps stamps;
    Cover cover;
    char early[EARLY_BYTES]; // For what the first pass samples to learn what it hides.
    // For a turned look that did not fit there.
    Run late_runs[PANE_RUNS + BLOCK];
    Pixel late_pixels[PANE_PIXELS + BLOCK];
    Pixel spread[PANE_PIXELS]; // A turned look, on its way to any Op but the normal blend.
    ARRAY(Step) steps;
} Easel;

// Draws the canvas's rows from `top`, which lie in one strip, at its whole width.
bool pane_draw_rows(Easel *easel, int top, int height, void *to, size_t stride);
