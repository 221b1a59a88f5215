// Which bodies are paired with which. A pairing has two sides, and each body of the first meets
// each of the second; pairing p has the sides 2p and 2p + 1.
//
// The bodies that are in any side get slots, numbered in the order of the bodies.
#pragma once

#include "core/physics/broad.h"

#define NO_PAIR_SIDE UINT32_MAX

// Zero is empty. Storage is kept from one use to the next.
typedef struct PairTable {
    Indices bodies;             // By slot.
    Indices members, side_ends; // Slots, side by side, and in order within each.
    Indices sides, slot_starts; // Sides, slot by slot, and in order within each.
    Indices slot_of_body;
} PairTable;

typedef struct PairSide {
    const uint32_t *items;
    uint32_t count;
} PairSide;

// Clear; add each side's bodies, once each unless it meets nobody, and end it; finish. False when
// memory runs out.
void pair_table_clear(PairTable *table);
bool pair_table_add(PairTable *table, uint32_t body);
bool pair_table_end_side(PairTable *table);
bool pair_table_finish(PairTable *table, uint32_t body_count);
void pair_table_free(PairTable *table);

PairSide pair_table_side(const PairTable *table, uint32_t side);

static inline uint32_t pair_table_first_side(const PairTable *table, uint32_t slot) {
    return table->sides.items[table->slot_starts.items[slot]];
}

// The side in which slot `a` first meets slot `b`, from the even side `from` on; or NO_PAIR_SIDE.
// Where both are in both sides of a pairing, the earlier one is in the first.
uint32_t pair_table_meeting(const PairTable *table, uint32_t a, uint32_t b, uint32_t from);
