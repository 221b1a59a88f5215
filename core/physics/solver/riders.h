// Bodies that are attached to another: a container's children, where it has a body too.
#pragma once

#include "core/physics/space.h"

// Moves each rider as far as its carrier has gone since the last call, or up to a solid. Any
// shortfall is added to the rider's `moved`, which is thus always relative to its carrier.
void riders_carry(Space *space);
// Predicts how far the first riders_carry will take each rider. Call it before any body has moved.
void riders_predict(Space *space);
// The distance that riders_predict found; 0 for a body that has no carrier.
Shift riders_predicted(const Space *space, const Mover *mover);
