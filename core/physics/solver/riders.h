// Bodies that are attached to another: a container's children, where it has a body too.
#pragma once

#include "core/physics/space.h"

// Takes each rider as far as its carrier has gone since the last call, or up to a solid. What it
// falls short by is added to its `moved`, which is thus always relative to its carrier.
void riders_carry(Space *space);
// Works out how far the first such call will take each rider, before any body has moved.
void riders_foresee(Space *space);
// That distance; 0 for a body that rides on none.
Shift riders_foreseen(const Space *space, const Mover *mover);
