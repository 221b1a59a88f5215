// A map that is given as the document.
#include "api/tiled/document.h"

#include "api/files/data_uri.h"
#include "api/files/foreign.h"
#include "api/json/write.h"
#include "api/tiled/map.h"
#include "api/tiled/world.h"

bool tiled_is_map(const void *text, size_t size, const Value *parsed) {
    return parsed ? tiled_tree_is_map(parsed) || !foreign_check_tree(parsed, &(Error){0})
                  : tiled_first_character(text, size) == '<';
}

static bool measure(const void *text, size_t size, const Value *parsed, const Limits *limits,
                    const Halt *halt, Rect *box, Error *err) {
    Loader loader = {.assets = assets_create(), .limits = limits, .halt = halt};
    if (!loader.assets) {
        return error_no_memory(err);
    }
    Arena arena = {0};
    Value tree;
    *err = (Error){0};
    bool measured =
        (parsed || tiled_parse(text, size, limits, &arena, &tree, err)) &&
        tiled_map_measure(&loader, &(Node){.value = parsed ? parsed : &tree, .err = err}, box);
    arena_free(&arena);
    assets_release(loader.assets);
    loader_free(&loader);
    if (measured && (box->width < 1 || box->height < 1)) {
        return error_set(err, ERROR_FILE, "the map has no cells, so there is nothing to show");
    }
    return measured;
}

// NULL when memory runs out.
static const char *make_src(const void *text, size_t size, const Value *parsed, Arena *arena) {
    Buffer json = {0}, uri = {0};
    if (!text) {
        json_write_value(&json, parsed);
    }
    data_uri_write(text ? text : json.bytes, text ? size : json.size, &uri);
    const char *src = json.failed || uri.failed ? NULL : arena_string(arena, uri.bytes, uri.size);
    buffer_free(&json);
    buffer_free(&uri);
    return src;
}

bool tiled_as_document(const void *text, size_t size, const Value *parsed, const Limits *limits,
                       const Halt *halt, Arena *arena, Value *out, Error *err) {
    Rect box = {0};
    if (!foreign_check_tree(parsed, err) || !measure(text, size, parsed, limits, halt, &box, err)) {
        return false;
    }
    const char *src = make_src(text, size, parsed, arena);
    if (!src) {
        return error_no_memory(err);
    }
    // The data: URI is put in afterwards, so that it is not written and parsed once more.
    if (!tiled_show_maps(&(WorldMap){.src = ""}, 1, false, box, arena, out, err)) {
        return false;
    }
    *value_find(value_find(out, "assets"), "map") = value_string(src);
    return true;
}
