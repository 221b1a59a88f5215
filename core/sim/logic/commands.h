// Carries out commands, whether from the timeline, a rule or a session.
#pragma once

#include "core/sim/world/scene.h"

// `event` gives $a and $b, and may be NULL. The events that it raises are left for the rules.
bool command_run(World *world, const Command *command, const Event *event, Error *err);
// Runs a command at the end of the world's tick, and the rules that it sets off.
bool world_command(World *world, const Command *command, const Halt *halt, Error *err);
