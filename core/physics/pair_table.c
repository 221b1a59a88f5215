#include "core/physics/pair_table.h"

void pair_table_clear(PairTable *table) {
    table->bodies.count = 0;
    table->members.count = 0;
    table->side_ends.count = 0;
}

bool pair_table_add(PairTable *table, uint32_t body) {
    return ARRAY_PUSH(&table->members, body);
}

static uint32_t team_start(const PairTable *table, uint32_t side) {
    return side ? table->side_ends.items[side - 1] : 0;
}

bool pair_table_end_side(PairTable *table) {
    uint32_t start = team_start(table, table->side_ends.count);
    if (table->members.count > start) {
        indices_sort(table->members.items + start, table->members.count - start);
    }
    return ARRAY_PUSH(&table->side_ends, table->members.count);
}

static bool resize_zeroed(Indices *indices, size_t count) {
    return array_splice(&indices->any, sizeof *indices->items, 0, indices->count, count);
}

// Leaves each slot's start at the end of its run of sides, to be filled backward.
static bool assign_slots(PairTable *table, uint32_t body_count) {
    if (!resize_zeroed(&table->slot_of_body, body_count)) {
        return false;
    }
    uint32_t *by_body = table->slot_of_body.items, end = 0;
    ARRAY_EACH(body, &table->members) {
        by_body[*body]++;
    }
    table->slot_starts.count = 0;
    for (uint32_t body = 0; body < body_count; body++) {
        if (by_body[body]) {
            end += by_body[body];
            by_body[body] = table->bodies.count;
            if (!ARRAY_PUSH(&table->bodies, body) || !ARRAY_PUSH(&table->slot_starts, end)) {
                return false;
            }
        }
    }
    return ARRAY_PUSH(&table->slot_starts, end);
}

bool pair_table_finish(PairTable *table, uint32_t body_count) {
    if (!table->members.count) {
        return true;
    }
    if (!assign_slots(table, body_count) || !resize_zeroed(&table->sides, table->members.count)) {
        return false;
    }
    for (uint32_t side = table->side_ends.count; side-- > 0;) {
        for (uint32_t i = team_start(table, side); i < table->side_ends.items[side]; i++) {
            uint32_t slot = table->slot_of_body.items[table->members.items[i]];
            table->members.items[i] = slot;
            table->sides.items[--table->slot_starts.items[slot]] = side;
        }
    }
    return true;
}

void pair_table_free(PairTable *table) {
    ARRAY_FREE(&table->bodies);
    ARRAY_FREE(&table->members);
    ARRAY_FREE(&table->side_ends);
    ARRAY_FREE(&table->sides);
    ARRAY_FREE(&table->slot_starts);
    ARRAY_FREE(&table->slot_of_body);
}

PairSide pair_table_side(const PairTable *table, uint32_t side) {
    uint32_t start = team_start(table, side), count = table->side_ends.items[side] - start;
    return (PairSide){count ? table->members.items + start : NULL, count};
}

static uint32_t side_count(const PairTable *table, uint32_t slot) {
    return table->slot_starts.items[slot + 1] - table->slot_starts.items[slot];
}

static bool is_in_side(const PairTable *table, uint32_t slot, uint32_t side) {
    const uint32_t *sides = table->sides.items + table->slot_starts.items[slot];
    for (uint32_t count = side_count(table, slot); count > 1; count -= count / 2) {
        sides += sides[count / 2] <= side ? count / 2 : 0;
    }
    return *sides == side;
}

uint32_t pair_table_meeting(const PairTable *table, uint32_t a, uint32_t b, uint32_t from) {
    // A hero may be listed with each of a thousand coins, so walk the shorter list.
    bool walks_a = side_count(table, a) <= side_count(table, b);
    uint32_t walker = walks_a ? a : b, other = walks_a ? b : a;
    const uint32_t *sides = table->sides.items + table->slot_starts.items[walker];
    uint32_t count = side_count(table, walker);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t side = sides[i];
        if (side >= from && is_in_side(table, other, side ^ 1)) {
            bool both_ways =
                i + 1 < count && sides[i + 1] == (side ^ 1) && is_in_side(table, other, side);
            return both_ways ? side + (a > b) : side ^ !walks_a;
        }
    }
    return NO_PAIR_SIDE;
}
