#include "core/physics/solver/corners.h"

#include "core/physics/solver/meeting.h"
#include "core/physics/solver/solids.h"

// A body that is turned so often in one tick is wedged between corners.
enum { MOST_GLANCES = 4 };

// The first static body on a straight move, or NULL.
static const Mover *first_in_line(Space *space, const Mover *mover, const double move[AXIS_COUNT],
                                  Impact *first) {
    const Mover *found = NULL;
    *first = (Impact){.time = 1};
    const Indices *statics = solids_statics_along(space, mover, move, false);
    ARRAY_EACH(slot, statics) {
        Fit fit = fit_between(mover, &space->movers.items[*slot]);
        Impact impact = fit_impact(&fit, move);
        if (impact.time < first->time) {
            *first = impact;
            found = &space->movers.items[*slot];
        }
    }
    return found;
}

// Takes `share` of the move in a straight line. False if a tile or the edge is in the way.
static bool advance(Space *space, Mover *mover, double move[AXIS_COUNT], double share) {
    const double leg[AXIS_COUNT] = {move[AXIS_X] * share, move[AXIS_Y] * share};
    double allowed[AXIS_COUNT] = {leg[AXIS_X], leg[AXIS_Y]};
    Mover unpaired = *mover;
    unpaired.slot = NO_SLOT;
    solids_dry_run(space, &unpaired, allowed);
    if (allowed[AXIS_X] != leg[AXIS_X] || allowed[AXIS_Y] != leg[AXIS_Y]) {
        return false;
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        mover_shift(mover, axis, leg[axis]);
        move[axis] -= leg[axis];
    }
    return true;
}

// A body that lies against a floor or a wall goes along it, so that part of its move comes first.
static void lean_on_faces(Space *space, Mover *mover, double move[AXIS_COUNT]) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double allowed[AXIS_COUNT] = {0};
        allowed[axis] = move[axis];
        if (solids_dry_run(space, mover, allowed) != STOP_CORNER && fabs(allowed[axis]) <= SLACK) {
            solids_run(space, mover, axis, move[axis]);
            move[axis] = 0;
        }
    }
}

// Reduces `move` to its part along the tangent, or to nothing after a bounce.
static void glance(Space *space, Mover *mover, const double normal[AXIS_COUNT],
                   double move[AXIS_COUNT]) {
    Side side = side_facing(normal);
    mover->body->blocked[side] = mover->body->touching[side] = true;
    bool bounces = body_glance(mover->body, &space->forces, normal);
    double inward = dot(move, normal);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        move[axis] = bounces ? 0 : move[axis] - inward * normal[axis];
    }
}

// Whether sweeping would give a circle and a box another meeting than the straight line does.
static bool sweep_misleads(Space *space, const Mover *mover, const double move[AXIS_COUNT]) {
    double swept[AXIS_COUNT] = {move[AXIS_X], move[AXIS_Y]};
    SweepStop stop = solids_dry_run(space, mover, swept);
    if (stop == STOP_CORNER) {
        return true;
    }
    Impact impact;
    const Mover *solid = first_in_line(space, mover, stop == STOP_FACE ? move : swept, &impact);
    return stop == STOP_FACE ? !solid || impact.is_on_rim
                             : solid && solid->is_round != mover->is_round;
}

bool corners_pass(Space *space, Mover *mover, double move[AXIS_COUNT]) {
    if (!isfinite(length_of(move)) || !solids_statics_along(space, mover, move, false)->count ||
        !sweep_misleads(space, mover, move)) {
        return false;
    }
    lean_on_faces(space, mover, move);
    for (int glances = 0; glances < MOST_GLANCES; glances++) {
        Impact impact;
        const Mover *solid = first_in_line(space, mover, move, &impact);
        if (!advance(space, mover, move, impact.time) || !solid) {
            return true;
        }
        if (impact.is_on_rim) {
            space_note(space, obstacles_touch(space, mover, solid, side_facing(impact.normal)));
            glance(space, mover, impact.normal, move);
            // Without this, a slow body between two corners would rock for ever.
            if (glances && body_is_slow(mover->body, &space->forces)) {
                break;
            }
        } else {
            int axis = side_axis(side_facing(impact.normal));
            solids_run(space, mover, axis, move[axis]);
            move[axis] = 0;
        }
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        move[axis] = mover->body->velocity[axis] = 0;
    }
    return true;
}
