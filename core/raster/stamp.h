// A stamp is a look that is already painted, with marks of where it has ink and where it is opaque.
// Whatever scaling, flipping and tinting a look asks for, its stamp is only blended, and tells
// exactly what it hides. Stamps of small looks that keep coming back are kept.
#pragma once

#include "core/raster/painter.h"

// Memory that is handed out in order, and taken back all at once.
typedef struct Store {
    char *next, *end;
} Store;

static inline size_t store_rounded(size_t bytes) {
    return (bytes + 63) & ~(size_t)63;
}

// NULL if there is no room.
static inline void *store_take(Store *store, size_t bytes) {
    if (store_rounded(bytes) > (size_t)(store->end - store->next)) {
        return NULL;
    }
    char *taken = store->next;
    store->next += store_rounded(bytes);
    return taken;
}

typedef struct Stamp {
    void *pixels; // As the band has them: Pixels, or indices.
    size_t stride;
    Marks marks; // From its top left, with clear marks all round.
    Op op;
} Stamp;

// Paints `part` of a look that is not turned. Rows not in `rows`, which repeats every STRIP_ROWS,
// are left out. NULL if `store` has no room.
const Stamp *stamp_make(Painter *painter, Store *store, const Look *look, IntRect part,
                        RowSet rows);

// For a stamp that lies at `box` in a pane, and shows at `part`.
static inline Imprint stamp_imprint(const Stamp *stamp, IntRect box, IntRect part) {
    int first = part.x / BLOCK, shift = box.x & (BLOCK - 1);
    ptrdiff_t at = (first - (box.x - shift) / BLOCK) * stamp->marks.pitch - box.y;
    return (Imprint){{stamp->marks.ink + at, stamp->marks.solid + at, stamp->marks.pitch},
                     first,
                     whole_blocks(part.x + part.width) - first,
                     shift};
}

enum { STAMP_SLOTS = 4096, STAMP_BYTES = 2 << 20 };

typedef struct StampSlot {
    uint64_t key;
    const Stamp *stamp;
    int sightings;
} StampSlot;

// Zero is empty.
typedef struct Stamps {
    _Alignas(64) char bytes[STAMP_BYTES];
    StampSlot slots[STAMP_SLOTS];
    size_t used, count;
    bool full;
} Stamps;

// A generated texture is at hand only as far as one band needs it.
static inline bool look_can_stamp(const Look *look) {
    return (look->kind == LOOK_UPRIGHT || look->kind == LOOK_OUTLINE || look->kind == LOOK_GROUP) &&
           !look->generated && look_is_small(look);
}

// The stamp of the whole of `look`, or NULL if it is not worth one, or not yet.
const Stamp *stamps_find(Stamps *stamps, Painter *painter, const Look *look);
// Starts afresh if there was no room for one. No stamp may be in use.
void stamps_tidy(Stamps *stamps);
