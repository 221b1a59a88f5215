#include "core/raster/stamp.h"

#include <string.h>

// A look that appears once is seen in two strips if it straddles them.
enum { SIGHTINGS_NEEDED = 3 };

// Lays out a stamp whose marks are all clear.
static Stamp *stamp_allocate(Store *store, int width, int height) {
    size_t blocks = (size_t)whole_blocks(width), pitch = (size_t)height + STRIP_ROWS;
    size_t marks = (blocks + 2) * pitch + STRIP_ROWS;
    size_t head = store_rounded(sizeof(Stamp) + 2 * marks * sizeof(uint16_t));
    Stamp *stamp = store_take(store, head + blocks * BLOCK * (size_t)height * sizeof(Pixel));
    if (stamp) {
        uint16_t *ink = memset(stamp + 1, 0, 2 * marks * sizeof(uint16_t));
        ink += pitch + STRIP_ROWS;
        *stamp = (Stamp){.pixels = (char *)stamp + head,
                         .stride = blocks * BLOCK,
                         .marks = {ink, ink + marks, (ptrdiff_t)pitch}};
    }
    return stamp;
}

static bool is_all_solid(const Marks *marks, int width, int height) {
    for (int block = 0; block < whole_blocks(width); block++) {
        unsigned all = UINT16_MAX;
        for (int row = 0; row < height; row++) {
            all &= marks->solid[block * marks->pitch + row];
        }
        if (all != block_mask(block * BLOCK, 0, width)) {
            return false;
        }
    }
    return true;
}

const Stamp *stamp_make(Painter *painter, Store *store, const Look *look, IntRect part,
                        RowSet rows) {
    Stamp *stamp = stamp_allocate(store, part.width, part.height);
    if (!stamp) {
        return NULL;
    }
    const Marks *marks = &stamp->marks;
    Pixel *pixels = stamp->pixels;
    for (int top = 0; top < part.height; top += STRIP_ROWS) {
        Job job = {look, .to = pixels + top * stamp->stride, .stride = stamp->stride,
                   .op = OP_COPY};
        job.part =
            int_rect_intersect(part, (IntRect){part.x, part.y + top, part.width, STRIP_ROWS});
        job.rows = rows & row_range(0, job.part.height);
        paint_job(painter, &job);
        while (job.rows) {
            int y = top + row_take(&job.rows);
            const Pixel *row = pixels + y * stamp->stride;
            painter->kernels->cover->mark(&(Marks){marks->ink + y, marks->solid + y, marks->pitch},
                                          row, part.width);
            if (painter->indexing) { // This overwrites only what has been read.
                indexing_apply(painter->indexing, (uint8_t *)pixels + y * stamp->stride, row,
                               part.width);
            }
        }
    }
    if (painter->indexing) {
        store->next = (char *)pixels + store_rounded((size_t)part.height * stamp->stride);
    }
    if (look->blend != BLEND_NORMAL) {
        memset(marks->solid, 0, whole_blocks(part.width) * marks->pitch * sizeof *marks->solid);
    }
    stamp->op = painter_op(painter, look, is_all_solid(marks, part.width, part.height));
    painter_spend(painter, (int64_t)part.width * part.height);
    return stamp;
}

static const Stamp *keep_stamp(Stamps *stamps, Painter *painter, const Look *look) {
    Store store = {stamps->bytes + stamps->used, stamps->bytes + STAMP_BYTES};
    const Stamp *stamp = stamps->count < STAMP_SLOTS / 2
                             ? stamp_make(painter, &store, look,
                                          (IntRect){0, 0, look->width, look->height}, ~(RowSet)0)
                             : NULL;
    if (painter->halted) {
        return NULL; // It may be unfinished.
    }
    stamps->used = (size_t)(store.next - stamps->bytes);
    stamps->count += stamp != NULL;
    stamps->full |= !stamp;
    return stamp;
}

const Stamp *stamps_find(Stamps *stamps, Painter *painter, const Look *look) {
    if (!look_can_stamp(look)) {
        return NULL;
    }
    uint64_t key = look->key + (painter->indexing ? painter->indexing->key : 0);
    // A slot that only counts sightings goes to whichever look comes next.
    size_t at = key % STAMP_SLOTS;
    for (; stamps->slots[at].stamp; at = (at + 1) % STAMP_SLOTS) {
        if (stamps->slots[at].key == key) {
            return stamps->slots[at].stamp;
        }
    }
    StampSlot *slot = &stamps->slots[at];
    if (slot->key != key) {
        *slot = (StampSlot){.key = key};
    }
    if (++slot->sightings >= SIGHTINGS_NEEDED) {
        slot->sightings = SIGHTINGS_NEEDED;
        slot->stamp = keep_stamp(stamps, painter, look);
    }
    return slot->stamp;
}

void stamps_tidy(Stamps *stamps) {
    if (stamps->full) {
        memset(stamps->slots, 0, sizeof stamps->slots);
        stamps->used = 0;
        stamps->count = 0;
        stamps->full = false;
    }
}
