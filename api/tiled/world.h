// A Tiled world: maps that lie side by side.
#pragma once

#include "api/files/files.h"
#include "api/files/node.h"
#include "core/base/halt.h"
#include "core/draw/geometry.h"

typedef struct WorldMap {
    const char *src; // Borrowed from the world's tree, or from the Files.
    Point at;        // Of the map's pixel (0, 0).
} WorldMap;

typedef ARRAY(WorldMap) WorldMaps;

bool tiled_tree_is_world(const Value *tree);
// Adds the maps that it lists, and then those that its patterns find among `files`, by name.
bool tiled_world_read(const Node *root, Files *files, const Limits *limits, const Halt *halt,
                      WorldMaps *out);

// Makes, in `arena`, the document that shows `view` of the maps. Their ids are "map1", "map2" and
// so on if `is_numbered`, and else the only one's is "map".
bool tiled_show_maps(const WorldMap *maps, uint32_t count, bool is_numbered, Rect view,
                     Arena *arena, Value *out, Error *err);
