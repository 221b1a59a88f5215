// `rates` and `bind`: what moves a property in every tick, without end.
#pragma once

#include "core/sim/world/scene.h"

// Gives the object the rates and binds of `changes`, where that replaces them.
bool rates_binds_replace(Self self, const Changes *changes, Error *err);
bool binds_step(World *world, Scene *scene, Error *err);
bool rates_step(World *world, Scene *scene, Error *err);
// Whether rates and binds give the same result however many ticks pass without input.
bool rates_binds_are_steady(const Scene *scene);
