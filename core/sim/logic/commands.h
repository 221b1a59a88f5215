// Carries out commands, whether from the timeline, a rule or a session.
#pragma once

#include "core/sim/world/scene.h"

// `event` gives $a and $b, and may be NULL. The events that it raises are left for the rules.
bool command_run(World *world, const Command *command, const Event *event, Error *err);
