// A body on the floors of tiles' polygons. It stands on one by the middle of its feet, so its
// uphill corner lies within the hill. Each half of its box therefore ends at a sole of its own: the
// height that the middle would have climbed to, had it walked to that side's edge. What lies below
// a sole belongs to the hill and is no obstacle.
//
//        +---+---+
//        |   |   |_______  <- the right half's sole
//        |   |  /#######
//        +---+/#########   <- the feet, and the left half's sole
//          _/###########
#pragma once

#include "core/physics/space.h"

// Whether the mover collides with any tiles by their shapes. The rest is only for such a mover.
static inline bool slopes_apply(const Space *space, const Mover *mover) {
    return space->has_shapes && mover->body->collide_tiles;
}

// Lifts a body whose feet are inside a polygon, by no more than `most`, onto its floor.
void slopes_surface(Space *space, Mover *mover, double most);
// The left and right halves of `box`, down to their soles.
void slopes_halve(Space *space, const Box *box, Box halves[2]);
// These replace the space's `obstacles` by those of a move of `distance` up, or down.
void slopes_find_above(Space *space, const Mover *mover, double distance);
void slopes_find_below(Space *space, const Mover *mover, double distance);
// Moves the mover along x and over the floors on its way. Leaves in the space's `obstacles` those
// that it has stopped flush with.
void slopes_walk(Space *space, Mover *mover, double distance);
