#include "core/physics/solver/riders.h"

#include "core/physics/solver/circle_sweep.h"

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

void riders_predict(Space *space) {
    ARRAY_EACH(rider, &space->riders) {
        rider->predicted = space_predict(space, &space->movers.items[rider->carrier]);
        for (int axis = 0; axis < AXIS_COUNT && rider->above != NO_SLOT; axis++) {
            rider->predicted.by[axis] += space->riders.items[rider->above].predicted.by[axis];
        }
    }
}

Shift riders_predicted(const Space *space, const Mover *mover) {
    const Rider *riders = space->riders.items;
    uint32_t at = 0, count = space->riders.count;
    LOWER_BOUND(at, count, i, riders[i].slot < mover->slot)
    return at < count && riders[at].slot == mover->slot ? riders[at].predicted : (Shift){0};
}
