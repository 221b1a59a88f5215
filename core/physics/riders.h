// Bodies that are attached to another: a container's children, where it has a body too.
#pragma once

#include "core/physics/space.h"

// Takes each rider as far as its carrier has gone since the last call, or up to a solid. What it
// falls short by is added to its `moved`, which is thus always relative to its carrier.
void riders_carry(Space *space);
