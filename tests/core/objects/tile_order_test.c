#include "core/objects/tilemap/order.h"

#include <criterion/criterion.h>

// Six cells around the origin, numbered by rows, and then a seventh far below them.
static PlacedList some_cells(void) {
    PlacedList cells = {0};
    cr_assert(ARRAY_PUSH(&cells, (Placed){-1000000, 3000000, 7}));
    for (int i = 5; i >= 0; i--) {
        cr_assert(ARRAY_PUSH(&cells, (Placed){i % 3 - 1, i / 3 - 1, (TileCell)i + 1}));
    }
    return cells;
}

static unsigned order_of(TileMap map) {
    PlacedList cells = some_cells();
    Error err;
    cr_assert(order_cells(&map, &cells, NULL, &err));
    unsigned digits = 0;
    ARRAY_EACH(placed, &cells) {
        digits = 10 * digits + placed->cell;
    }
    ARRAY_FREE(&cells);
    return digits;
}

Test(tile_order, follows_the_orientation) {
    cr_expect_eq(order_of((TileMap){.orientation = MAP_ORTHOGONAL}), 1234567);
    cr_expect_eq(order_of((TileMap){.orientation = MAP_ORTHOGONAL, .draws_left = true}), 3216547);
    cr_expect_eq(order_of((TileMap){.orientation = MAP_ORTHOGONAL, .draws_up = true}), 7456123);
    cr_expect_eq(order_of((TileMap){.orientation = MAP_ISOMETRIC}), 1425367);
    cr_expect_eq(order_of((TileMap){.orientation = MAP_STAGGERED, .stagger_x = true}), 2135467);
}

Test(tile_order, can_be_cancelled) {
    PlacedList cells = some_cells();
    Halt halt = {0};
    Error err;
    halt_cancel(&halt);
    cr_expect_not(order_cells(&(TileMap){.orientation = MAP_ISOMETRIC}, &cells, &halt, &err));
    cr_expect_eq(err.code, ERROR_CANCELLED);
    ARRAY_FREE(&cells);
}
