// The commands that change a player, and raise their events: `input`, `join`, `disconnect` and
// `leave`.
#pragma once

#include "core/sim/world/scene.h"

bool input_apply(World *world, const InputSpec *input, Error *err);
bool input_join(World *world, Atom name, Error *err);
// These two do nothing for a player who is not there.
bool input_disconnect(World *world, Atom name, Error *err);
bool input_leave(World *world, Atom name, Error *err);

void input_consume(World *world); // Once a tick has read the input: presses are no longer new.
