// Finds the rules that may answer an event, so that a scene with a rule for each of its thousand
// coins does not try them all on every event.
//
// Each rule is listed under one of its filters: the one that it shares with the fewest other rules.
#pragma once

#include "core/sim/world/scene.h"

// Fills in `scene->listeners`, from its rules. False when memory runs out.
bool listeners_list(SceneSpec *scene, Arena *arena);

// Fills `world->listeners` with one listener for each rule of the current scene that may match the
// event, in the order of the rules. False when memory runs out.
bool listeners_find(World *world, const Event *event);
