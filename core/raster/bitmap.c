#include "core/raster/bitmap.h"

#include <string.h>

// A style that appears once is seen in two strips if it straddles them.
enum { SIGHTINGS_NEEDED = 3 };

// Lays out a bitmap whose marks are all clear.
static Bitmap *bitmap_allocate(Bump *bump, int width, int height) {
    size_t blocks = (size_t)whole_blocks(width), pitch = (size_t)height + STRIP_ROWS;
    size_t marks = (blocks + 2) * pitch + STRIP_ROWS;
    size_t head = bump_rounded(sizeof(Bitmap) + 2 * marks * sizeof(uint16_t));
    Bitmap *bitmap = bump_take(bump, head + blocks * BLOCK * (size_t)height * sizeof(Pixel));
    if (bitmap) {
        uint16_t *ink = memset(bitmap + 1, 0, 2 * marks * sizeof(uint16_t));
        ink += pitch + STRIP_ROWS;
        *bitmap = (Bitmap){.pixels = (char *)bitmap + head,
                           .stride = blocks * BLOCK,
                           .marks = {ink, ink + marks, (ptrdiff_t)pitch}};
    }
    return bitmap;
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

const Bitmap *bitmap_make(Painter *painter, Bump *bump, const DrawStyle *style, IntRect part,
                          RowSet rows) {
    Bitmap *bitmap = bitmap_allocate(bump, part.width, part.height);
    if (!bitmap) {
        return NULL;
    }
    const Marks *marks = &bitmap->marks;
    Pixel *pixels = bitmap->pixels;
    for (int top = 0; top < part.height; top += STRIP_ROWS) {
        PaintJob job = {style, .to = pixels + top * bitmap->stride, .stride = bitmap->stride,
                        .op = OP_COPY};
        job.part =
            int_rect_intersect(part, (IntRect){part.x, part.y + top, part.width, STRIP_ROWS});
        job.rows = rows & row_range(0, job.part.height);
        paint_job(painter, &job);
        while (job.rows) {
            int y = top + row_take(&job.rows);
            const Pixel *row = pixels + y * bitmap->stride;
            painter->kernels->cover->mark(&(Marks){marks->ink + y, marks->solid + y, marks->pitch},
                                          row, part.width);
            if (painter->indexing) { // This overwrites only what has been read.
                indexing_apply(painter->indexing, (uint8_t *)pixels + y * bitmap->stride, row,
                               part.width);
            }
        }
    }
    if (painter->indexing) {
        bump->next = (char *)pixels + bump_rounded((size_t)part.height * bitmap->stride);
    }
    if (style->blend != BLEND_NORMAL) {
        memset(marks->solid, 0, whole_blocks(part.width) * marks->pitch * sizeof *marks->solid);
    }
    bitmap->op = painter_op(painter, style, is_all_solid(marks, part.width, part.height));
    painter_spend(painter, (int64_t)part.width * part.height);
    return bitmap;
}

static const Bitmap *keep_bitmap(BitmapCache *bitmaps, Painter *painter, const DrawStyle *style) {
    Bump bump = {bitmaps->bytes + bitmaps->used, bitmaps->bytes + BITMAP_BYTES};
    const Bitmap *bitmap =
        bitmaps->count < BITMAP_SLOTS / 2
            ? bitmap_make(painter, &bump, style, (IntRect){0, 0, style->width, style->height},
                          ~(RowSet)0)
            : NULL;
    if (painter->halted) {
        return NULL; // It may be unfinished.
    }
    bitmaps->used = (size_t)(bump.next - bitmaps->bytes);
    bitmaps->count += bitmap != NULL;
    bitmaps->full |= !bitmap;
    return bitmap;
}

const Bitmap *bitmap_cache_find(BitmapCache *bitmaps, Painter *painter, const DrawStyle *style) {
    if (!style_can_cache(style)) {
        return NULL;
    }
    uint64_t key = style->key + (painter->indexing ? painter->indexing->key : 0);
    // A slot that only counts sightings goes to whichever style comes next.
    size_t at = key % BITMAP_SLOTS;
    for (; bitmaps->slots[at].bitmap; at = (at + 1) % BITMAP_SLOTS) {
        if (bitmaps->slots[at].key == key) {
            return bitmaps->slots[at].bitmap;
        }
    }
    BitmapSlot *slot = &bitmaps->slots[at];
    if (slot->key != key) {
        *slot = (BitmapSlot){.key = key};
    }
    if (++slot->sightings >= SIGHTINGS_NEEDED) {
        slot->sightings = SIGHTINGS_NEEDED;
        slot->bitmap = keep_bitmap(bitmaps, painter, style);
    }
    return slot->bitmap;
}

void bitmap_cache_tidy(BitmapCache *bitmaps) {
    if (bitmaps->full) {
        memset(bitmaps->slots, 0, sizeof bitmaps->slots);
        bitmaps->used = 0;
        bitmaps->count = 0;
        bitmaps->full = false;
    }
}
