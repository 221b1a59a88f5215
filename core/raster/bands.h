// Which rows of the canvas make up a band of the output.
#pragma once

#include "core/draw/list/ops.h"
#include "core/raster/raster.h"

static inline const Bins *band_bins(const DrawList *list, Band band) {
    return band.layer ? &list->layers.items[band.layer - 1].bins : &list->bins;
}

// The band's rows that show the canvas, from the top of the layout's `place`. Perhaps none.
static inline Band band_placed(const Layout *layout, Band band) {
    IntRect rows = {0, band.top, layout->width, band.height};
    rows = int_rect_intersect(rows, layout->place);
    return int_rect_is_empty(rows) ? (Band){0}
                                   : (Band){.top = rows.y - layout->place.y, .height = rows.height};
}

// The rows of the canvas that those are averaged from.
static inline Band band_on_canvas(const Layout *layout, Band placed) {
    int from = layout->canvas.height, to = layout->place.height;
    int top = placed.top * from / to, bottom = ((placed.top + placed.height) * from + to - 1) / to;
    return (Band){.top = top, .height = bottom - top};
}

// Takes from the top of `rows` those that lie in one strip.
static inline Band band_take_strip(Band *rows) {
    int room = STRIP_ROWS - rows->top % STRIP_ROWS;
    Band taken = {rows->top, rows->height < room ? rows->height : room, rows->layer};
    *rows = (Band){rows->top + taken.height, rows->height - taken.height, rows->layer};
    return taken;
}
