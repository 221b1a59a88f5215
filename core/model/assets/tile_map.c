#include "core/model/assets/tile_map.h"

#include <math.h>

const Tile *tile_details(TileRef tile) {
    const TileSet *set = tile.set;
    uint32_t at = 0;
    LOWER_BOUND(at, set->tile_count, i, set->tiles[i].id < tile.id)
    return at < set->tile_count && set->tiles[at].id == tile.id ? &set->tiles[at] : NULL;
}

bool tile_picture(TileRef tile, Frame *out) {
    const Sheet *sheet = tile.set->sheet;
    if (sheet && tile.id < sheet->frame_count) {
        *out = sheet_frame(sheet, tile.id);
        return true;
    }
    const Tile *details = tile_details(tile);
    if (!details || !details->quad.image) {
        return false;
    }
    Rect box = details->quad.box;
    *out = (Frame){.size = {box.width, box.height}, .quad = details->quad};
    return true;
}

TileRef tile_shown(TileRef tile, double ms) {
    const Tile *details = tile_details(tile);
    if (details && details->step_count) {
        uint32_t last = details->step_count - 1, at = 0;
        double into = fmod(ms, details->steps[last].end);
        LOWER_BOUND(at, last, i, details->steps[i].end <= into)
        tile.id = details->steps[at].tile;
    }
    return tile;
}

TileRef tile_map_find(const TileMap *map, TileCell cell) {
    uint32_t id = cell & CELL_ID, after = 0;
    LOWER_BOUND(after, map->range_count, i, map->ranges[i].first <= id)
    if (!after) {
        return (TileRef){0};
    }
    TileRef tile = {map->ranges[after - 1].set, id - map->ranges[after - 1].first};
    if (tile.set->sheet && tile.id < tile.set->sheet->frame_count) {
        return tile;
    }
    const Tile *details = tile_details(tile);
    return details && details->quad.image ? tile : (TileRef){0};
}

uint32_t tile_grid_seek(const TileGrid *grid, int column, int row) {
    const TileChunk *chunks = grid->chunks;
    uint32_t at = 0;
    LOWER_BOUND(at, grid->count, i,
                chunks[i].row + grid->height <= row ||
                    (chunks[i].row <= row && chunks[i].column + grid->width <= column))
    return at;
}

TileCell tile_grid_at(const TileGrid *grid, int column, int row) {
    uint32_t at = tile_grid_seek(grid, column, row);
    if (at == grid->count || grid->chunks[at].row > row || grid->chunks[at].column > column) {
        return 0;
    }
    const TileChunk *chunk = &grid->chunks[at];
    return chunk->cells[(size_t)(row - chunk->row) * grid->width + (column - chunk->column)];
}

size_t map_object_names(const MapObject *object, const char *names[OBJECT_NAMES_MAX]) {
    // In Tiled an object without a class has that of its tile.
    const Tile *tile = object->tile.set && !*object->class_name ? tile_details(object->tile) : NULL;
    const char *all[OBJECT_NAMES_MAX] = {object->class_name, object->type, object->name,
                                         tile ? tile->class_name : ""};
    size_t count = 0;
    for (size_t i = 0; i < OBJECT_NAMES_MAX; i++) {
        if (*all[i]) {
            names[count++] = all[i];
        }
    }
    return count;
}
