// Runs a document's Lua against a world. A script keeps nothing between calls: all that lasts is in
// the world's tables.
//
// The first of these calls in a tick or a command borrows a sandbox, and script_end gives it back.
// What a script writes to `data` reaches the world at script_settle. A `code` is the atom of a
// chunk (see program.h), and errors are placed at that chunk.
#pragma once

#include "core/sim/world/sight.h"

// A rule's `if`, which can change nothing, and its `run`. `event` gives `a`, `b` and `event`.
bool script_test(World *world, Atom code, const Event *event, bool *holds, Error *err);
bool script_run(World *world, Atom code, const Event *event, Error *err);
// As script_run, with each of `members` as `a` that is alive at its turn, while the event's scene
// is the current one.
bool script_run_each(World *world, Atom code, const Event *event, Handles members, Error *err);
// Ends a rule: copies into the world the `data` that its runs have changed.
bool script_settle(World *world, Error *err);

// The `call` command. `arguments` is a packed list, or 0.
bool script_call(World *world, Atom name, Atom arguments, Error *err);

bool script_binds_step(World *world, Error *err); // The current scene's bound expressions.

// Makes the calls that `after` has put off until now, while the scene is the current one.
bool script_delays_step(World *world, Scene *scene, Error *err);
int64_t script_next_delay(const Scene *scene); // On the scene's clock.

// Gives each object that is VERDICT_ASKED the verdict of the view's `if`, with `own` as given. It
// is a whole run by itself, between ticks, and leaves the world as it was.
bool script_judge(Sight *sight, uint32_t own, Error *err);

// Ends a tick or a command, whether or not that has succeeded. The next has a new allowance.
void script_end(World *world);
