// Making, changing and destroying objects.
#pragma once

#include "core/sim/world/scene.h"

// Builds every scene of an empty world.
bool scenes_build(World *world, Error *err);
// Destroys all that is in the current scene, and builds it again as written.
bool scene_restart(World *world, Error *err);

// Makes the object, with its children, map objects and tweens. `parent` may be NO_INDEX.
bool object_spawn(World *world, uint32_t scene, uint32_t parent, const ObjectSpec *spec,
                  Handle *made, Error *err);
// An id of the spec or its children that is in use, or 0.
Atom object_taken_id(World *world, const ObjectSpec *spec);
// Applies a `set`, skipping any value that the object cannot take, such as a missing frame.
bool object_change(Self self, const Changes *changes, Error *err);
void object_destroy(Self self); // With its children.

typedef struct ObjectTrial {
    const TileChange *tile; // A `setTile` that the object must accept too, or NULL.
    Affine placement;       // On success: from the object's own space to its parent's.
    const char *key;        // On failure: the value to blame, or NULL.
} ObjectTrial;

// Validates a spec by making its object in `world`, from world_create_empty, and then emptying it.
bool object_try(World *world, const ObjectSpec *spec, ObjectTrial *trial, Error *err);
