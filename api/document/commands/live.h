// Commands for a world that is already running, as a session gets them.
#pragma once

#include "core/sim/script/program.h"
#include "core/sim/world/world.h"

// A session's other commands, as lists.
typedef struct LiveOthers {
    Value waiting; // Accepted, and waiting for their ticks.
    Value past;    // Only the objects that they spawn are looked at.
} LiveOthers;

// Checks the list `commands`, found at `path`, without changing the simulation. A target must be in
// the document or the world, or be spawned by one of these commands or of the `others`, if any.
bool live_check(World *world, const Value *commands, const Path *path, const LiveOthers *others,
                Errors *errors);

// The tick that a checked command's `tick` or `at` names; -1 if it has neither.
int64_t live_tick(const Document *document, const Value *command);

// Runs one checked command at the world's tick, whichever it names, and the rules that it sets off:
// just as if it were at the end of the timeline. What a scheduled command passes over in silence,
// such as an id that is taken, is an error at `path` unless `scheduled`.
// After a failure the world can only be assigned to or destroyed.
bool live_run(World *world, const Value *command, const Path *path, bool scheduled,
              const Halt *halt, Errors *errors);

CommandRunner live_obey; // For the commands that scripts give.

// Whether `name` is an id or a group, in the document or the world: for checking parameters.
bool live_knows_target(World *world, const char *name);
