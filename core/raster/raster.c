#include "core/base/memory.h"
#include "core/raster/bands.h"
#include "core/raster/bucket.h"

#include <string.h>

struct Raster {
    RasterScratch scratch;
    void *allocation; // Which this lies in, aligned.
    // For reduced output: a strip of the canvas, and one row of channels summed down its columns.
    ARRAY(Pixel) strip;
    ARRAY(uint32_t) sums;
};

Raster *raster_create(void) {
    char *allocation = mem_zeroed(1, sizeof(Raster) + _Alignof(Raster));
    if (!allocation) {
        return NULL;
    }
    Raster *raster = (Raster *)(allocation + -(uintptr_t)allocation % _Alignof(Raster));
    raster->allocation = allocation;
    return raster;
}

void raster_destroy(Raster *raster) {
    if (raster) {
        ARRAY_FREE(&raster->scratch.steps);
        ARRAY_FREE(&raster->strip);
        ARRAY_FREE(&raster->sums);
        mem_free(raster->allocation);
    }
}

static void pad(Painter *painter, const RasterDesc *desc, IntRect area) {
    for (int y = 0; y < area.height; y++) {
        void *row = painter_advance(painter, desc->pixels, (size_t)(area.y + y) * desc->stride);
        for (int x = 0; x < area.width; x += BUCKET_WIDTH) {
            paint_background(painter, painter_advance(painter, row, (size_t)area.x + x), 0,
                             area.width - x < BUCKET_WIDTH ? area.width - x : BUCKET_WIDTH, 1);
        }
    }
}

static bool draw_direct(Raster *raster, Band rows, void *to, size_t stride) {
    for (Band rest = rows; rest.height;) {
        Band strip = band_take_strip(&rest);
        void *row =
            painter_advance(&raster->scratch.painter, to, (size_t)(strip.top - rows.top) * stride);
        if (!bucket_draw_rows(&raster->scratch, strip.top, strip.height, row, stride)) {
            return false;
        }
    }
    return true;
}

static bool draw_reduced(Raster *raster, Band placed, Pixel *to, size_t stride) {
    Painter *painter = &raster->scratch.painter;
    const ScaleKernels *scale = painter->kernels->scale;
    const Layout *layout = &painter->list->layout;
    Shrink across = {layout->canvas.width, layout->place.width};
    Shrink down = {layout->canvas.height, layout->place.height};
    size_t pitch = (size_t)whole_blocks(across.from) * BLOCK;
    if (!ARRAY_RESERVE(&raster->strip, pitch * STRIP_ROWS) ||
        !ARRAY_RESERVE(&raster->sums, pitch * 4)) {
        return error_no_memory(painter->err);
    }
    Band rest = band_on_canvas(layout, placed), drawn = {0};
    for (int i = 0; i < placed.height; i++) {
        memset(raster->sums.items, 0, pitch * 4 * sizeof *raster->sums.items);
        for (int at = (placed.top + i) * down.from, end = at + down.from; at < end;) {
            int row = at / down.to, next = (row + 1) * down.to < end ? (row + 1) * down.to : end;
            if (row >= drawn.top + drawn.height) {
                drawn = band_take_strip(&rest);
                if (!draw_direct(raster, drawn, raster->strip.items, pitch)) {
                    return false;
                }
            }
            scale->accumulate(raster->sums.items, across.from,
                              raster->strip.items + (size_t)(row - drawn.top) * pitch, next - at);
            at = next;
        }
        scale->average(to + (size_t)i * stride, raster->sums.items, across, down.from);
    }
    return true;
}

bool raster_draw(Raster *raster, const RasterDesc *desc, Error *err) {
    Painter *painter = &raster->scratch.painter;
    painter->kernels = kernels_for(cpu_level());
    painter->list = desc->list;
    painter->bins = band_bins(desc->list, desc->band);
    painter->background = desc->band.layer ? COLOR_CLEAR : desc->list->background;
    painter->desc = desc;
    painter->indexing = desc->indexing;
    painter->err = err;
    painter->credit = 0;
    painter->halted = false;
    if (desc->band.layer) {
        return draw_direct(raster, desc->band, desc->pixels, desc->stride);
    }

    const Layout *layout = &desc->list->layout;
    Band placed = band_placed(layout, desc->band);
    int above = placed.height ? layout->place.y + placed.top - desc->band.top : desc->band.height;
    int below = above + placed.height, left = layout->place.x, right = left + layout->place.width;
    pad(painter, desc, (IntRect){0, 0, layout->width, above});
    pad(painter, desc, (IntRect){0, above, left, placed.height});
    pad(painter, desc, (IntRect){right, above, layout->width - right, placed.height});
    pad(painter, desc, (IntRect){0, below, layout->width, desc->band.height - below});
    if (!placed.height) {
        return true;
    }
    void *to = painter_advance(painter, desc->pixels, (size_t)above * desc->stride + left);
    return layout_reduces(layout) ? draw_reduced(raster, placed, to, desc->stride)
                                  : draw_direct(raster, placed, to, desc->stride);
}
