#include "core/physics/solver/circle_sweep.h"

#include "core/physics/solver/meeting.h"
#include "core/physics/solver/solids.h"

// Where a static circle lies, seen from a moving one.
typedef struct Bearing {
    double ahead, aside; // From centre to centre.
    double reach;        // The sum of their radii.
} Bearing;

static Bearing bearing_of(const Box *solid, const Box *box, const double heading[AXIS_COUNT]) {
    double x = box_centre(solid, AXIS_X) - box_centre(box, AXIS_X);
    double y = box_centre(solid, AXIS_Y) - box_centre(box, AXIS_Y);
    return (Bearing){x * heading[AXIS_X] + y * heading[AXIS_Y],
                     fabs(x * heading[AXIS_Y] - y * heading[AXIS_X]),
                     box_radius(box) + box_radius(solid)};
}

// The distance to go until the centres are `apart`; INFINITY if they never come so near.
static double run_until(Bearing bearing, double apart) {
    if (bearing.ahead <= 0 || bearing.aside >= apart) {
        return INFINITY;
    }
    return maths_max(bearing.ahead - sqrt(apart * apart - bearing.aside * bearing.aside), 0);
}

// Cuts `move` short at the first static circle, and returns whether there was one.
static bool shorten(Space *space, const Mover *mover, double move[AXIS_COUNT]) {
    double length = length_of(move), shortest = length;
    if (length <= box_radius(&mover->box) / 2) {
        return false;
    }
    double heading[AXIS_COUNT] = {move[AXIS_X] / length, move[AXIS_Y] / length};
    const Indices *circles = solids_statics_along(space, mover, move, true);
    ARRAY_EACH(slot, circles) {
        Bearing bearing = bearing_of(&space->movers.items[*slot].box, &mover->box, heading);
        // A move that is short, or that ends before the centre, is undone by separation.
        if (length > bearing.reach / 2 && bearing.ahead < length) {
            shortest = maths_min(shortest, run_until(bearing, bearing.reach - TOUCH_DEPTH));
        }
    }
    for (int axis = 0; axis < AXIS_COUNT && shortest < length; axis++) {
        move[axis] = heading[axis] * shortest;
    }
    return shortest < length;
}

void circle_sweep_stop(Space *space, const Mover *mover, double move[AXIS_COUNT]) {
    if (!mover->is_round || !solids_has_statics(space, mover) ||
        length_of(move) <= box_radius(&mover->box) / 2) {
        return;
    }
    shorten(space, mover, move);
    // A floor or a wall may turn the move toward another circle.
    double turned[AXIS_COUNT] = {move[AXIS_X], move[AXIS_Y]};
    solids_dry_run(space, mover, turned);
    if ((turned[AXIS_X] != move[AXIS_X] || turned[AXIS_Y] != move[AXIS_Y]) &&
        shorten(space, mover, turned)) {
        move[AXIS_X] = turned[AXIS_X];
        move[AXIS_Y] = turned[AXIS_Y];
    }
}

void circle_sweep_push(Space *space, Mover *mover, int axis, double distance) {
    double room = fabs(distance);
    if (mover->is_round && room > 0 && isfinite(room)) {
        double move[AXIS_COUNT] = {0}, heading[AXIS_COUNT] = {0};
        move[axis] = distance;
        heading[axis] = copysign(1, distance);
        const Indices *circles = solids_statics_along(space, mover, move, true);
        ARRAY_EACH(slot, circles) {
            Bearing bearing = bearing_of(&space->movers.items[*slot].box, &mover->box, heading);
            room = maths_min(room, run_until(bearing, bearing.reach));
        }
    }
    if (!solids_sweep(space, mover, axis, copysign(room, distance)) &&
        room < fabs(distance) - SLACK) {
        Side side = side_toward(axis, distance);
        mover->body->blocked[side] = mover->body->touching[side] = true;
    }
}
