// A map of tiles, as Tiled describes one. It lives in a document's assets and never changes.
// Positions are in the map's pixels, which are Tiled's.
#pragma once

#include "core/base/values/value.h"
#include "core/model/assets/assets.h"

// A tile's global id, or 0 for none, under four bits that flip or turn it.
typedef uint32_t TileCell;

#define CELL_FLIP_X 0x80000000U
#define CELL_FLIP_Y 0x40000000U
#define CELL_DIAGONAL 0x20000000U // On a hexagonal map, a turn of 60 degrees.
#define CELL_TURN_120 0x10000000U // Only on a hexagonal map.
#define CELL_ID 0x0FFFFFFFU

// No cell lies farther from (0, 0), so the difference of any two columns or rows fits an int.
enum { CELL_FARTHEST = 1 << 29 };

typedef struct TileStep {
    uint32_t tile; // In the same set.
    double end;    // In ms from the start of the loop; infinite for a step that is never left.
} TileStep;

typedef enum MapShape {
    SHAPE_RECTANGLE,
    SHAPE_ELLIPSE,
    SHAPE_POINT,
    SHAPE_POLYGON,
    SHAPE_POLYLINE,
    SHAPE_TEXT,
    SHAPE_TILE,
} MapShape;

// A shape from the collision editor, in the pixels of its tile's picture.
typedef struct TileShape {
    MapShape form; // A polygon, a polyline, or an upright rectangle by two opposite corners.
    const Point *points;
    uint32_t count; // At least 2.
} TileShape;

// A tile that has more to it than a place in its set's sheet.
typedef struct Tile {
    uint32_t id;
    Quad quad; // Its own picture, if `image` is set.
    const TileStep *steps;
    uint32_t step_count;
    const TileShape *shapes;
    uint32_t shape_count;
    const char *class_name;
    Value properties;
} Tile;

typedef struct TileSet {
    const Sheet *sheet; // NULL for a collection of images.
    const Tile *tiles;  // By id.
    uint32_t tile_count;
    Point offset;
    bool has_alignment;
    Point alignment;        // Where a tile object's anchor is, as a share of its size.
    bool fills_cell;        // In a tile layer its tiles are stretched to the map's cell.
    bool keeps_aspect;      // A stretched tile keeps its shape, and is centred.
    double shapes_overhang; // The most that a shape reaches out of its tile, as a share of that.
} TileSet;

// A set as one map numbers it.
typedef struct TileRange {
    uint32_t first;
    const TileSet *set;
} TileRange;

typedef struct TileRef {
    const TileSet *set; // NULL for none.
    uint32_t id;
} TileRef;

typedef struct TileChunk {
    int column, row;       // Of its top left cell.
    const TileCell *cells; // By rows.
} TileChunk;

// Chunks of one size that are aligned with each other, sorted by row and then column. A finite
// layer is a single chunk.
typedef struct TileGrid {
    int width, height; // Of a chunk.
    const TileChunk *chunks;
    uint32_t count;
} TileGrid;

typedef struct MapText {
    const char *text;
    size_t size;
    uint64_t hash;      // hash_bytes of the text.
    const char *family; // The name of its font.
    double font_size;
    Color color;
    bool wraps, bold, italic, underline, strikeout;
    Point align; // The shares of the box's spare room that lie to the left of it, and above it.
} MapText;

typedef struct MapObject {
    const char *name, *class_name;
    const char *type; // Only where a file gives both `class` and `type`; else "".
    MapShape shape;
    bool visible;
    double opacity;
    Point at; // As written: on an isometric map, along the grid's axes.
    Size size;
    double rotation; // In degrees.
    const Point *points;
    uint32_t point_count;
    TileRef tile;
    TileCell flips;
    const MapText *text; // For SHAPE_TEXT.
    Value properties, template_properties;
} MapObject;

typedef enum LayerType { LAYER_TILES, LAYER_OBJECTS, LAYER_IMAGE, LAYER_GROUP } LayerType;

typedef struct MapLayer {
    LayerType type;
    const char *name;
    const struct MapLayer *group; // Or NULL.

    // These include the values of the groups that the layer is in.
    bool visible;
    double opacity;
    Color tint;
    Point offset, parallax;

    TileGrid grid;
    Rect reach; // The area that any of its tiles covers, from the bottom left of its cell.

    const MapObject *objects; // As written.
    const uint32_t *draw_order;
    uint32_t object_count;

    const Image *image; // May be NULL.
    bool repeat_x, repeat_y;
} MapLayer;

typedef enum Orientation {
    MAP_ORTHOGONAL,
    MAP_ISOMETRIC,
    MAP_STAGGERED,
    MAP_HEXAGONAL
} Orientation;

struct TileMap {
    Orientation orientation;
    int tile_width, tile_height;
    bool draws_up, draws_left; // The order of an orthogonal map's tiles.
    bool stagger_x, stagger_even;
    int hex_side;
    int rows; // The map's `height`, which moves an isometric map's first cell to the right.
    bool infinite;
    IntRect extent; // In cells. Of an infinite map, the blocks that hold tiles.
    Point parallax_origin;
    Color background;   // Clear if it has none.
    SheetFilter filter; // For all its pictures.

    const TileRange *ranges; // By `first`.
    uint32_t range_count;
    Rect reach;             // What any tile of any set would cover, from its cell's bottom left.
    const MapLayer *layers; // Back to front, each group before what it holds.
    uint32_t layer_count;
};

// Tiles and cells: tile_map.c.

const Tile *tile_details(TileRef tile); // NULL for a tile that has none.
// False if its set has no such tile. `out` gets the tile's size and picture.
bool tile_picture(TileRef tile, Frame *out);
// The tile that an animated one shows `ms` into its scene; any other tile shows itself.
TileRef tile_shown(TileRef tile, double ms);
// Its `set` is NULL if the cell is empty, or no set has its tile.
TileRef tile_map_find(const TileMap *map, TileCell cell);

// The index of the first chunk that holds that cell or comes after it.
uint32_t tile_grid_seek(const TileGrid *grid, int column, int row);
TileCell tile_grid_at(const TileGrid *grid, int column, int row);

// What `spawn` can call an object, in the order tried. Returns how many names there are.
enum { OBJECT_NAMES_MAX = 4 };
size_t map_object_names(const MapObject *object, const char *names[OBJECT_NAMES_MAX]);

// Where things are: tile_geometry.c.

Rect rect_union(Rect a, Rect b); // The least that holds both.

Point tile_map_anchor(const TileMap *map, int column, int row); // The bottom left of a cell's box.
// At least the cells whose anchors lie in `area`.
IntRect tile_map_cells_in(const TileMap *map, Rect area);
// The cell that holds a point. False if the point is beyond all cells that a map can have.
bool tile_map_cell_at(const TileMap *map, Point at, int *column, int *row);
Rect tile_map_bounds(const TileMap *map);                // The box around the cells of its extent.
bool tile_map_is_shifted(const TileMap *map, int index); // Whether that row or column is staggered.

// Where a tile of that size lies, from its cell's anchor and before any turn.
Rect tile_box_in_cell(const TileMap *map, const TileSet *set, Size size, TileCell cell);
// From the pixels of such a tile's picture to its cell's anchor, on an orthogonal map.
Affine tile_transform_in_cell(const TileMap *map, const TileSet *set, Size size, TileCell cell);
// `reach`, grown to hold such a tile however it is flipped or turned.
Rect tile_reach_with(const TileMap *map, Rect reach, const TileSet *set, Size size);
// Where a tile of that size lies when it is stretched into `slot`, its set's offset included.
Rect tile_box_in_slot(const TileSet *set, Size size, Rect slot);

// From an object's own space to the map's, without its layer's offset.
Affine map_object_transform(const TileMap *map, const MapObject *object);
Rect map_object_box(const TileMap *map, const MapObject *object); // In its own space.

// How an object lies once its flips have counted.
typedef struct TilePose {
    Affine place; // From the space of `box` to the map's, without the layer's offset.
    Rect box;
    TileCell flips; // Of the picture, within `box`.
    double turn;    // Of `place`, in degrees.
} TilePose;

// `box` is the object's own, or that of its tile's picture.
TilePose map_object_pose(const TileMap *map, const MapObject *object, Rect box);
