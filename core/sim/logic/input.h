// The `input` command: changes a player's keys and pointer, and raises their events.
#pragma once

#include "core/sim/world/scene.h"

bool input_apply(World *world, const InputSpec *input, Error *err);
void input_consume(World *world); // Once a tick has read the input: presses are no longer new.
