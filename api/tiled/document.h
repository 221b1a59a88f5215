// Where Tiled maps meet documents. Both directions give ordinary document values.
#pragma once

#include "api/files/files.h"
#include "core/base/halt.h"
#include "core/base/limits.h"
#include "core/base/values/value.h"
#include "core/draw/geometry.h"

typedef struct TileMap TileMap;

// Whether what was given as a document is to be read as a Tiled map. With a NULL `parsed` that is
// whether `text` is XML: so ask before parsing it as JSON, and again after.
bool tiled_is_map(const void *text, size_t size, const Value *parsed);

// Makes, in `arena`, the document that shows that map. It holds the map itself as a data: URI, so
// it can be stored and replayed like any other. `text` may be NULL if there is `parsed`.
bool tiled_as_document(const void *text, size_t size, const Value *parsed, const Limits *limits,
                       const Halt *halt, Arena *arena, Value *out, Error *err);

// Makes, in `arena`, the document that shows a world whose own path is `name`, or NULL. It names
// each map, also those that a pattern has found, so once stored it no longer looks for any.
bool tiled_world_as_document(const Value *world, const char *name, Files *files,
                             const Limits *limits, const Halt *halt, Arena *arena, Value *out,
                             Error *err);

typedef struct SpawnDesc {
    const TileMap *map;
    const Value *spawn; // The tilemap's: from class or name to prefab.
    Affine placement;   // From the map's pixels to the space that the tilemap is in.
    // Whether an object made from `prefab` has that property, and whether the prefab gives it.
    bool (*has)(const void *user, const char *prefab, const char *property);
    bool (*gives)(const void *user, const char *prefab, const char *property);
    const Value *(*data)(const void *user, const char *prefab); // Its own `data`, or NULL.
    const void *user;
    const Limits *limits;
} SpawnDesc;

// Makes, in `arena`, the list of what a tilemap spawns, in order:
// {"prefab", "x", "y"}, and where they apply its size, turn, flips and "data".
bool tiled_spawns(const SpawnDesc *desc, Arena *arena, Value *out, Error *err);
