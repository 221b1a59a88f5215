// Where bodies and solid tiles are in the world. Only this folder uses this.
#pragma once

#include "core/physics/tiles.h"
#include "core/sim/bodies/bodies.h"

// What a Tiles reads its cells from. It must stay where it is while the Tiles is in use.
typedef struct TileSource {
    Self self;
    Solids solids;
    Affine to_world;                         // From the top left of the object's cell (0, 0).
    int first[AXIS_COUNT], step[AXIS_COUNT]; // From the grid's cells to the object's.
} TileSource;

// False if nothing of the object collides.
bool place_tiles(Self self, TileSource *source, Tiles *tiles);

// The position and scale of an object, in the world.
typedef struct Placement {
    double position[AXIS_COUNT], scale[AXIS_COUNT];
} Placement;

Placement placement_in_parent(Self self, Placement own);
// Moves the object by an amount that is measured in the world.
void move_in_parent(Self self, const double moved[AXIS_COUNT]);

// Before scaling. `frame` is its object's size.
// False if the box is not finite.
static inline bool place_body(const Self *self, const BodyState *state, Box *box) {
    const Object *object = self->object;
    Size frame = object_size(*self);
    Placement place = {{object->x, object->y}, {object->scale_x, object->scale_y}};
    if (object->parent != NO_INDEX) {
        place = placement_in_parent(*self, place);
    }
    double origin[AXIS_COUNT] = {object->origin_x * frame.width, object->origin_y * frame.height};
    if (object->type->corner) {
        Point corner = object->type->corner(*self);
        origin[AXIS_X] -= corner.x;
        origin[AXIS_Y] -= corner.y;
    }
    double span = 0;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double start =
            place.position[axis] + place.scale[axis] * (state->offset[axis] - origin[axis]);
        double end = start + body_size(state, frame, axis) * place.scale[axis];
        box->min[axis] = maths_min(start, end);
        box->max[axis] = maths_max(start, end);
        span += end - start;
    }
    return isfinite(span);
}
