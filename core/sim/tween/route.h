// A tween's `path`. As a track begins, the path object's line is copied as a route: straight pieces
// in the target's own coordinates, with their distances. The track then depends on time alone.
#pragma once

#include "core/sim/world/scene.h"

// Sets `*route` to an atom; or to 0, if no such path exists or it has no length.
bool route_make(Self target, Atom path_id, Atom *route, Error *err);
// Puts the target `share` of the way along. Past an end it waits there, or goes on round a loop.
void route_place(Self target, Atom route, double share, bool turns);
