// A Tiled world: maps that lie side by side.
#pragma once

#include "api/files/loader.h"

typedef struct WorldMap {
    const char *src; // Borrowed from the world's tree, or from the Files.
    Point at;        // Of the map's pixel (0, 0).
} WorldMap;

typedef ARRAY(WorldMap) WorldMaps;

bool tiled_tree_is_world(const Value *tree);
// Adds the maps that it lists, and then those that its patterns find among the loader's files, by
// name.
bool tiled_world_read(const Node *root, const Loader *loader, WorldMaps *out);
