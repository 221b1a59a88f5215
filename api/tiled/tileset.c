#include "api/tiled/reader.h"

#include <math.h>
#include <stdlib.h>

typedef struct SetReader {
    Loader *loader;
    const File *file;
    TileSet *set;
    Tile *tiles;
} SetReader;

static void read_sheet(SetReader *reader, const Node *node) {
    const Image *image = tiled_read_image(reader->loader, reader->file, node);
    Sheet *sheet = image ? loader_alloc(reader->loader, node, 1, sizeof *sheet) : NULL;
    if (!sheet) {
        return;
    }
    sheet->frame_width = (int)node_whole(node, "tilewidth", NODE_REQUIRED, 1, TILE_SIDE_MAX);
    sheet->frame_height = (int)node_whole(node, "tileheight", NODE_REQUIRED, 1, TILE_SIDE_MAX);
    sheet->margin = (int)node_whole(node, "margin", 0, 0, TILE_SIDE_MAX);
    sheet->spacing = (int)node_whole(node, "spacing", 0, 0, TILE_SIDE_MAX);
    // As in Tiled, the image decides how many columns there are, whatever the file says.
    if (sheet_cut(sheet, image)) {
        reader->set->sheet = sheet;
    }
}

static void read_look(TileSet *set, const Node *node) {
    static const char *const ALIGNMENTS[] = {"unspecified", "topleft",     "top",   "topright",
                                             "left",        "center",      "right", "bottomleft",
                                             "bottom",      "bottomright", NULL};
    static const char *const SIZES[] = {"tile", "grid", NULL};
    static const char *const FILLS[] = {"stretch", "preserve-aspect-fit", NULL};
    Node offset = node_map(node, "tileoffset");
    set->offset.x = node_number(&offset, "x", 0, -TILE_SIDE_MAX, TILE_SIDE_MAX);
    set->offset.y = node_number(&offset, "y", 0, -TILE_SIDE_MAX, TILE_SIDE_MAX);
    unsigned alignment = node_choice(node, "objectalignment", ALIGNMENTS);
    if (alignment) {
        unsigned across = (alignment - 1) % 3, down = (alignment - 1) / 3;
        set->has_alignment = true;
        set->alignment = (Point){across / 2.0, down / 2.0};
    }
    set->fills_cell = node_choice(node, "tilerendersize", SIZES);
    set->keeps_aspect = node_choice(node, "fillmode", FILLS);
}

static Quad read_picture(SetReader *reader, const Node *node) {
    const Image *image = tiled_read_image(reader->loader, reader->file, node);
    if (!image) {
        return (Quad){0};
    }
    int x = (int)node_whole(node, "x", 0, 0, image->width - 1);
    int y = (int)node_whole(node, "y", 0, 0, image->height - 1);
    int width = (int)node_whole(node, "width", 0, 0, image->width - x);
    int height = (int)node_whole(node, "height", 0, 0, image->height - y);
    width = width ? width : image->width - x;
    height = height ? height : image->height - y;
    return (Quad){.image = image, .source = {x, y, width, height}, .box = {0, 0, width, height}};
}

static void read_animation(Loader *loader, const Node *node, Tile *tile) {
    Node frames = node_list(node, "animation");
    uint32_t count = node_count(&frames);
    TileStep *steps = count ? loader_alloc(loader, node, count, sizeof *steps) : NULL;
    double end = 0;
    for (uint32_t i = 0; steps && i < count; i++) {
        Node frame = node_at(&frames, i);
        double duration = node_number(&frame, "duration", NODE_REQUIRED, 0, 1e12);
        // Tiled never leaves a frame of no duration.
        end += duration > 0 ? duration : INFINITY;
        steps[i] =
            (TileStep){(uint32_t)node_whole(&frame, "tileid", NODE_REQUIRED, 0, CELL_ID), end};
    }
    tile->steps = steps;
    tile->step_count = steps ? count : 0;
}

// Before Tiled 1.2, JSON had tiles in objects whose keys are their ids.
static Tile *add_tile(SetReader *reader, const Node *node) {
    Value key = value_string(node->key ? node->key : "");
    Node id =
        node->key ? (Node){&key, node->err, node->parent, node->key, 0} : node_member(node, "id");
    node_expect(node, VALUE_MAP);
    Tile *tile = &reader->tiles[reader->set->tile_count++];
    tile->id = (uint32_t)node_whole(&id, NULL, NODE_REQUIRED, 0, CELL_ID);
    tile->class_name = "";
    return tile;
}

static int compare_tiles(const void *first, const void *second) {
    const Tile *a = first, *b = second;
    return COMPARE(a->id, b->id);
}

static void sort_tiles(SetReader *reader, const Node *node) {
    qsort(reader->tiles, reader->set->tile_count, sizeof(Tile), compare_tiles);
    for (uint32_t i = 1; i < reader->set->tile_count; i++) {
        if (reader->tiles[i].id == reader->tiles[i - 1].id) {
            node_fail(node, "tile %u is described twice", reader->tiles[i].id);
        }
    }
}

// Before Tiled 1.2, JSON also kept their properties apart.
static void read_old_properties(SetReader *reader, const Node *list) {
    TileSet described = *reader->set;
    for (uint32_t i = 0; i < node_count(list); i++) {
        Node node = node_at(list, i);
        Tile *tile = add_tile(reader, &node);
        const Tile *twin = tile_details((TileRef){&described, tile->id});
        if (twin) {
            reader->set->tile_count--;
            tile = &reader->tiles[twin - described.tiles];
        }
        tile->properties = tiled_read_properties(reader->loader, &node);
    }
    sort_tiles(reader, list);
}

static void read_tiles(SetReader *reader, const Node *node) {
    Loader *loader = reader->loader;
    Node list = node_member(node, "tiles"), old = node_map(node, "tileproperties");
    if (list.value && list.value->type != VALUE_MAP) {
        node_expect(&list, VALUE_LIST);
    }
    size_t count = (size_t)node_count(&list) + node_count(&old);
    reader->set->tiles = reader->tiles = loader_alloc(loader, node, count, sizeof(Tile));
    if (!reader->tiles) {
        return;
    }
    for (uint32_t i = 0; i < node_count(&list); i++) {
        Node item = node_at(&list, i);
        Node properties = node_member(&item, "properties");
        Tile *tile = add_tile(reader, &item);
        tile->quad = read_picture(reader, &item);
        tile->class_name = tiled_read_class(loader, &item, "");
        tile->properties = tiled_read_properties(loader, &properties);
        read_animation(loader, &item, tile);
        tiled_read_shapes(loader, reader->file, &item, reader->set, tile);
    }
    sort_tiles(reader, &list);
    read_old_properties(reader, &old);
}

static void check_animations(const TileSet *set, const Node *node) {
    for (uint32_t i = 0; node_ok(node) && i < set->tile_count; i++) {
        const Tile *tile = &set->tiles[i];
        // Cropping a sheet leaves behind what was said of the tiles that are gone.
        bool exists = tile_picture((TileRef){set, tile->id}, &(Frame){0});
        for (uint32_t step = 0; exists && step < tile->step_count; step++) {
            if (!tile_picture((TileRef){set, tile->steps[step].tile}, &(Frame){0})) {
                node_fail(node, "the animation of tile %u shows tile %u, which does not exist",
                          tile->id, tile->steps[step].tile);
            }
        }
    }
}

static const void *read_set(Loader *loader, const File *file, const Node *node) {
    if (!value_get(node->value, "tilewidth") && !value_get(node->value, "tiles")) {
        node_fail(node, "this is no Tiled tileset: it has neither `tilewidth` nor `tiles`");
    }
    SetReader reader = {loader, file, loader_alloc(loader, node, 1, sizeof(TileSet)), NULL};
    if (!reader.set) {
        return NULL;
    }
    read_sheet(&reader, node);
    read_look(reader.set, node);
    read_tiles(&reader, node);
    check_animations(reader.set, node);
    return node_ok(node) ? reader.set : NULL;
}

TileRange tiled_read_range(Loader *loader, const File *file, const Node *node) {
    node_expect(node, VALUE_MAP);
    uint32_t first = (uint32_t)node_whole(node, "firstgid", NODE_REQUIRED, 1, CELL_ID);
    Node source = node_member(node, "source");
    if (source.value) {
        return (TileRange){first, tiled_read_file(loader, file, &source, read_set)};
    }
    const char *name = node_string(node, "name", NULL);
    const TileSet *set = read_set(loader, file, node);
    if (!set && name) {
        error_prefix(node->err, "tileset \"%s\": ", name);
    }
    return (TileRange){first, set};
}
