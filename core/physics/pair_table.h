// Which bodies are tested against which. A pairing is one entry of `colliders` or `overlaps`. It
// has two sides, each a list of bodies, and pairing p has the sides 2p and 2p + 1. Each body of its
// first side is tested against each of its second.
//
// The bodies that are in any side get slots, numbered in the order of the bodies.
#pragma once

#include "core/physics/broad.h"

#define NO_PAIR_SIDE UINT32_MAX

// Zero is empty. Storage is kept from one use to the next.
typedef struct PairTable {
    Indices bodies;             // By slot.
    Indices members, side_ends; // Each side's slots in order, and where each side ends.
    Indices sides, slot_starts; // Each slot's sides in order, and where each slot starts.
    Indices slot_of_body;
} PairTable;

typedef struct PairSide {
    const uint32_t *items;
    uint32_t count;
} PairSide;

// To build a table: clear it; for each side, add its bodies and end it; then finish. A body is
// added once to a side, unless the other side is empty. False when memory runs out.
void pair_table_clear(PairTable *table);
bool pair_table_add(PairTable *table, uint32_t body);
bool pair_table_end_side(PairTable *table);
bool pair_table_finish(PairTable *table, uint32_t body_count);
void pair_table_free(PairTable *table);

PairSide pair_table_side(const PairTable *table, uint32_t side);

static inline uint32_t pair_table_first_side(const PairTable *table, uint32_t slot) {
    return table->sides.items[table->slot_starts.items[slot]];
}

// The first side, from the even side `from` on, that has slot `a` while its opposite has slot `b`;
// or NO_PAIR_SIDE. If both sides of a pairing have both slots, the lower slot takes the first side.
uint32_t pair_table_meeting(const PairTable *table, uint32_t a, uint32_t b, uint32_t from);
