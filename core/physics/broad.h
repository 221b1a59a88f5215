// The broad phase: finds the boxes that overlap a region, at a cost that follows how many are near.
//
// Boxes of about the same width and height share a layer, which is a grid of cells a little larger
// than they are. The cells of all layers are hashed into one table, so empty space costs nothing.
#pragma once

#include "core/base/array.h"
#include "core/physics/box.h"
#include "core/physics/effort.h"

typedef ARRAY(uint32_t) Indices;

typedef struct BroadEntry {
    Box box;
    uint32_t id; // The caller's.
    uint32_t layer, next_in_layer;
    uint32_t next, previous; // In its bucket.
    uint64_t cell;           // The key of the cell that holds its top left corner.
} BroadEntry;

// Zero is empty. Storage is kept from one use to the next.
typedef struct Broad {
    ARRAY(BroadEntry) entries;
    ARRAY(struct BroadLayer) layers; // None while it is quicker to try every entry.
    Indices buckets;
    int shift; // From a cell's key to its bucket.
} Broad;

// The number and sizes of the searches to come, for which the cells are sized. Zero is none.
typedef struct Searches {
    int64_t count, exponent_sum[AXIS_COUNT];
} Searches;

void searches_expect(Searches *searches, const Box *like);

// Clear, reserve room, add, build; then search and move at will. False when memory runs out.
bool broad_clear(Broad *broad, size_t room);
// Returns the index of its entry. `box` is finite.
uint32_t broad_add(Broad *broad, const Box *box, uint32_t id);
bool broad_build(Broad *broad, const Searches *searches);
// For an entry whose box has moved and kept its size.
void broad_move(Broad *broad, uint32_t index, const Box *box);
// Replaces `found` by the entries that overlap `region`, in no order.
void broad_search(const Broad *broad, const Box *region, Indices *found, Effort *effort);
// A hint that these will be searched. Among many entries, a search mostly waits for memory.
void broad_prefetch_ahead(const Broad *broad, const Box *soon, const Box *later);
void broad_free(Broad *broad);

void indices_sort(uint32_t *items, size_t count);
