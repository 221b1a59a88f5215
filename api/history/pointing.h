// Fills in `worldX` and `worldY` for a socket that has a view, so that its commands mean the same
// in a replay, which knows no view.
#pragma once

#include "api/history/step.h"

// For the step's checked inputs that have a pointer without them. `world` is at the step's `from`.
bool pointing_fill(Step *step, World *world, const char *view, const char *player, Arena *arena,
                   Error *err);
