#include "api/document/map_document.h"

#include "api/files/data_uri.h"
#include "api/files/foreign.h"
#include "api/json/fields.h"
#include "api/json/write.h"
#include "api/tiled/map.h"
#include "api/tiled/world.h"
#include "core/model/assets/tile_map.h"

#include <stdio.h>

static bool is_single_map(const Value *parsed) {
    return tiled_tree_is_map(parsed) || !foreign_check_tree(parsed, &(Error){0});
}

bool map_document_is(const Value *parsed) {
    return is_single_map(parsed) || tiled_tree_is_world(parsed);
}

// As JSON would give it back: never -0.
static Value whole_pixels(double pixels) {
    return value_number(rint(pixels) + 0.0);
}

// Makes the document that shows `view` of the maps. Their ids are "map1", "map2" and so on if
// `is_numbered`, and else the only one's is "map".
static bool show_maps(const WorldMap *maps, uint32_t count, bool is_numbered, Rect view,
                      Arena *arena, Value *out) {
    Value assets = {VALUE_MAP, .members = ARENA_NEW(arena, Member, count)};
    Value objects = {VALUE_LIST, count, .items = ARENA_NEW(arena, Value, count)};
    if (!assets.members || !objects.items) {
        return false;
    }
    for (uint32_t i = 0; i < count; i++) {
        char id[16] = "map";
        if (is_numbered) {
            snprintf(id, sizeof id, "map%u", i + 1);
        }
        Value object = VALUE_MAP_OF(
            {"id", value_string(id)}, {"type", value_string("tilemap")}, {"map", value_string(id)},
            {"x", whole_pixels(maps[i].at.x - view.x)}, {"y", whole_pixels(maps[i].at.y - view.y)},
            {"parallax", value_bool(false)});
        if (!value_copy(&object, arena, &objects.items[i])) {
            return false;
        }
        value_add(&assets, field_text(&objects.items[i], "id"), value_string(maps[i].src));
    }
    *out = VALUE_MAP_OF({"width", whole_pixels(view.width)}, {"height", whole_pixels(view.height)},
                        {"background", value_string("transparent")}, {"pixelArt", value_bool(true)},
                        {"assets", assets}, {"objects", objects});
    out->members = arena_copy(arena, out->members, out->count * sizeof(Member));
    return out->members != NULL;
}

// NULL when memory runs out.
static const char *make_src(const DocumentDesc *desc, Arena *arena) {
    Buffer json = {0}, uri = {0};
    if (desc->tree) {
        json_write_value(&json, desc->tree);
    }
    data_uri_write(desc->tree ? json.bytes : desc->text, desc->tree ? json.size : desc->size, &uri);
    const char *src = json.failed || uri.failed ? NULL : arena_string(arena, uri.bytes, uri.size);
    buffer_free(&json);
    buffer_free(&uri);
    return src;
}

static bool show_map(Loader *loader, const DocumentDesc *desc, const Value *parsed, Arena *arena,
                     Value *out, Error *err) {
    Arena scratch = {0};
    Value tree;
    Rect box;
    bool is_measured =
        (parsed ? foreign_check_tree(parsed, err)
                : tiled_parse(desc->text, desc->size, loader->limits, &scratch, &tree, err)) &&
        tiled_map_measure(loader, &(Node){.value = parsed ? parsed : &tree, .err = err}, &box);
    arena_free(&scratch);
    if (!is_measured) {
        return false;
    }
    if (box.width < 1 || box.height < 1) {
        return error_set(err, ERROR_FILE, "the map has no cells, so there is nothing to show");
    }
    WorldMap map = {.src = make_src(desc, arena)};
    return (map.src && show_maps(&map, 1, false, box, arena, out)) || error_no_memory(err);
}

// This opens none of the map's own files.
static const void *read_outline(Loader *loader, const File *file, const Node *root) {
    (void)file;
    return tiled_map_read(loader, NULL, root);
}

// The box around the cells of all the maps.
static bool measure_world(Loader *loader, const WorldMaps *maps, Rect *whole, Error *err) {
    ARRAY_EACH(placed, maps) {
        File file;
        const TileMap *map;
        if (!loader_check(loader, 0, err) ||
            !files_open(loader->files, NULL, placed->src, &file, err) ||
            !(map = tiled_read_tree(loader, &file, read_outline, err))) {
            return false;
        }
        Rect box = tile_map_bounds(map);
        box.x += placed->at.x;
        box.y += placed->at.y;
        *whole = placed == maps->items ? box : rect_union(*whole, box);
    }
    return (whole->width >= 1 && whole->height >= 1) ||
           error_set(err, ERROR_FILE,
                     "the world's maps have no cells, so there is nothing to show");
}

static bool show_world(Loader *loader, const DocumentDesc *desc, const Value *world, Arena *arena,
                       Value *out, Error *err) {
    WorldMaps maps = {0};
    Rect whole = {0};
    bool made =
        files_begin(loader->files, desc->name, NULL, &(Errors){0}) &&
        tiled_world_read(&(Node){.value = world, .err = err}, loader, &maps) &&
        measure_world(loader, &maps, &whole, err) &&
        (show_maps(maps.items, maps.count, true, whole, arena, out) || error_no_memory(err));
    ARRAY_FREE(&maps);
    return made;
}

bool map_document_make(const DocumentDesc *desc, const Value *parsed, const Limits *limits,
                       Arena *arena, Value *out, Error *err) {
    Loader loader;
    *err = (Error){0};
    bool made = (loader_open(&loader, desc->files, limits, desc->halt) || error_no_memory(err)) &&
                (!parsed || is_single_map(parsed) ? show_map : show_world)(&loader, desc, parsed,
                                                                           arena, out, err);
    loader_close(&loader);
    return made;
}
