#include "core/physics/space.h"

#include "core/physics/pairs.h"
#include "core/physics/solids.h"

void space_begin(Space *space) {
    space->contacts.now.count = 0;
    solids_gather(space);
}

static void move_among_solids(Space *space, Mover *mover, double move[AXIS_COUNT]) {
    solids_escape(space, mover);
    mover->before = mover->box;
    solids_stop_at_circles(space, mover, move);
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (solids_sweep(space, mover, axis, move[axis])) {
            body_rebound(mover->body, &space->forces, side_toward(axis, move[axis]));
        }
    }
}

// Most bodies in most ticks are nowhere near a solid, and telling so is far cheaper than sweeping.
static bool is_surely_clear(const Space *space, const Mover *mover, const double move[AXIS_COUNT]) {
    Box path = mover->box;
    box_stretch(&path, AXIS_X, move[AXIS_X]);
    box_stretch(&path, AXIS_Y, move[AXIS_Y]);
    if (solids_has_statics(space, mover) ||
        (mover->body->collide_world_bounds && !box_contains(&space->bounds, &path))) {
        return false;
    }
    for (uint32_t i = 0; i < space->grids.count && mover->body->collide_tiles; i++) {
        if (!tiles_surely_clear(&space->grids.items[i], &path)) {
            return false;
        }
    }
    return true;
}

void space_move(Space *space, Mover *mover) {
    Body *body = mover->body;
    double dt = space->forces.dt;
    if (!effort_spend(&space->effort, 2 + (int64_t)space->grids.count)) {
        return;
    }
    if (body->direct_control) {
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            store_finite(&body->velocity[axis],
                         (mover->box.min[axis] - mover->before.min[axis]) / dt);
        }
        return;
    }
    body_accelerate(body, &space->forces);
    double move[AXIS_COUNT] = {body->velocity[AXIS_X] * dt, body->velocity[AXIS_Y] * dt};
    if (is_surely_clear(space, mover, move)) {
        mover->before = mover->box;
        mover_shift(mover, AXIS_X, move[AXIS_X]);
        mover_shift(mover, AXIS_Y, move[AXIS_Y]);
    } else {
        move_among_solids(space, mover, move);
    }
}

bool space_finish(Space *space, const Contact *before, size_t before_count) {
    for (uint32_t team = 0; team < space->roster.team_ends.count; team += 2) {
        pairs_visit(space, team);
    }
    return !space->effort.failed && (contacts_settle(&space->contacts, before, before_count) ||
                                     effort_no_memory(&space->effort));
}

void space_free(Space *space) {
    ARRAY_FREE(&space->grids);
    roster_free(&space->roster);
    ARRAY_FREE(&space->movers);
    contacts_free(&space->contacts);
    broad_free(&space->statics);
    broad_free(&space->rivals);
    ARRAY_FREE(&space->near_statics);
    ARRAY_FREE(&space->near_rivals);
    ARRAY_FREE(&space->obstacles);
}
