// `rates` and `bind`: what moves a property in every tick, without end.
#pragma once

#include "core/sim/world/scene.h"

// Both tables are sorted by object.

typedef struct Rate {
    uint32_t object;
    const Property *property;
    double per_second;
    double carry; // What a property that is always whole has rounded away so far.
} Rate;

typedef struct Bind {
    uint32_t object;
    Atom player;
    const Property *property;
    double low, high;
    bool vertical;
} Bind;

extern const Schema RATE_SCHEMA, BIND_SCHEMA;

// Gives the object the rates and binds of `changes`, where that replaces them.
bool rates_binds_replace(Self self, const Changes *changes, Error *err);
bool binds_step(World *world, Scene *scene, Error *err);
bool rates_step(World *world, Scene *scene, Error *err);
// Whether their results are the same however many ticks pass without input.
bool rates_binds_are_steady(const Scene *scene);
