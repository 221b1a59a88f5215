// The order in which a map's orientation draws cells.
#pragma once

#include "core/base/array.h"
#include "core/base/halt.h"
#include "core/model/assets/tile_map.h"

typedef struct Placed {
    int column, row;
    TileCell cell;
} Placed;

typedef ARRAY(Placed) PlacedList;

bool order_is_by_rows(const TileMap *map); // Each from the left, and the top one first.
bool order_cells(const TileMap *map, PlacedList *cells, const Halt *halt, Error *err);
