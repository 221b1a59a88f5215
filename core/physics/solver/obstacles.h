// Finds the solids that lie ahead of a body on one axis: tiles, static bodies and the world's edge.
#pragma once

#include "core/physics/space.h"

// How a sweep ends.
typedef enum SweepStop {
    STOP_SQUARE, // Freely, or with both taken for boxes.
    STOP_FACE,   // With a circle on a box's face.
    STOP_CORNER, // With a circle on a box's corner.
} SweepStop;

// A solid that a sweep would run into, were nothing nearer.
typedef struct Obstacle {
    double gap;
    Touch touch;
    SweepStop stop;
} Obstacle;

// Which static bodies a search is for.
typedef enum Sought {
    SOUGHT_RIMS,   // The circles that a round mover meets.
    SOUGHT_FACES,  // The others, but for one-way bodies.
    SOUGHT_FLOORS, // The others, with one-way bodies.
} Sought;

// Whether any static body may be solid to the mover.
static inline bool solids_has_statics(const Space *space, const Mover *mover) {
    return space->statics.entries.count && space_collides(space, mover);
}

// The mover collides with the first so many of the space's grids.
static inline uint32_t obstacles_grid_count(const Space *space, const Mover *mover) {
    return mover->body->collide_tiles ? space->grids.count : 0;
}

// The slots, in order, of the static bodies in `region` that the mover collides with. Valid until
// the next call.
const Indices *obstacles_statics_in(Space *space, const Mover *mover, const Box *region,
                                    Sought sought);
// The contact of that side of a mover with a static body that it collides with.
Touch obstacles_touch(const Space *space, const Mover *mover, const Mover *solid, Side side);

// These add to the space's `obstacles` what a move of `distance` toward `side` would run into.

// For `part`, which is the mover's box, or as much of it as is clear of a slope.
void obstacles_add(Space *space, const Mover *mover, const Box *part, Side side, double distance);
// For one piece of a tile, which is `gap` ahead.
void obstacles_add_piece(Space *space, const Mover *mover, const TilePiece *piece, Side side,
                         double gap, double distance);

// The least gap among the space's `obstacles`, or INFINITY.
static inline double obstacles_nearest(const Space *space) {
    double nearest = INFINITY;
    ARRAY_EACH(obstacle, &space->obstacles) {
        nearest = maths_min(nearest, obstacle->gap);
    }
    return nearest;
}
