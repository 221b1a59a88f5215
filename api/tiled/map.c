#include "api/tiled/map.h"

#include "api/tiled/reader.h"
#include "api/tiled/xml.h"
#include "core/base/maths.h"

#include <math.h>
#include <stdlib.h>

#define PARALLAX_MAX 1e6

bool tiled_tree_is_map(const Value *tree) {
    const char *root = value_get_text(tree, XML_ROOT);
    return root ? strcmp(root, "map") == 0
                : value_get(tree, "tilesets") && value_get(tree, "layers");
}

static void read_grid(MapReader *reader, const Node *root) {
    static const char *const ORIENTATIONS[] = {[MAP_ORTHOGONAL] = "orthogonal",
                                               [MAP_ISOMETRIC] = "isometric",
                                               [MAP_STAGGERED] = "staggered",
                                               [MAP_HEXAGONAL] = "hexagonal",
                                               NULL};
    static const char *const ORDERS[] = {"right-down", "right-up", "left-down", "left-up", NULL};
    static const char *const AXES[] = {"y", "x", NULL};
    static const char *const INDICES[] = {"odd", "even", NULL};
    TileMap *map = reader->map;
    map->orientation = node_choice(root, "orientation", ORIENTATIONS);
    bool is_staggered = map->orientation == MAP_STAGGERED || map->orientation == MAP_HEXAGONAL;
    double least = is_staggered ? 2 : 1;
    map->tile_width = (int)node_whole(root, "tilewidth", NODE_REQUIRED, least, TILE_SIDE_MAX);
    map->tile_height = (int)node_whole(root, "tileheight", NODE_REQUIRED, least, TILE_SIDE_MAX);
    map->infinite = node_flag(root, "infinite", false);
    double unsized = map->infinite ? 0 : NODE_REQUIRED;
    reader->columns = (int)node_whole(root, "width", unsized, 0, CELL_FARTHEST / 4.0);
    map->rows = (int)node_whole(root, "height", unsized, 0, CELL_FARTHEST / 4.0);
    map->extent = (IntRect){0, 0, reader->columns, map->rows};
    unsigned order = node_choice(root, "renderorder", ORDERS);
    map->draws_up = order & 1;
    map->draws_left = order & 2;
    if (is_staggered) {
        map->stagger_x = node_choice(root, "staggeraxis", AXES);
        map->stagger_even = node_choice(root, "staggerindex", INDICES);
    }
    if (map->orientation == MAP_HEXAGONAL) {
        map->hex_side = (int)node_whole(root, "hexsidelength", 0, 0, TILE_SIDE_MAX);
    }
    map->parallax_origin.x = node_number(root, "parallaxoriginx", 0, -PIXELS_MAX, PIXELS_MAX);
    map->parallax_origin.y = node_number(root, "parallaxoriginy", 0, -PIXELS_MAX, PIXELS_MAX);
    // As in Tiled, a background that is no colour is none.
    Node lenient = {.value = root->value, .err = &(Error){0}};
    map->background = tiled_read_color(&lenient, "backgroundcolor", COLOR_CLEAR);
}

static int compare_ranges(const void *first, const void *second) {
    const TileRange *a = first, *b = second;
    return COMPARE(a->first, b->first);
}

static void widen_reach(TileMap *map, const TileSet *set) {
    if (set->sheet) {
        map->reach = tile_reach_with(map, map->reach, set, sheet_frame(set->sheet, 0).size);
    }
    for (uint32_t i = 0; i < set->tile_count; i++) {
        Rect box = set->tiles[i].quad.box;
        if (set->tiles[i].quad.image) {
            map->reach = tile_reach_with(map, map->reach, set, (Size){box.width, box.height});
        }
    }
}

static void read_tilesets(MapReader *reader, const Node *root) {
    TileMap *map = reader->map;
    Node list = node_list(root, "tilesets");
    uint32_t count = node_count(&list);
    TileRange *ranges = loader_alloc(reader->loader, root, count, sizeof *ranges);
    for (uint32_t i = 0; ranges && i < node_count(&list); i++) {
        Node node = node_at(&list, i);
        TileRange range = tiled_read_range(reader->loader, reader->file, &node);
        // Tiled gives an empty set the same first id as the next, which must be the one found.
        if (range.set && (range.set->sheet || range.set->tile_count) &&
            loader_check(reader->loader, 0, root->err)) {
            ranges[map->range_count++] = range;
            widen_reach(map, range.set);
        }
    }
    if (!ranges || !node_ok(root)) {
        return;
    }
    qsort(ranges, map->range_count, sizeof *ranges, compare_ranges);
    map->ranges = ranges;
    for (uint32_t i = 1; i < map->range_count; i++) {
        if (ranges[i].first == ranges[i - 1].first) {
            node_fail(&list, "two tilesets have the firstgid %u", ranges[i].first);
        }
    }
}

static size_t count_layers(const Value *holder) {
    size_t count = 0;
    VALUE_EACH_ITEM(layer, value_get(holder, "layers")) {
        count += 1 + count_layers(layer);
    }
    return count;
}

static void read_look(const Node *node, MapLayer *layer) {
    static const MapLayer TOP = {
        .visible = true, .opacity = 1, .tint = COLOR_WHITE, .parallax = {1, 1}};
    const MapLayer *group = layer->group ? layer->group : &TOP;
    layer->visible = node_flag(node, "visible", true) && group->visible;
    layer->opacity = node_number(node, "opacity", 1, 0, 1) * group->opacity;
    layer->tint = color_multiply(tiled_read_color(node, "tintcolor", COLOR_WHITE), group->tint);
    layer->parallax.x = node_number(node, "parallaxx", 1, -PARALLAX_MAX, PARALLAX_MAX);
    layer->parallax.y = node_number(node, "parallaxy", 1, -PARALLAX_MAX, PARALLAX_MAX);
    layer->parallax.x *= group->parallax.x;
    layer->parallax.y *= group->parallax.y;
    // Before Tiled 0.15 an image layer had its offset in `x` and `y`.
    bool is_old = layer->type == LAYER_IMAGE && !value_get(node->value, "offsetx") &&
                  !value_get(node->value, "offsety");
    layer->offset.x = node_number(node, is_old ? "x" : "offsetx", 0, -PIXELS_MAX, PIXELS_MAX);
    layer->offset.y = node_number(node, is_old ? "y" : "offsety", 0, -PIXELS_MAX, PIXELS_MAX);
    layer->offset.x += group->offset.x;
    layer->offset.y += group->offset.y;
}

static const MapLayer *read_layer(MapReader *reader, const Node *node, const MapLayer *group) {
    static const char *const TYPES[] = {[LAYER_TILES] = "tilelayer",
                                        [LAYER_OBJECTS] = "objectgroup",
                                        [LAYER_IMAGE] = "imagelayer",
                                        [LAYER_GROUP] = "group",
                                        NULL};
    MapLayer *layer = &reader->layers[reader->map->layer_count++];
    Node type = node_member(node, "type");
    node_expect(node, VALUE_MAP);
    const char *name = node_string(node, "name", "");
    node_expect(&type, VALUE_STRING);
    layer->type = node_choice(&type, NULL, TYPES);
    layer->name = loader_string(reader->loader, node, name);
    layer->group = group;
    read_look(node, layer);
    if (layer->type == LAYER_TILES) {
        tiled_read_cells(reader, node, layer);
    } else if (layer->type == LAYER_OBJECTS && reader->file) {
        tiled_read_objects(reader, node, layer);
    } else if (layer->type == LAYER_IMAGE && reader->file) {
        layer->image = tiled_read_image(reader->loader, reader->file, node);
        layer->repeat_x = node_flag(node, "repeatx", false);
        layer->repeat_y = node_flag(node, "repeaty", false);
    }
    if (!node_ok(node)) {
        error_prefix(node->err, "layer \"%s\": ", name);
    }
    return layer;
}

static void read_layers(MapReader *reader, const Node *holder, const MapLayer *group) {
    Node list = node_list(holder, "layers");
    for (uint32_t i = 0; i < node_count(&list); i++) {
        Node node = node_at(&list, i);
        const MapLayer *layer = read_layer(reader, &node, group);
        if (layer->type == LAYER_GROUP) {
            read_layers(reader, &node, layer);
        }
    }
}

// As in Tiled, an infinite map without tiles is one cell large.
static IntRect extent_of_chunks(const TileMap *map) {
    IntRect extent = {0};
    for (uint32_t i = 0; i < map->layer_count; i++) {
        const TileGrid *grid = &map->layers[i].grid;
        for (uint32_t at = 0; at < grid->count; at++) {
            const TileChunk *chunk = &grid->chunks[at];
            extent = int_rect_unite(
                extent, (IntRect){chunk->column, chunk->row, grid->width, grid->height});
        }
    }
    return int_rect_is_empty(extent) ? (IntRect){0, 0, 1, 1} : extent;
}

const TileMap *tiled_map_read(Loader *loader, const File *file, const Node *root) {
    const Value *element = value_get(root->value, XML_ROOT);
    if (!tiled_tree_is_map(root->value)) {
        node_fail(root, "this is no Tiled map: %s%s",
                  element ? "its root is not \"map\" but " : "it lacks `tilesets` or `layers`",
                  element ? value_show(element).text : "");
    }
    MapReader reader = {.loader = loader, .file = file};
    reader.map = loader_alloc(loader, root, 1, sizeof(TileMap));
    reader.layers = loader_alloc(loader, root, count_layers(root->value), sizeof(MapLayer));
    if (!reader.layers) {
        return NULL;
    }
    reader.map->layers = reader.layers;
    read_grid(&reader, root);
    if (file) {
        read_tilesets(&reader, root);
    }
    read_layers(&reader, root, NULL);
    if (reader.map->infinite) {
        reader.map->extent = extent_of_chunks(reader.map);
    }
    return node_ok(root) ? reader.map : NULL;
}

bool tiled_map_measure(Loader *loader, const Node *root, Rect *out) {
    const TileMap *map = tiled_map_read(loader, NULL, root);
    if (!map) {
        return false;
    }
    Point least = {0}, most = {0};
    for (uint32_t i = 0; i < map->layer_count; i++) {
        // A group counts only through what it holds.
        Point offset = map->layers[i].type == LAYER_GROUP ? (Point){0} : map->layers[i].offset;
        least = (Point){maths_min(least.x, floor(offset.x)), maths_min(least.y, floor(offset.y))};
        most = (Point){maths_max(most.x, ceil(offset.x)), maths_max(most.y, ceil(offset.y))};
    }
    Rect grid = tile_map_bounds(map);
    *out = (Rect){grid.x + least.x, grid.y + least.y, grid.width + most.x - least.x,
                  grid.height + most.y - least.y};
    return true;
}
