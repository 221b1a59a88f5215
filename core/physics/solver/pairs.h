// Separates or tests the pairs of one pairing, in order. The result is the same as trying every
// pair in turn, with the bodies where earlier pairs left them. The broad phase only skips pairs
// that do not overlap.
#pragma once

#include "core/physics/space.h"

// `pair_side` is the first of the pairing's two sides.
void pairs_visit(Space *space, uint32_t pair_side);
