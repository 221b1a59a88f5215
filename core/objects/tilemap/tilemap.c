#include "core/objects/tilemap/tilemap.h"

#include "core/base/maths.h"
#include "core/base/text/suggest.h"
#include "core/objects/types.h"

static double count_edits(Self self) {
    return self.object->items.count;
}

static const Property PROPERTIES[] = {
    {FIELD(Tilemap, map, "map", KIND_TILE_MAP), .flags = PROPERTY_REQUIRED | PROPERTY_FIXED},
    {FIELD(Tilemap, texture, "texture", KIND_TEXTURE), .flags = PROPERTY_FIXED},
    {FIELD(Tilemap, layers, "layers", KIND_LAYER_NAMES), .flags = PROPERTY_FIXED},
    {FIELD(Tilemap, spawn, "spawn", KIND_TILE_SPAWN), .flags = PROPERTY_FIXED},
    {FIELD(Tilemap, solid, "solid", KIND_TILE_PICK), .flags = PROPERTY_FIXED},
    {FIELD(Tilemap, one_way, "oneWay", KIND_TILE_PICK), .flags = PROPERTY_FIXED},
    {FIELD(Tilemap, parallax, "parallax", KIND_BOOL), .initial = true, .flags = PROPERTY_UNLISTED},
    {FIELD(Tilemap, edited_left, "editedLeft", KIND_WHOLE), .flags = PROPERTY_INTERNAL},
    {FIELD(Tilemap, edited_top, "editedTop", KIND_WHOLE), .flags = PROPERTY_INTERNAL},
    {FIELD(Tilemap, edited_right, "editedRight", KIND_WHOLE), .flags = PROPERTY_INTERNAL},
    {FIELD(Tilemap, edited_bottom, "editedBottom", KIND_WHOLE), .flags = PROPERTY_INTERNAL},
    {FIELD(Tilemap, shapes, "shapes", KIND_BOOL), .flags = PROPERTY_FIXED | PROPERTY_UNLISTED},
    {.name = "changes",
     .kind = &KIND_TILE_CHANGES,
     .flags = PROPERTY_DERIVED | PROPERTY_READ_ONLY | PROPERTY_UNLISTED,
     .get = count_edits},
    {0},
};

static bool unknown_layer(const TileMap *map, const char *name, const char *sort, Error *err) {
    Suggestion nearest = {.wrong = name};
    for (uint32_t i = 0; i < map->layer_count; i++) {
        if (strcmp(map->layers[i].name, name) != 0) {
            suggestion_offer(&nearest, map->layers[i].name);
        }
    }
    return error_set(err, ERROR_REFERENCE, "the map has no %s \"%s\"%s%s%s", sort, name,
                     nearest.best ? "; the nearest is \"" : "", nearest.best ? nearest.best : "",
                     nearest.best ? "\"" : "");
}

// The first tile layer of that name, or in a group of that name; without a name, the first that
// the object shows.
static bool find_tile_layer(const Level *level, const char *name, uint32_t *index, Error *err) {
    const TileMap *map = level->map;
    if (name && level->is_inline) {
        return error_set(err, ERROR_VALUE, "an inline map has no named layers");
    }
    for (*index = 0; *index < map->layer_count; ++*index) {
        const MapLayer *layer = &map->layers[*index];
        if (layer->type == LAYER_TILES &&
            (name ? layer_is_named(layer, name) : level_has_layer(level, layer))) {
            return true;
        }
    }
    return name ? unknown_layer(map, name, "tile layer", err)
                : error_set(err, ERROR_VALUE, "the map has no tile layer");
}

static bool check_number(const Level *level, double number, Error *err) {
    const TileMap *map = level->map;
    if (level->is_inline) {
        uint32_t count = map->ranges->set->sheet->frame_count;
        return (number >= 0 && number < count) ||
               error_set(err, ERROR_VALUE, "there is no tile %.0f: the texture has frames 0 to %u",
                         number, count - 1);
    }
    return (number >= 0 && number <= UINT32_MAX && tile_map_find(map, (TileCell)number).set) ||
           error_set(err, ERROR_VALUE, "no tileset of the map has a tile %.0f", number);
}

static bool check_pick(const Level *level, Atom atom, Error *err) {
    size_t size = 0;
    const Pick *pick = atoms_bytes(level->atoms, atom, &size);
    uint32_t layer = 0;
    if (!atom) {
        return true;
    }
    if (size < sizeof *pick || pick->by > PICK_PROPERTY) {
        return error_set(err, ERROR_VALUE, "this picks no tiles");
    }
    if (level->map->orientation != MAP_ORTHOGONAL) {
        return error_set(err, ERROR_VALUE, "only an orthogonal map can collide");
    }
    if (pick->by == PICK_PROPERTY && level->is_inline) {
        return error_set(err, ERROR_VALUE, "an inline map's tiles have no properties");
    }
    return pick->by != PICK_LAYER || find_tile_layer(level, (const char *)pick->rest, &layer, err);
}

static bool check_layers(const Level *level, Error *err) {
    const TileMap *map = level->map;
    size_t size = 0;
    const char *names = atoms_bytes(level->atoms, level->own->layers, &size);
    for (size_t at = 0; at < size; at += strlen(names + at) + 1) {
        uint32_t i = 0;
        while (i < map->layer_count && strcmp(map->layers[i].name, names + at) != 0) {
            i++;
        }
        if (i == map->layer_count) {
            return unknown_layer(map, names + at, "layer", err);
        }
    }
    return true;
}

static bool check_form(const Level *level, const char **key, Error *err) {
    const Tilemap *own = level->own;
    if (!level->is_inline) {
        *key = own->texture ? "texture" : "layers";
        return own->texture ? error_set(err, ERROR_KEY, "a Tiled map has its own tilesets")
                            : check_layers(level, err);
    }
    if (own->layers || own->spawn) {
        *key = own->layers ? "layers" : "spawn";
        return error_set(err, ERROR_KEY, "only a Tiled map takes \"%s\"", *key);
    }
    const InlineMap *given = atoms_bytes(level->atoms, own->map, &(size_t){0});
    *key = "map";
    return !given->frames_needed || check_number(level, given->frames_needed - 1.0, err);
}

static bool check(Self self, const char **key, Error *err) {
    Level level;
    if (!level_open(self, &level)) {
        *key = level.is_inline && level.own->texture ? "texture" : "map";
        return error_set(err, ERROR_VALUE,
                         level.is_inline ? "an inline map needs a sprite sheet as its \"texture\""
                                         : "this is not a Tiled map");
    }
    if (!check_form(&level, key, err)) {
        return false;
    }
    *key = "solid";
    if (!check_pick(&level, level.own->solid, err)) {
        return false;
    }
    *key = "oneWay";
    if (!check_pick(&level, level.own->one_way, err)) {
        return false;
    }
    *key = "map";
    return edits_are_sorted(level.edits) ||
           error_set(err, ERROR_VALUE, "its changed tiles are out of order");
}

static Size measure(Self self) {
    Level level;
    Rect bounds = level_open(self, &level) ? tile_map_bounds(level.map) : (Rect){0};
    return (Size){bounds.width, bounds.height};
}

static bool check_place(const TileMap *map, double column, double row, Error *err) {
    IntRect room = map->extent;
    if (map->infinite) {
        room = (IntRect){-CELL_FARTHEST, -CELL_FARTHEST, 2 * CELL_FARTHEST, 2 * CELL_FARTHEST};
    }
    int right = room.x + room.width - 1, bottom = room.y + room.height - 1;
    return (column >= room.x && column <= right && row >= room.y && row <= bottom) ||
           error_set(err, ERROR_VALUE,
                     "column %.0f, row %.0f is outside the map: it has columns %d to %d and rows "
                     "%d to %d",
                     column, row, room.x, right, room.y, bottom);
}

static void note_edited(Tilemap *own, double column, double row) {
    bool is_first = own->edited_left == own->edited_right;
    own->edited_left = is_first ? column : maths_min(own->edited_left, column);
    own->edited_top = is_first ? row : maths_min(own->edited_top, row);
    own->edited_right = is_first ? column + 1 : maths_max(own->edited_right, column + 1);
    own->edited_bottom = is_first ? row + 1 : maths_max(own->edited_bottom, row + 1);
}

// Checks a change, and finds the layer and the cell's value that it means.
static bool resolve(Self self, const TileChange *change, const Atoms *atoms, Level *level,
                    Edit *out, Error *err) {
    if (!level_open(self, level)) {
        return error_set(err, ERROR_INTERNAL, "a tilemap has lost its map");
    }
    // An inline map counts its tiles from 0, and Tiled from 1. In both, -1 is none.
    double cell = maths_max(change->tile + level->is_inline, 0);
    const char *name = change->layer ? atoms_string(atoms, change->layer) : NULL;
    uint32_t layer = 0;
    if (!check_place(level->map, change->column, change->row, err) ||
        ((!isnan(change->tile) || name) && !find_tile_layer(level, name, &layer, err)) ||
        (cell != 0 && !check_number(level, change->tile, err))) {
        return false;
    }
    *out = edit_at((int)change->column, (int)change->row, layer, (TileCell)cell);
    return true;
}

static bool check_tile(Self self, const TileChange *change, const Atoms *atoms, Error *err) {
    return resolve(self, change, atoms, &(Level){0}, &(Edit){0}, err);
}

static bool set_tile(Self self, const TileChange *change, Error *err) {
    Level level;
    Edit edit = {0};
    Array *edits = &self.object->items;
    if (!resolve(self, change, &self.scene->world->atoms, &level, &edit, err) ||
        !LIMIT_CHECK(world_limits(self.scene->world), tiles, edits->count + 1, err)) {
        return false;
    }
    if (!array_reserve(edits, sizeof(Edit), (size_t)edits->count + 2)) {
        return error_no_memory(err);
    }
    if (!isnan(change->tile)) {
        edits_put(edits, edit);
    }
    if (!isnan(change->collision)) {
        edits_put(edits,
                  (Edit){edit.row, edit.column, EDIT_COLLISION, (uint32_t)change->collision});
    }
    if (level.map->infinite) {
        note_edited(self_own(self), change->column, change->row);
    }
    return true;
}

static bool tile_at(Self self, Point at, const char *name, TileFacts *out, int64_t *work,
                    Error *err) {
    Level level;
    if (!level_open(self, &level)) {
        return error_set(err, ERROR_INTERNAL, "a tilemap has lost its map");
    }
    if (name && !find_tile_layer(&level, name, &(uint32_t){0}, err)) {
        return false;
    }
    *out = (TileFacts){.tile = -1, .collision = tilemap_solidity_at(self, at)};
    *work += level.map->layer_count;
    for (uint32_t i = level.map->layer_count; i-- > 0 && out->tile < 0;) {
        const MapLayer *layer = &level.map->layers[i];
        Point within = {at.x - layer->offset.x, at.y - layer->offset.y};
        int column = 0, row = 0;
        if (layer->type != LAYER_TILES ||
            !(name ? layer_is_named(layer, name) : level_has_layer(&level, layer)) ||
            !tile_map_cell_at(level.map, within, &column, &row)) {
            continue;
        }
        TileCell cell = level_cell(&level, i, column, row);
        TileRef tile = tile_map_find(level.map, cell);
        if (tile.set) {
            const Tile *details = tile_details(tile);
            out->tile = (cell & CELL_ID) - level.is_inline;
            out->properties =
                details && details->properties.type == VALUE_MAP ? &details->properties : NULL;
        }
    }
    return true;
}

const ObjectType TILEMAP_TYPE = {
    .name = "tilemap",
    .own = {sizeof(Tilemap), PROPERTIES},
    .item = {sizeof(Edit), EDIT_PROPERTIES},
    .check = check,
    .measure = measure,
    .draw = tilemap_draw,
    .solids = tilemap_solids,
    .tile_at = tile_at,
    .set_tile = set_tile,
    .check_tile = check_tile,
};
