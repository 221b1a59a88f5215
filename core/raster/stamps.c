// The stencils of a run are added up, a byte for each pixel, and its colour is laid through the
// sum.
#include "core/raster/painter.h"

#include <string.h>

enum { WORK_PER_STAMP = 8 };

typedef uint8_t Chunk __attribute__((vector_size(STENCIL_CHUNK)));

static inline void add_chunk(uint8_t *to, const uint8_t *from) {
    Chunk before, more;
    memcpy(&before, to, sizeof before);
    memcpy(&more, from, sizeof more);
    Chunk sum = before + more;
    sum |= (Chunk)(sum < more); // Saturates.
    memcpy(to, &sum, sizeof sum);
}

// `sum` is the top left of `part`, and has a chunk to spare on either side. Returns the work done.
static int add_stamp(uint8_t *sum, int pitch, IntRect part, const Stamp *stamp) {
    const Stencil *stencil = stamp->stencil;
    IntRect box = {stamp->x - part.x, stamp->y - part.y, stencil->box.width, stencil->box.height};
    IntRect shown = int_rect_intersect(box, (IntRect){0, 0, part.width, part.height});
    if (int_rect_is_empty(shown)) {
        return WORK_PER_STAMP;
    }
    int step = stencil->pitch, end = shown.x + shown.width - box.x;
    for (int x = (shown.x - box.x) & -STENCIL_CHUNK; x < end; x += STENCIL_CHUNK) {
        uint8_t *to = sum + shown.y * pitch + box.x + x;
        const uint8_t *from = stencil->coverage + (shown.y - box.y) * step + x;
        for (int rows = shown.height; rows > 0; rows--, to += pitch, from += step) {
            add_chunk(to, from);
        }
    }
    return WORK_PER_STAMP + shown.width * shown.height / 4;
}

void paint_stamps(Painter *painter, const PaintJob *job) {
    const DrawStyle *style = job->style;
    const BlendKernels *kernels = painter->kernels->blend;
    const Stamp *stamps = painter->list->stamps.items + style->first_stamp;
    int width = job->part.width, pitch = whole_blocks(width) * BLOCK + 2 * STENCIL_CHUNK;
    uint8_t *sum = (uint8_t *)painter->cells.areas + STENCIL_CHUNK;
    for (uint32_t i = 0; i < style->stamp_count; i++) {
        if (!painter_spend(painter, add_stamp(sum, pitch, job->part, &stamps[i]))) {
            break; // The cells still have to be cleared.
        }
    }
    if (job->op == (BlendOp)BLEND_NORMAL) {
        kernels->stencil(&(Blit){job->to, sum, job->stride, (size_t)pitch, width, job->rows},
                         style->tint);
    } else {
        for (RowSet rows = job->rows; rows;) {
            int row = row_take(&rows);
            kernels->fill(painter->row, width, COLOR_CLEAR);
            kernels->stencil(&(Blit){painter->row, sum + row * pitch, 0, 0, width, 1}, style->tint);
            job_put(painter, job, painter->row, row_range(row, 1));
        }
    }
    memset(painter->cells.areas, 0, (size_t)pitch * (size_t)job->part.height);
}
