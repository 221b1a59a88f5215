// Takes the pairs of one pairing in order. The result is that of trying every pair in turn, each
// where the pairs before have left it; the broad phase only skips those that do not overlap.
#pragma once

#include "core/physics/space.h"

// `side` is the first of the pairing's two.
void pairs_visit(Space *space, uint32_t pair_side);
