#include "api/files/assets_read.h"

#include "api/files/foreign.h"
#include "api/files/formats/animated.h"
#include "api/files/formats/atlas.h"
#include "api/files/formats/bmfont.h"
#include "api/files/scripts_read.h"
#include "api/tiled/map.h"
#include "api/tiled/world.h"
#include "core/codec/decode.h"
#include "core/model/assets/tile_map.h"
#include "core/model/property.h"
#include "core/text/fonts/font.h"

#include <strings.h>

// An asset as the document describes it.
typedef struct Request {
    Loader *loader;
    const struct AssetType *type;
    const char *name, *src, *image;
    SheetFilter filter;
    Sheet grid; // For a sprite sheet.
    File file;
    Asset asset;
} Request;

typedef struct AssetType {
    const char *name;
    const char *const *keys;
    bool (*load)(Request *request, Error *err);
} AssetType;

static bool load_grid(Request *request, Error *err) {
    Loader *loader = request->loader;
    const Image *image = loader_image(loader, &request->file, 0, err);
    if (!image) {
        return false;
    }
    Sheet grid = request->grid;
    if (!grid.frame_width) {
        grid = (Sheet){.frame_width = image->width, .frame_height = image->height};
    }
    if (!sheet_cut(&grid, image)) {
        error_set(err, ERROR_FILE,
                  "no frame of %d x %d fits in its %d x %d pixels, past a margin of %d",
                  grid.frame_width, grid.frame_height, image->width, image->height, grid.margin);
        return loader_blame(&request->file, err);
    }
    request->asset.sheet = arena_copy(&loader->assets->arena, &grid, sizeof grid);
    return request->asset.sheet || error_no_memory(err);
}

static bool load_animated(Request *request, Error *err) {
    request->asset.sheet = animated_read(request->loader, &request->file, request->name, err);
    return request->asset.sheet;
}

// Two assets may share what was made of one file, so the filter goes on a copy of the sheet or map.
static bool apply_filter(Request *request, Error *err) {
    if (!request->filter) {
        return true;
    }
    Arena *arena = &request->loader->assets->arena;
    if (request->asset.map) {
        TileMap map = *request->asset.map;
        map.filter = request->filter;
        request->asset.map = arena_copy(arena, &map, sizeof map);
        return request->asset.map || error_no_memory(err);
    }
    Sheet sheet = *request->asset.sheet;
    sheet.filter = request->filter;
    request->asset.sheet = arena_copy(arena, &sheet, sizeof sheet);
    return request->asset.sheet || error_no_memory(err);
}

static void close_font(void *font) {
    font_close(font);
}

static bool load_bitmap_font(Request *request, Error *err) {
    const BitmapFont *bitmap = bmfont_read(request->loader, &request->file, err);
    Font *font = bitmap ? font_open_bitmap(bitmap, err) : NULL;
    request->asset.font = font;
    return font && (assets_own(request->loader->assets, font, close_font) || error_no_memory(err));
}

static bool load_font(Request *request, Error *err) {
    if (bmfont_is_known_format(request->file.bytes->bytes, request->file.bytes->size)) {
        return load_bitmap_font(request, err);
    }
    request->asset.font = loader_font(request->loader, &request->file, err);
    return request->asset.font;
}

// Reads an atlas or a map, or whichever of those that are allowed the file turns out to be.
static bool load_tree(Request *request, bool atlas, bool map, const Image *image, Error *err) {
    Loader *loader = request->loader;
    const File *file = &request->file;
    Arena arena = {0};
    Value tree;
    if (tiled_parse(file->bytes->bytes, file->bytes->size, loader->limits, &arena, &tree, err)) {
        Node root = {.value = &tree, .err = err};
        if (tiled_tree_is_world(&tree) && !atlas_is(&tree) && !tiled_tree_is_map(&tree)) {
            node_fail(&root,
                      "this is a Tiled world, which is a document by itself: here, give each "
                      "of its maps an asset and a tilemap");
        } else if (map && (!atlas || tiled_tree_is_map(&tree))) {
            request->asset.map = tiled_map_read(loader, file, &root);
        } else if (!map || atlas_is(&tree)) {
            request->asset.sheet = atlas_read(loader, file, &root, image);
        } else {
            node_fail(&root, "this is no image, font, atlas (with `frames`, `textures` or "
                             "`TextureAtlas`) or Tiled map (XML whose root is `map`, or JSON with "
                             "`tilesets` and `layers`)");
        }
    }
    arena_free(&arena);
    return !err->code || loader_blame(file, err);
}

static bool load_atlas(Request *request, Error *err) {
    const Image *image = NULL;
    File file;
    if (request->image && files_open(request->loader->files, NULL, request->image, &file, err)) {
        image = loader_image(request->loader, &file, 0, err);
    }
    return !err->code && load_tree(request, true, false, image, err);
}

static bool load_map(Request *request, Error *err) {
    return load_tree(request, false, true, NULL, err);
}

static bool load_by_content(Request *request, Error *err) {
    const Blob *blob = request->file.bytes;
    if (bmfont_is_known_format(blob->bytes, blob->size)) { // Its binary form begins as a BMP does.
        return load_bitmap_font(request, err);
    }
    if (image_is_known_format(blob->bytes, blob->size)) {
        return load_grid(request, err);
    }
    if (font_is_known_format(blob->bytes, blob->size)) {
        return load_font(request, err);
    }
    if (!foreign_check_text(blob->bytes, blob->size, err)) {
        return loader_blame(&request->file, err);
    }
    char first = text_first_character(blob->bytes, blob->size);
    bool is_tree = first == '<' || first == '{' || first == '[' || first == '/';
    if (is_tree && load_tree(request, true, true, NULL, err)) {
        return true;
    }
    // XML may also have been meant as an image.
    bool is_svg =
        first == '<' && err->code == ERROR_FILE && memmem(blob->bytes, blob->size, "<svg", 4);
    return (!is_tree || is_svg) && load_grid(request, err);
}

static const char *const PLAIN_KEYS[] = {"type", "src", NULL};
static const char *const IMAGE_KEYS[] = {"type", "src", "filter", NULL};
static const char *const ATLAS_KEYS[] = {"type", "src", "image", "filter", NULL};
static const char *const SHEET_KEYS[] = {"type",   "src",     "frameWidth", "frameHeight",
                                         "margin", "spacing", "filter",     NULL};

static const AssetType BY_CONTENT = {.load = load_by_content};
static const AssetType TYPES[] = {
    {"image", IMAGE_KEYS, load_grid},       {"animated", IMAGE_KEYS, load_animated},
    {"spritesheet", SHEET_KEYS, load_grid}, {"atlas", ATLAS_KEYS, load_atlas},
    {"tiled", IMAGE_KEYS, load_map},        {"font", PLAIN_KEYS, load_font},
};

static const AssetType *read_type(const Value *asset, const Path *path, Reading *reading) {
    static const char EXPECTED[] = "image, animated, spritesheet, atlas, tiled or font";
    const Value *type = value_get(asset, "type");
    if (!type) {
        errors_add(reading->errors, ERROR_KEY, path, "an asset needs a \"type\": %s", EXPECTED);
        return NULL;
    }
    for (size_t i = 0; type->type == VALUE_STRING && i < COUNT_OF(TYPES); i++) {
        if (strcasecmp(type->string, TYPES[i].name) == 0) {
            return &TYPES[i];
        }
    }
    reading_expected(reading, PATH_KEY(path, "type"), EXPECTED, type);
    return NULL;
}

static bool require(const Value *asset, const char *key, const Path *path, Reading *reading) {
    return value_get(asset, key) ||
           errors_add(reading->errors, ERROR_KEY, path, "this asset needs \"%s\"", key);
}

static bool read_src(const Value *asset, const char *key, const Path *path, Reading *reading,
                     const char **out) {
    const Value *src = value_get(asset, key);
    *out = value_is(src, VALUE_STRING) ? src->string : NULL;
    return !src || *out ||
           reading_expected(reading, PATH_KEY(path, key), "a path, a data: URI or an id", src);
}

static bool read_length(const Value *asset, const char *key, double min, const Path *path,
                        Reading *reading, int *out) {
    const Value *value = value_get(asset, key);
    double length = *out;
    bool fine = !value || reading_whole(reading, value, PATH_KEY(path, key), min, 1e6, &length);
    *out = fine ? (int)length : 0;
    return fine;
}

static bool read_grid(const Value *asset, const Path *path, Reading *reading, Sheet *grid) {
    bool fine = read_length(asset, "frameWidth", 1, path, reading, &grid->frame_width);
    grid->frame_height = grid->frame_width;
    fine &= read_length(asset, "frameHeight", 1, path, reading, &grid->frame_height);
    fine &= read_length(asset, "margin", 0, path, reading, &grid->margin);
    fine &= read_length(asset, "spacing", 0, path, reading, &grid->spacing);
    return fine;
}

static bool read_filter(const Value *asset, const Path *path, Reading *reading, SheetFilter *out) {
    static const char *const FILTERS[] = {"linear", "nearest", NULL};
    const Value *value = value_get(asset, "filter");
    double index = 0;
    if (value && !reading_choice(reading, value, PATH_KEY(path, "filter"), FILTERS, &index)) {
        return false;
    }
    *out = value ? (SheetFilter)(FILTER_LINEAR + (int)index) : FILTER_UNSET;
    return true;
}

static bool read_request(const Value *asset, const Path *path, Errors *errors, Request *request) {
    Reading *reading = &(Reading){.errors = errors};
    if (asset->type == VALUE_STRING) {
        request->type = &BY_CONTENT;
        request->src = asset->string;
        return true;
    }
    if (asset->type != VALUE_MAP) {
        return reading_expected(reading, path, "a path, or an object with \"type\" and \"src\"",
                                asset);
    }
    request->type = read_type(asset, path, reading);
    if (!request->type) {
        return false;
    }
    // A misspelt key is reported as that, and not again as a missing one.
    bool is_sheet = request->type->keys == SHEET_KEYS;
    bool fine = reading_keys(reading, asset, path, request->type->keys) &&
                require(asset, "src", path, reading) &&
                (!is_sheet || require(asset, "frameWidth", path, reading));
    fine &= read_src(asset, "src", path, reading, &request->src);
    fine &= read_filter(asset, path, reading, &request->filter);
    fine &= read_src(asset, "image", path, reading, &request->image);
    return (!is_sheet || read_grid(asset, path, reading, &request->grid)) && fine;
}

// After a failure that is not the file's own, such as a limit, `exhausted` skips the other files.
static Asset read_asset(Loader *loader, const Value *value, const Path *path, bool *exhausted,
                        Errors *errors) {
    Request request = {.loader = loader, .name = path->key};
    Error err = {0};
    if (!read_request(value, path, errors, &request) || *exhausted) {
        return (Asset){0};
    }
    bool is_found = loader_check(loader, 0, &err) &&
                    files_open(loader->files, NULL, request.src, &request.file, &err);
    if (!is_found || !request.type->load(&request, &err) || !apply_filter(&request, &err)) {
        *exhausted = err.code != ERROR_FILE;
        // A path that leads nowhere is the fault of `src`, and a broken file that of the asset.
        bool is_src = !is_found && value->type == VALUE_MAP;
        errors_push_at(errors, is_src ? PATH_KEY(path, "src") : path, &err);
        return (Asset){0};
    }
    return request.asset;
}

static bool read_all(Loader *loader, const Value *listed, bool exhausted, Errors *errors) {
    const Path *list_path = PATH_KEY(NULL, "assets");
    if (listed && listed->type != VALUE_MAP) {
        reading_expected(&(Reading){.errors = errors}, list_path, "assets by their names", listed);
        return true;
    }
    Atoms names = {0};
    bool has_memory = true;
    for (uint32_t i = 0; listed && has_memory && i < listed->count; i++) {
        const Member *member = &listed->members[i];
        const char *name = member->key;
        const Path *path = PATH_KEY(list_path, name);
        if (!reading_is_entry(member)) {
            continue;
        }
        if (!*name || atoms_find_string(&names, name)) {
            errors_add(errors, ERROR_KEY, path, "this name is %s", *name ? "repeated" : "empty");
            continue;
        }
        Asset asset = read_asset(loader, &member->value, path, &exhausted, errors);
        asset.name = arena_text(&loader->assets->arena, name);
        has_memory = asset.name && atoms_add_string(&names, name) &&
                     ARRAY_PUSH(&loader->assets->list, asset);
    }
    atoms_free(&names);
    if (has_memory && !exhausted) {
        loader_finish(loader, errors);
    }
    return has_memory;
}

Assets *assets_read(const Value *document, const char *name, Files *files, const Limits *limits,
                    const Halt *halt, Errors *errors) {
    Loader loader;
    bool has_memory = loader_open(&loader, files, limits, halt);
    if (has_memory) {
        // A wrong entry of `files` would be reported again, as missing, by each asset that uses it.
        bool declared = files_begin(loader.files, name, value_get(document, "files"), errors);
        has_memory = read_all(&loader, value_get(document, "assets"), !declared, errors) &&
                     (!declared || scripts_read(&loader, value_get(document, "scripts"), errors));
    }
    Assets *assets = has_memory || errors_no_memory(errors) ? assets_retain(loader.assets) : NULL;
    loader_close(&loader);
    return assets;
}
