// Which cells of a tilemap bodies collide with.
#include "core/base/hash.h"
#include "core/base/maths.h"
#include "core/objects/tilemap/tilemap.h"

// An infinite map gets a table of all its cells only if that is about the size of its chunks.
enum { TABLE_SLACK = 1 << 16 };

// Shapes are looked for within so many cells of a body.
enum { OVERHANG_CELLS_MAX = 32 };

// What `solid` or `oneWay` asks of the tiles of one layer.
typedef struct Test {
    const Pick *pick; // NULL if no tile of the layer can pass.
    size_t count;     // Of tile numbers.
} Test;

typedef struct LayerTests {
    Test solid, one_way;
} LayerTests;

static Test test_for(const Level *level, const MapLayer *layer, Atom atom) {
    if (!atom || layer->type != LAYER_TILES) {
        return (Test){0};
    }
    size_t size = 0;
    const Pick *pick = atoms_bytes(level->atoms, atom, &size);
    // A layer that is named outright collides even if `layers` leaves it out of the picture.
    bool applies = pick->by == PICK_LAYER ? layer_is_named(layer, (const char *)pick->rest)
                                          : level_has_layer(level, layer);
    return (Test){applies ? pick : NULL, (size - sizeof *pick) / sizeof *pick->rest};
}

static bool tests_for(const Level *level, const MapLayer *layer, LayerTests *tests) {
    tests->solid = test_for(level, layer, level->own->solid);
    tests->one_way = test_for(level, layer, level->own->one_way);
    return tests->solid.pick || tests->one_way.pick;
}

static bool is_listed(const Test *test, uint32_t number) {
    const uint32_t *numbers = test->pick->rest;
    uint32_t at = 0;
    LOWER_BOUND(at, (uint32_t)test->count, i, numbers[i] < number)
    return at < test->count && numbers[at] == number;
}

static bool has_property(const TileMap *map, TileCell cell, const char *name) {
    TileRef tile = tile_map_find(map, cell);
    const Tile *details = tile.set ? tile_details(tile) : NULL;
    const Value *value = details ? value_get(&details->properties, name) : NULL;
    return value && (value->type == VALUE_STRING ? strcmp(value->string, "true") == 0
                                                 : value->type == VALUE_BOOL && value->flag);
}

static bool passes(const Level *level, const Test *test, TileCell cell) {
    if (!test->pick || !(cell & CELL_ID)) {
        return false;
    }
    if (test->pick->by == PICK_PROPERTY) {
        return has_property(level->map, cell, (const char *)test->pick->rest);
    }
    return test->pick->by == PICK_LAYER || is_listed(test, (cell & CELL_ID) - level->is_inline);
}

// `oneWay` wins for one tile, so that it can make exceptions in a solid layer.
static Solidity judge(const Level *level, const LayerTests *tests, TileCell cell) {
    if (passes(level, &tests->one_way, cell)) {
        return TILE_ONE_WAY;
    }
    return passes(level, &tests->solid, cell) ? TILE_SOLID : TILE_FREE;
}

static const Tile *shaped_tile(const Level *level, TileCell cell, TileRef *tile) {
    *tile = level->own->shapes ? tile_map_find(level->map, cell) : (TileRef){0};
    const Tile *details = tile->set ? tile_details(*tile) : NULL;
    return details && details->shape_count ? details : NULL;
}

// What a tile adds to its cell.
static uint8_t content_of(const Level *level, const LayerTests *tests, TileCell cell) {
    Solidity solidity = judge(level, tests, cell);
    bool is_shaped = solidity != TILE_FREE && shaped_tile(level, cell, &(TileRef){0});
    return (uint8_t)(is_shaped ? solidity << SHAPES_SHIFT : solidity);
}

// Of two things in one cell, the one that stops more wins.
static Solidity firmer(Solidity a, Solidity b) {
    return a == TILE_SOLID || b == TILE_FREE ? a : b;
}

static uint8_t merged(uint8_t a, uint8_t b) {
    return (uint8_t)(firmer(a & SOLIDITY_MASK, b & SOLIDITY_MASK) |
                     firmer(a >> SHAPES_SHIFT, b >> SHAPES_SHIFT) << SHAPES_SHIFT);
}

static size_t area_of(IntRect cells) {
    return (size_t)cells.width * (size_t)cells.height;
}

// The place of a cell in a table of `extent`, or SIZE_MAX.
static size_t index_in(IntRect extent, int column, int row) {
    size_t x = (size_t)((int64_t)column - extent.x), y = (size_t)((int64_t)row - extent.y);
    return x < (size_t)extent.width && y < (size_t)extent.height ? y * extent.width + x : SIZE_MAX;
}

static void fill_layer(const Level *level, const TileGrid *grid, const LayerTests *tests,
                       uint8_t *table) {
    TileCell last = 0;
    uint8_t content = TILE_FREE;
    for (const TileChunk *chunk = grid->chunks; chunk != grid->chunks + grid->count; chunk++) {
        const TileCell *cell = chunk->cells;
        for (int y = 0; y < grid->height; y++) {
            for (int x = 0; x < grid->width; x++, cell++) {
                if (*cell != last) {
                    last = *cell;
                    content = content_of(level, tests, last);
                }
                size_t at = index_in(level->map->extent, chunk->column + x, chunk->row + y);
                if (content && at != SIZE_MAX) {
                    table[at] = merged(table[at], content);
                }
            }
        }
    }
}

static void fill_table(const void *user, uint8_t *table) {
    const Level *level = user;
    const TileMap *map = level->map;
    if (level->collision) {
        memcpy(table, level->collision, area_of(map->extent));
    } else {
        memset(table, TILE_FREE, area_of(map->extent));
    }
    for (uint32_t i = 0; i < map->layer_count; i++) {
        LayerTests tests;
        if (map->layers[i].grid.count && tests_for(level, &map->layers[i], &tests)) {
            fill_layer(level, &map->layers[i].grid, &tests, table);
        }
    }
}

// Every cell of the map's extent as it was before any edit, or NULL.
static const uint8_t *unedited_table(Self self, const Level *level) {
    const Tilemap *own = level->own;
    if (!own->solid && !own->one_way) {
        return level->collision;
    }
    const TileMap *map = level->map;
    size_t stored = 0;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const TileGrid *grid = &map->layers[i].grid;
        stored += (size_t)grid->count * (size_t)grid->width * (size_t)grid->height;
    }
    if (area_of(map->extent) > stored * sizeof(TileCell) + TABLE_SLACK) {
        return NULL;
    }
    const Atom inputs[] = {own->map, own->layers, own->solid, own->one_way};
    uint64_t key = own->shapes;
    for (size_t i = 0; i < COUNT_OF(inputs); i++) {
        key = hash_mix(key, atoms_hash(level->atoms, inputs[i]));
    }
    return assets_memo(self.scene->world->document->assets, key, area_of(map->extent), fill_table,
                       level);
}

static uint8_t content_at(Self self, int column, int row) {
    Level level;
    if (!level_open(self, &level)) {
        return TILE_FREE;
    }
    const TileMap *map = level.map;
    size_t at = index_in(map->extent, column, row);
    bool edited = edits_touch(level.edits, column, row);
    if (!edited) {
        const uint8_t *table = at == SIZE_MAX ? NULL : unedited_table(self, &level);
        if (table || at == SIZE_MAX) {
            return table ? table[at] : TILE_FREE;
        }
    }
    const Edit *edit = edited ? edits_find(level.edits, column, row, EDIT_COLLISION) : NULL;
    if (edit) {
        return edit->value <= TILE_ONE_WAY ? (uint8_t)edit->value : TILE_FREE;
    }
    uint8_t content = level.collision && at != SIZE_MAX ? level.collision[at] : TILE_FREE;
    for (uint32_t i = 0; i < map->layer_count; i++) {
        LayerTests tests;
        if (tests_for(&level, &map->layers[i], &tests)) {
            TileCell cell = level_cell(&level, i, column, row);
            content = merged(content, content_of(&level, &tests, cell));
        }
    }
    return content;
}

static void visit_shapes(Self self, int column, int row, ShapeVisitor *visit, void *user) {
    Level level;
    if (!level_open(self, &level)) {
        return;
    }
    const TileMap *map = level.map;
    Point anchor = tile_map_anchor(map, column, row);
    for (uint32_t i = 0; i < map->layer_count; i++) {
        LayerTests tests;
        TileCell cell =
            tests_for(&level, &map->layers[i], &tests) ? level_cell(&level, i, column, row) : 0;
        Solidity solidity = judge(&level, &tests, cell);
        TileRef tile;
        Frame frame;
        const Tile *details = solidity == TILE_FREE ? NULL : shaped_tile(&level, cell, &tile);
        if (details && tile_picture(tile, &frame)) {
            Affine place = tile_transform_in_cell(map, tile.set, frame.size, cell);
            place.e += anchor.x;
            place.f += anchor.y;
            for (uint32_t k = 0; k < details->shape_count; k++) {
                visit(user, &details->shapes[k], &place, solidity);
            }
        }
    }
}

// The most that any tile's shapes can reach out of its cell.
static double overhang_of(const TileMap *map) {
    Rect reach = map->reach;
    double share = 0;
    for (uint32_t i = 0; i < map->range_count; i++) {
        share = maths_max(share, map->ranges[i].set->shapes_overhang);
    }
    double across = maths_max(-reach.x, reach.x + reach.width - map->tile_width);
    double down = maths_max(-reach.y - map->tile_height, reach.y + reach.height);
    double all =
        maths_max(maths_max(across, down), 0) + share * maths_max(reach.width, reach.height);
    return maths_min(all,
                     (double)OVERHANG_CELLS_MAX * maths_min_int(map->tile_width, map->tile_height));
}

static IntRect edited_extent(const Level *level) {
    const Tilemap *own = level->own;
    IntRect cells = level->map->extent;
    if (own->edited_left == own->edited_right) {
        return cells;
    }
    int left = (int)maths_clamp(own->edited_left, -CELL_FARTHEST, cells.x);
    int top = (int)maths_clamp(own->edited_top, -CELL_FARTHEST, cells.y);
    int right = (int)maths_clamp(own->edited_right, cells.x + cells.width, CELL_FARTHEST);
    int bottom = (int)maths_clamp(own->edited_bottom, cells.y + cells.height, CELL_FARTHEST);
    return (IntRect){left, top, right - left, bottom - top};
}

// There is one grid for all the layers that may collide, so it moves only if they all do.
static Point common_offset(const Level *level) {
    const MapLayer *first = NULL;
    for (uint32_t i = 0; i < level->map->layer_count; i++) {
        const MapLayer *layer = &level->map->layers[i];
        if (tests_for(level, layer, &(LayerTests){0})) {
            first = first ? first : layer;
            if (layer->offset.x != first->offset.x || layer->offset.y != first->offset.y ||
                (layer->offset.x == 0 && layer->offset.y == 0)) {
                return (Point){0};
            }
        }
    }
    return first ? first->offset : (Point){0};
}

bool tilemap_solids(Self self, Solids *out) {
    Level level;
    if (!level_open(self, &level) || level.map->orientation != MAP_ORTHOGONAL ||
        !(level.collision || level.own->solid || level.own->one_way || level.edits->count)) {
        return false;
    }
    *out = (Solids){
        .cell = {level.map->tile_width, level.map->tile_height},
        .corner = common_offset(&level),
        .extent = edited_extent(&level),
        .dense = level.edits->count ? NULL : unedited_table(self, &level),
        .at = content_at,
        .shapes = level.own->shapes ? visit_shapes : NULL,
        .overhang = level.own->shapes ? overhang_of(level.map) : 0,
    };
    return true;
}

Solidity tilemap_solidity_at(Self self, Point at) {
    Level level;
    int column = 0, row = 0;
    if (!level_open(self, &level) || level.map->orientation != MAP_ORTHOGONAL) {
        return TILE_FREE;
    }
    Point corner = common_offset(&level);
    if (!tile_map_cell_at(level.map, (Point){at.x - corner.x, at.y - corner.y}, &column, &row)) {
        return TILE_FREE;
    }
    uint8_t content = content_at(self, column, row);
    return firmer(content & SOLIDITY_MASK, content >> SHAPES_SHIFT);
}
