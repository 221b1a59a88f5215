#include "core/physics/solver/riders.h"

#include "core/physics/solver/circle_sweep.h"

#include <stdlib.h>

static void carry(Space *space, Mover *mover, int axis, double distance) {
    if (!mover->is_present || mover->is_static || distance == 0) {
        return;
    }
    if (mover->body->direct_control) {
        box_shift(&mover->box, axis, distance);
        return;
    }
    // From zero, so that a rider which meets nothing keeps its place to the last bit.
    double own = mover->moved[axis];
    mover->moved[axis] = 0;
    circle_sweep_push(space, mover, axis, distance);
    mover->moved[axis] = own + (mover->moved[axis] - distance);
}

void riders_carry(Space *space) {
    ARRAY_EACH(rider, &space->riders) {
        const Mover *carrier = &space->movers.items[rider->carrier];
        const Rider *above = rider->above == NO_SLOT ? NULL : &space->riders.items[rider->above];
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            double all = carrier->moved[axis] + (above ? above->carried[axis] : 0);
            carry(space, &space->movers.items[rider->slot], axis, all - rider->carried[axis]);
            rider->carried[axis] = all;
        }
    }
}

void riders_foresee(Space *space) {
    ARRAY_EACH(rider, &space->riders) {
        rider->foreseen = space_foresee(space, &space->movers.items[rider->carrier]);
        for (int axis = 0; axis < AXIS_COUNT && rider->above != NO_SLOT; axis++) {
            rider->foreseen.by[axis] += space->riders.items[rider->above].foreseen.by[axis];
        }
    }
}

static int compare_slots(const void *slot, const void *rider) {
    uint32_t wanted = *(const uint32_t *)slot, found = ((const Rider *)rider)->slot;
    return (wanted > found) - (wanted < found);
}

Shift riders_foreseen(const Space *space, const Mover *mover) {
    const Rider *rider = space->riders.count
                             ? bsearch(&mover->slot, space->riders.items, space->riders.count,
                                       sizeof *rider, compare_slots)
                             : NULL;
    return rider ? rider->foreseen : (Shift){0};
}
