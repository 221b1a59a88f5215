// A world that is given as the document: a tilemap for each of its maps.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/tiled/document.h"
#include "api/tiled/map.h"
#include "api/tiled/world.h"
#include "core/model/assets/tile_map.h"

#include <stdio.h>

// The box around a map's cells, in the world. This opens none of the map's own files.
static bool measure_map(Loader *loader, const WorldMap *placed, Rect *box, Error *err) {
    File file;
    if (!loader_check(loader, 0, err) ||
        !files_open(loader->files, NULL, placed->src, &file, err)) {
        return false;
    }
    Arena arena = {0};
    Value tree;
    const TileMap *map = NULL;
    if (tiled_parse(file.bytes->bytes, file.bytes->size, loader->limits, &arena, &tree, err)) {
        map = tiled_map_read(loader, NULL, &(Node){.value = &tree, .err = err});
    }
    arena_free(&arena);
    if (!map) {
        loader_blame(&file, err);
        return false;
    }
    *box = tile_map_bounds(map);
    box->x += placed->at.x;
    box->y += placed->at.y;
    return true;
}

static bool measure(Loader *loader, const WorldMaps *maps, Rect *whole, Error *err) {
    for (uint32_t i = 0; i < maps->count; i++) {
        Rect box;
        if (!measure_map(loader, &maps->items[i], &box, err)) {
            return false;
        }
        *whole = i ? rect_union(*whole, box) : box;
    }
    return (whole->width >= 1 && whole->height >= 1) ||
           error_set(err, ERROR_FILE,
                     "the world's maps have no cells, so there is nothing to show");
}

bool tiled_show_maps(const WorldMap *maps, uint32_t count, bool is_numbered, Rect view,
                     Arena *arena, Value *out, Error *err) {
    Buffer json = {0}, objects = {0};
    json_begin_object(&json);
    json_member_number(&json, "width", rint(view.width));
    json_member_number(&json, "height", rint(view.height));
    json_member_string(&json, "background", "transparent");
    json_member_bool(&json, "pixelArt", true);
    json_member_object(&json, "assets");
    for (uint32_t i = 0; i < count; i++) {
        char id[16] = "map";
        if (is_numbered) {
            snprintf(id, sizeof id, "map%u", i + 1);
        }
        json_member_string(&json, id, maps[i].src);
        json_item_object(&objects);
        json_member_string(&objects, "id", id);
        json_member_string(&objects, "type", "tilemap");
        json_member_string(&objects, "map", id);
        json_member_number(&objects, "x", rint(maps[i].at.x - view.x));
        json_member_number(&objects, "y", rint(maps[i].at.y - view.y));
        json_member_bool(&objects, "parallax", false);
        json_end_object(&objects);
    }
    json_end_object(&json);
    json_member_list(&json, "objects");
    json_write_members(&json, &objects);
    json_end_list(&json);
    json_end_object(&json);
    bool made = json.failed ? error_no_memory(err)
                            : json_parse(json.bytes, json.size, &LIMITS_DEFAULT, arena, out, err);
    buffer_free(&json);
    buffer_free(&objects);
    return made;
}

bool tiled_world_as_document(const Value *world, const char *name, Files *files,
                             const Limits *limits, const Halt *halt, Arena *arena, Value *out,
                             Error *err) {
    Files *none = files ? NULL : files_create(NULL, limits);
    Loader loader = {
        .assets = assets_create(), .files = files ? files : none, .limits = limits, .halt = halt};
    WorldMaps maps = {0};
    Rect whole = {0};
    *err = (Error){0};
    bool made =
        ((loader.assets && loader.files) || error_no_memory(err)) &&
        files_begin(loader.files, name, NULL, &(Errors){0}) &&
        tiled_world_read(&(Node){.value = world, .err = err}, loader.files, limits, halt, &maps) &&
        measure(&loader, &maps, &whole, err) &&
        tiled_show_maps(maps.items, maps.count, true, whole, arena, out, err);
    ARRAY_FREE(&maps);
    assets_release(loader.assets);
    loader_free(&loader);
    files_destroy(none);
    return made;
}
