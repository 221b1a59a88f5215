// The parts of the reader of Tiled's files. Failures are sticky, in the nodes' `err`.
#pragma once

#include "api/tiled/map.h"
#include "core/model/assets/tile_map.h"

// The farthest that anything may be from a map's origin, in pixels, and the largest tile.
#define PIXELS_MAX 1e12
#define TILE_SIDE_MAX 1e6

typedef struct MapReader {
    Loader *loader;
    const File *file; // NULL while the map is only being measured.
    TileMap *map;
    int columns; // As written.
    MapLayer *layers;
    double cells; // Read so far, in all layers.
} MapReader;

// files.c: what maps, tilesets and templates all have.

// Reads the file that the text at `src` names through `read`, unless that was done before.
const void *tiled_read_file(Loader *loader, const File *holder, const Node *src, FileReader read);
// The image of a tileset, a tile or a layer; NULL if it has none.
const Image *tiled_read_image(Loader *loader, const File *file, const Node *owner);
Color tiled_read_color(const Node *node, const char *key, Color fallback);
const char *tiled_read_class(Loader *loader, const Node *node, const char *fallback);

// properties.c. `node` is the list or object of properties, or absent. The result is a map, or
// null.
Value tiled_read_properties(Loader *loader, const Node *node);

// tileset.c. `node` is a tileset as a map or template lists it.
TileRange tiled_read_range(Loader *loader, const File *file, const Node *node);

// cells.c and objects.c.
void tiled_read_cells(MapReader *reader, const Node *node, MapLayer *layer);
void tiled_read_objects(MapReader *reader, const Node *node, MapLayer *layer);

// shapes.c. `node` is a tile of `set`, whose id and picture have been read.
void tiled_read_shapes(Loader *loader, const File *file, const Node *node, TileSet *set,
                       Tile *tile);
