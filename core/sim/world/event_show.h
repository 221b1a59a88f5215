// An event as state shows it, which is also how a script sees it.
#pragma once

#include "core/sim/world/scene.h"

enum { EVENT_MEMBERS_MAX = 16 };

// Makes a map in `members`, which borrows from the world and from `scratch`. False when memory runs
// out.
bool event_show(const World *world, const Event *event, Member members[EVENT_MEMBERS_MAX],
                Arena *scratch, Value *out);
