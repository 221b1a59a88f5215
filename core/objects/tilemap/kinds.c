#include "core/objects/tilemap/kinds.h"

#include "core/base/memory.h"
#include "core/base/text/suggest.h"
#include "core/model/document.h"

#include <stdlib.h>

// Lists of names are searched from end to end, in every frame.
enum { NAMES_MAX = 1024 };

// A list with a number for each cell of an inline map.
typedef struct CellList {
    const char *key, *expected;
    double min, max;
    void (*store)(InlineMap *map, size_t index, double number);
} CellList;

static size_t cell_count(const InlineMap *map) {
    return (size_t)map->width * map->height;
}

size_t inline_map_size(const InlineMap *map) {
    size_t per_cell = (map->has_tiles ? sizeof(TileCell) : 0) + (map->has_collision ? 1 : 0);
    return sizeof *map + cell_count(map) * per_cell;
}

static void store_tile(InlineMap *map, size_t index, double number) {
    TileCell cell = (TileCell)(number + 1);
    ((TileCell *)(map + 1))[index] = cell;
    map->frames_needed = cell > map->frames_needed ? cell : map->frames_needed;
}

static void store_collision(InlineMap *map, size_t index, double number) {
    ((uint8_t *)map)[inline_map_size(map) - cell_count(map) + index] = (uint8_t)number;
}

static const CellList CELL_LISTS[] = {
    {"tiles", "a frame number, or -1 for none", -1, CELL_ID - 1, store_tile},
    {"collision", "0 (free), 1 (solid) or 2 (one-way)", TILE_FREE, TILE_ONE_WAY, store_collision},
};

static bool has_rows(const Value *list) {
    return value_is(list, VALUE_LIST) && list->count && list->items[0].type == VALUE_LIST;
}

static bool check_length(const Value *list, size_t length, const char *of, const Path *path,
                         Reading *reading) {
    if (list->type != VALUE_LIST) {
        return reading_expected(reading, path, "a list", list);
    }
    return list->count == length ||
           errors_add(reading->errors, ERROR_VALUE, path,
                      "expected %zu %s, as the map's width and height say, got %u", length, of,
                      list->count);
}

static bool check_shape(const Value *list, const InlineMap *map, const Path *path,
                        Reading *reading) {
    if (!has_rows(list)) {
        return check_length(list, cell_count(map), "cells", path, reading);
    }
    bool fine = check_length(list, map->height, "rows", path, reading);
    for (uint32_t y = 0; fine && y < list->count; y++) {
        fine = check_length(&list->items[y], map->width, "cells", PATH_INDEX(path, y), reading);
    }
    return fine;
}

static bool read_cells(const CellList *kind, const Value *list, size_t first, InlineMap *map,
                       const Path *path, Reading *reading) {
    for (uint32_t i = 0; i < list->count; i++) {
        const Value *item = &list->items[i];
        if (item->type != VALUE_NUMBER || item->number < kind->min || item->number > kind->max ||
            item->number != (int)item->number) {
            return reading_expected(reading, PATH_INDEX(path, i), kind->expected, item);
        }
        kind->store(map, first + i, item->number);
    }
    return true;
}

static bool read_list(const CellList *kind, const Value *list, InlineMap *map, const Path *path,
                      Reading *reading) {
    if (!has_rows(list)) {
        return read_cells(kind, list, 0, map, path, reading);
    }
    bool fine = true;
    for (uint32_t y = 0; fine && y < list->count; y++) {
        fine = read_cells(kind, &list->items[y], (size_t)y * map->width, map, PATH_INDEX(path, y),
                          reading);
    }
    return fine;
}

// `implied` is what a list of rows says, or 0.
static bool read_side(const Value *value, const char *key, uint32_t implied, const Path *path,
                      Reading *reading, uint32_t *out) {
    const Value *side = value_get(value, key);
    double cells = implied;
    if (side ? !reading_whole(reading, side, PATH_KEY(path, key), 1, CELL_FARTHEST, &cells)
             : !implied &&
                   !errors_add(reading->errors, ERROR_KEY, path, "a map needs \"%s\"", key)) {
        return false;
    }
    *out = (uint32_t)cells;
    return true;
}

static bool read_header(const Value *value, const Path *path, Reading *reading, InlineMap *map) {
    static const char *const KEYS[] = {"width", "height", "tiles", "collision", NULL};
    const Value *tiles = value_get(value, "tiles"), *collision = value_get(value, "collision");
    const Value *rows = has_rows(tiles) ? tiles : has_rows(collision) ? collision : NULL;
    *map = (InlineMap){.has_tiles = tiles != NULL, .has_collision = collision != NULL};
    if (!reading_keys(reading, value, path, KEYS) ||
        !read_side(value, "width", rows ? rows->items[0].count : 0, path, reading, &map->width) ||
        !read_side(value, "height", rows ? rows->count : 0, path, reading, &map->height)) {
        return false;
    }
    Error err;
    if (!LIMIT_CHECK(&reading->document->engine->limits, tiles, cell_count(map), &err)) {
        return errors_push_at(reading->errors, path, &err);
    }
    bool fine = !tiles || check_shape(tiles, map, PATH_KEY(path, "tiles"), reading);
    return (!collision || check_shape(collision, map, PATH_KEY(path, "collision"), reading)) &&
           fine;
}

static bool read_inline(const Value *value, const Path *path, Reading *reading, double *out) {
    InlineMap header;
    if (!read_header(value, path, reading, &header)) {
        return false;
    }
    InlineMap *map = mem_alloc(inline_map_size(&header));
    if (!map) {
        return errors_no_memory(reading->errors);
    }
    *map = header;
    bool fine = true;
    for (size_t i = 0; i < COUNT_OF(CELL_LISTS); i++) {
        const CellList *kind = &CELL_LISTS[i];
        const Value *list = value_get(value, kind->key);
        fine &= !list || read_list(kind, list, map, PATH_KEY(path, kind->key), reading);
    }
    fine = fine && reading_intern(reading, map, inline_map_size(map), out);
    mem_free(map);
    return fine;
}

static bool read_map(const Property *property, const Value *value, const Path *path,
                     Reading *reading, double *out) {
    (void)property;
    if (value->type == VALUE_MAP) {
        return read_inline(value, path, reading, out);
    }
    if (value->type != VALUE_STRING) {
        return reading_expected(reading, path, "a Tiled asset's name, or an inline map", value);
    }
    const Document *document = reading->document;
    *out = atoms_find_string(reading->atoms, value->string);
    const Asset *asset = document_named(document, (Atom)*out)->asset;
    if (asset) {
        // An asset that could not be read has been reported already.
        return asset->map ||
               (!asset_is_unread(asset) && reading_expected(reading, path, "a Tiled map", value));
    }
    Suggestion nearest = {.wrong = value->string};
    ARRAY_EACH(other, &document->assets->list) {
        if (other->map) {
            suggestion_offer(&nearest, other->name);
        }
    }
    return reading_unknown(reading, ERROR_REFERENCE, path, "map", value->string, nearest.best);
}

static int compare_numbers(const void *a, const void *b) {
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return COMPARE(first, second);
}

static bool add_numbers(const Value *list, const Path *path, Reading *reading, Buffer *pick) {
    if (list->type != VALUE_LIST) {
        return reading_expected(reading, path, "a list of tile numbers", list);
    }
    for (uint32_t i = 0; i < list->count; i++) {
        double number = 0;
        if (!reading_whole(reading, &list->items[i], PATH_INDEX(path, i), 0, CELL_ID, &number)) {
            return false;
        }
        buffer_add(pick, &(uint32_t){(uint32_t)number}, sizeof(uint32_t));
    }
    if (!pick->failed) {
        qsort(pick->bytes + sizeof(Pick), list->count, sizeof(uint32_t), compare_numbers);
    }
    return true;
}

static bool add_name(const Value *name, const Path *path, Reading *reading, Buffer *out) {
    if (name->type != VALUE_STRING) {
        return reading_expected(reading, path, "a name", name);
    }
    buffer_add(out, name->string, name->count + 1);
    return true;
}

static bool read_pick(const Property *property, const Value *value, const Path *path,
                      Reading *reading, double *out) {
    static const char *const KEYS[] = {
        [PICK_TILES] = "tiles", [PICK_LAYER] = "layer", [PICK_PROPERTY] = "property", NULL};
    if (!reading_keys(reading, value, path, KEYS)) {
        return false;
    }
    uint32_t by = 0, given = 0;
    for (uint32_t i = 0; KEYS[i]; i++) {
        if (value_get(value, KEYS[i])) {
            by = i;
            given++;
        }
    }
    if (given != 1) {
        return errors_add(reading->errors, ERROR_KEY, path,
                          "\"%s\" takes exactly one of \"tiles\", \"layer\" and \"property\"",
                          property->name);
    }
    Buffer pick = {0};
    buffer_add(&pick, &by, sizeof by);
    bool fine = (by == PICK_TILES ? add_numbers : add_name)(
        value_get(value, KEYS[by]), PATH_KEY(path, KEYS[by]), reading, &pick);
    return reading_intern_buffer(reading, &pick, fine, out);
}

static bool check_names(const Value *names, ValueType type, const char *expected, const Path *path,
                        Reading *reading) {
    if (names->type != type) {
        return reading_expected(reading, path, expected, names);
    }
    return names->count <= NAMES_MAX ||
           errors_add(reading->errors, ERROR_VALUE, path, "expected at most %d names, got %u",
                      NAMES_MAX, names->count);
}

static bool read_layers(const Property *property, const Value *value, const Path *path,
                        Reading *reading, double *out) {
    (void)property;
    Buffer names = {0};
    bool fine = check_names(value, VALUE_LIST, "a list of layers' names", path, reading);
    for (uint32_t i = 0; fine && i < value->count; i++) {
        fine = add_name(&value->items[i], PATH_INDEX(path, i), reading, &names);
    }
    return reading_intern_buffer(reading, &names, fine, out);
}

// Only the keys matter to a world: the document's reader makes the objects.
static bool read_spawn(const Property *property, const Value *value, const Path *path,
                       Reading *reading, double *out) {
    (void)property;
    Buffer names = {0};
    bool fine = check_names(value, VALUE_MAP, "prefabs by class or name", path, reading);
    for (uint32_t i = 0; fine && i < value->count; i++) {
        const Member *member = &value->members[i];
        const Path *at = PATH_KEY(path, member->key);
        if (value_find(value, member->key) != &member->value) {
            fine = errors_add(reading->errors, ERROR_KEY, at, "this key is repeated");
        } else if (reading_is_entry(member)) {
            fine = member->value.type == VALUE_STRING ||
                   reading_expected(reading, at, "a prefab's name", &member->value);
            buffer_add(&names, member->key, strlen(member->key) + 1);
        }
    }
    return reading_intern_buffer(reading, &names, fine, out);
}

bool names_include(const Atoms *atoms, Atom names, const char *name) {
    size_t size = 0;
    const char *bytes = atoms_bytes(atoms, names, &size);
    for (size_t at = 0; at < size; at += strlen(bytes + at) + 1) {
        if (strcmp(bytes + at, name) == 0) {
            return true;
        }
    }
    return false;
}

const Kind KIND_TILE_MAP = {.name = "tileMap", .storage = STORE_ATOM, .read = read_map};
const Kind KIND_TILE_PICK = {.name = "tilePick", .storage = STORE_ATOM, .read = read_pick};
const Kind KIND_LAYER_NAMES = {.name = "layerNames", .storage = STORE_ATOM, .read = read_layers};
const Kind KIND_TILE_SPAWN = {.name = "tileSpawn", .storage = STORE_ATOM, .read = read_spawn};
