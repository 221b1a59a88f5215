// A bitmap is a style that is already painted, with marks of where it has ink and where it is
// opaque. Whatever scaling, flipping and tinting a style asks for, its bitmap is only blended, and
// tells exactly what it hides. Bitmaps of small styles that keep coming back are kept.
#pragma once

#include "core/raster/painter.h"

// Memory that is handed out in order, and taken back all at once.
typedef struct Bump {
    char *next, *end;
} Bump;

static inline size_t bump_rounded(size_t bytes) {
    return (bytes + 63) & ~(size_t)63;
}

// NULL if there is no room.
static inline void *bump_take(Bump *bump, size_t bytes) {
    if (bump_rounded(bytes) > (size_t)(bump->end - bump->next)) {
        return NULL;
    }
    char *taken = bump->next;
    bump->next += bump_rounded(bytes);
    return taken;
}

typedef struct Bitmap {
    void *pixels; // As the band has them: Pixels, or indices.
    size_t stride;
    Marks marks; // From its top left, with clear marks all round.
    BlendOp op;
} Bitmap;

// Paints `part` of a style that is not turned. Rows not in `rows`, which repeats every STRIP_ROWS,
// are left out. NULL if `bump` has no room.
const Bitmap *bitmap_make(Painter *painter, Bump *bump, const DrawStyle *style, IntRect part,
                          RowSet rows);

// For a bitmap that lies at `box` in a bucket, and shows at `part`.
static inline Occluder bitmap_occluder(const Bitmap *bitmap, IntRect box, IntRect part) {
    int first = part.x / BLOCK, shift = box.x & (BLOCK - 1);
    ptrdiff_t at = (first - (box.x - shift) / BLOCK) * bitmap->marks.pitch - box.y;
    return (Occluder){{bitmap->marks.ink + at, bitmap->marks.solid + at, bitmap->marks.pitch},
                      first,
                      whole_blocks(part.x + part.width) - first,
                      shift};
}

enum { BITMAP_SLOTS = 4096, BITMAP_BYTES = 2 << 20 };

typedef struct BitmapSlot {
    uint64_t key;
    const Bitmap *bitmap;
    int sightings;
} BitmapSlot;

// One thread's bitmaps, by their styles' keys. Zero is empty.
typedef struct BitmapCache {
    _Alignas(64) char bytes[BITMAP_BYTES];
    BitmapSlot slots[BITMAP_SLOTS];
    size_t used, count;
    bool full;
} BitmapCache;

// A generated texture is at hand only as far as one band needs it, and a bitmap's clear rows are
// never blended.
static inline bool style_can_cache(const DrawStyle *style) {
    return (style->kind == STYLE_UPRIGHT || style->kind == STYLE_OUTLINE ||
            style->kind == STYLE_GRADIENT || style->kind == STYLE_CLIPPED ||
            style->kind == STYLE_GROUP || style->kind == STYLE_ROUNDED) &&
           !style->generated && !style_acts_where_clear(style) && style_is_small(style);
}

// The bitmap of the whole of `style`, or NULL if it is not worth one, or not yet.
const Bitmap *bitmap_cache_find(BitmapCache *bitmaps, Painter *painter, const DrawStyle *style);
// Starts afresh if there was no room for one. No bitmap may be in use.
void bitmap_cache_tidy(BitmapCache *bitmaps);
