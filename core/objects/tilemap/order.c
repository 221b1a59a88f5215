// A radix sort, which is linear, and can be halted among the millions of cells of a distant view.
#include "core/objects/tilemap/order.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, CELLS_PER_POLL = 1 << 16 };

bool order_is_by_rows(const TileMap *map) {
    if (map->orientation == MAP_ORTHOGONAL) {
        return !map->draws_up && !map->draws_left;
    }
    return map->orientation != MAP_ISOMETRIC && !map->stagger_x;
}

static uint64_t rank_of(const TileMap *map, const Placed *cell) {
    int64_t down = cell->row, across = cell->column;
    if (map->orientation == MAP_ORTHOGONAL) {
        down = map->draws_up ? ~down : down;
        across = map->draws_left ? ~across : across;
    } else if (map->orientation == MAP_ISOMETRIC) {
        down += across;
    } else if (map->stagger_x) {
        down = 2 * down + tile_map_is_shifted(map, cell->column);
    }
    return (uint64_t)(down - INT32_MIN) << 32 | (uint64_t)(across - INT32_MIN);
}

static bool poll(const Placed *cell, const PlacedList *cells, const Halt *halt, Error *err) {
    return (cell - cells->items) % CELLS_PER_POLL || halt_check(halt, err);
}

// Sorts by one digit of the rank, into `spare` and then back by swapping the two lists.
static bool sort_by_digit(const TileMap *map, int shift, PlacedList *cells, PlacedList *spare,
                          const Halt *halt, Error *err) {
    uint32_t starts[DIGITS + 1] = {0};
    ARRAY_EACH(cell, cells) {
        starts[(rank_of(map, cell) >> shift) % DIGITS + 1]++;
        if (!poll(cell, cells, halt, err)) {
            return false;
        }
    }
    for (int digit = 1; digit < DIGITS; digit++) {
        starts[digit] += starts[digit - 1];
    }
    ARRAY_EACH(cell, cells) {
        spare->items[starts[(rank_of(map, cell) >> shift) % DIGITS]++] = *cell;
        if (!poll(cell, cells, halt, err)) {
            return false;
        }
    }
    PlacedList sorted = *spare;
    sorted.count = cells->count;
    *spare = *cells;
    *cells = sorted;
    return true;
}

bool order_cells(const TileMap *map, PlacedList *cells, const Halt *halt, Error *err) {
    uint64_t differing = 0;
    ARRAY_EACH(cell, cells) {
        differing |= rank_of(map, cell) ^ rank_of(map, cells->items);
    }
    PlacedList spare = {0};
    bool ok = ARRAY_RESERVE(&spare, cells->count) || error_no_memory(err);
    for (int shift = 0; ok && shift < 64; shift += DIGIT_BITS) {
        ok = (differing >> shift) % DIGITS == 0 ||
             sort_by_digit(map, shift, cells, &spare, halt, err);
    }
    ARRAY_FREE(&spare);
    return ok;
}
