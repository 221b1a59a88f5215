// The values of a tilemap's properties. Each is an atom, whose bytes snapshots store.
#pragma once

#include "core/model/assets/tile_map.h"
#include "core/model/property.h"

// The header of a map written in the document. A TileCell for each cell follows if `has_tiles`, and
// then a Solidity for each cell if `has_collision`.
typedef struct InlineMap {
    uint32_t zero; // Tells this from an asset's name, which never begins with NUL.
    uint32_t width, height;
    uint32_t has_tiles, has_collision;
    uint32_t frames_needed;
} InlineMap;

size_t inline_map_size(const InlineMap *map); // With what follows it.

typedef enum PickBy { PICK_TILES, PICK_LAYER, PICK_PROPERTY } PickBy;

typedef struct Pick {
    uint32_t by;
    uint32_t rest[]; // Tile numbers in rising order, or the bytes of a name.
} Pick;

extern const Kind KIND_TILE_MAP;  // An InlineMap, or the name of a Tiled asset.
extern const Kind KIND_TILE_PICK; // A Pick.
// Both are names, each followed by a NUL: those of layers, and the keys of `spawn`.
extern const Kind KIND_LAYER_NAMES, KIND_TILE_SPAWN;

bool names_include(const Atoms *atoms, Atom names, const char *name);
