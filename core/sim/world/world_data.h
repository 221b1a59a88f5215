// The world's own `data`. Each member is an atom by itself, so that to read or write one costs
// nothing for the others.
#pragma once

#include "core/sim/world/scene.h"

extern const Schema DATA_MEMBER_SCHEMA;

Atom world_data_get(const World *world, const char *key); // A packed Value; 0 if there is none.

// These return false when memory runs out.

// Adds or replaces a member. A `value` of 0 removes it. `key` may not point into the world's atoms.
bool world_data_put(World *world, const char *key, Atom value);
// As data_set_member does it: `name` may have dots, and `value` may be null or "+=n".
bool world_data_set(World *world, Atom name, Atom value);
// Unpacks into `scratch` the members that `is_wanted`, or all if that is NULL.
typedef bool DataChoice(const void *user, const char *key);
bool world_data_open(const World *world, DataChoice *is_wanted, const void *user, Arena *scratch,
                     Value *out);
