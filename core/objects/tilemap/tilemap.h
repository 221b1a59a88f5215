// The insides of the `tilemap` type.
#pragma once

#include "core/objects/tilemap/edits.h"
#include "core/objects/tilemap/kinds.h"
#include "core/sim/world/scene.h"

typedef struct Tilemap {
    Atom map, texture, layers, spawn, solid, one_way;
    bool parallax, shapes;
    // Bounds the cells that edits have added to an infinite map; right and bottom are excluded.
    double edited_left, edited_top, edited_right, edited_bottom;
} Tilemap;

// What a tilemap object shows. An inline map is wrapped in a TileMap of one layer, so the rest of
// the code knows only one form. A Level points into itself, and into the world's atoms.
typedef struct Level {
    const TileMap *map;
    const Tilemap *own;
    const Document *document;
    const Atoms *atoms;
    const Array *edits;
    bool is_inline;
    const uint8_t *collision; // An inline map's, or NULL.
    struct {
        TileMap map;
        MapLayer layer;
        TileChunk chunk;
        TileRange range;
        TileSet set;
    } wrapper;
} Level;

// False if the object has no map, in which case it also fails its check.
bool level_open(Self self, Level *level);
// Whether `layers` lets the layer in, by its own name or a group's.
bool level_has_layer(const Level *level, const MapLayer *layer);
bool layer_is_named(const MapLayer *layer, const char *name); // Itself, or one of its groups.
// What a tile layer holds in a cell, with its edits.
TileCell level_cell(const Level *level, uint32_t layer, int column, int row);

extern const Kind KIND_TILE_CHANGES; // Only shown, and from the object rather than a value.

bool tilemap_solids(Self self, Solids *out);
Solidity tilemap_solidity_at(Self self, Point at); // `at` is in its own space.
bool tilemap_draw(Self self, Canvas *canvas, const Paint *paint, Error *err);

// One layer being drawn.
typedef struct Brush {
    const Level *level;
    const MapLayer *layer;
    Canvas *canvas;
    Paint paint;  // From the map's pixels, parallax included but not the layer's offset.
    Rect visible; // In the same space, but less the layer's offset.
    Color tint;   // The tilemap's own, without the layer's.
    double time;  // Of its scene, in ms.
    Error *err;
} Brush;

bool brush_draw_cells(const Brush *brush);
bool brush_draw_text(const Brush *brush, const MapObject *object);
// The picture that `tile` shows now, flipped as `cell` says, stretched over `box`.
Quad brush_quad(const Brush *brush, TileRef tile, TileCell cell, Rect box);
