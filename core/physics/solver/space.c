#include "core/physics/space.h"

#include "core/physics/solver/barriers.h"
#include "core/physics/solver/circle_sweep.h"
#include "core/physics/solver/corners.h"
#include "core/physics/solver/pairs.h"
#include "core/physics/solver/riders.h"
#include "core/physics/solver/solids.h"

#include <assert.h>

void space_begin(Space *space) {
    space->contacts.touches.count = 0;
    space->has_shapes = false;
    ARRAY_EACH(tiles, &space->grids) {
        space->has_shapes |= tiles->shapes != NULL;
    }
    solids_gather(space);
    ARRAY_EACH(rider, &space->riders) {
        rider->carried[AXIS_X] = rider->carried[AXIS_Y] = 0;
    }
    barriers_gather(space);
}

static void move_among_solids(Space *space, Mover *mover) {
    Body *body = mover->body;
    double dt = space->forces.dt;
    double move[AXIS_COUNT] = {body->velocity[AXIS_X] * dt, body->velocity[AXIS_Y] * dt};
    solids_escape(space, mover);
    mover->before = mover->box;
    if (barriers_apply(space, mover)) {
        barriers_stop(space, mover, move);
    }
    circle_sweep_stop(space, mover, move);
    if ((mover->is_round || space->has_static_circles) && corners_pass(space, mover, move)) {
        circle_sweep_stop(space, mover, move);
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        solids_run(space, mover, axis, move[axis]);
    }
}

static void update_velocity(const Space *space, const Mover *mover) {
    Body *body = mover->body;
    if (!body->direct_control) {
        body_accelerate(body, &space->forces);
        return;
    }
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double move = mover->box.min[axis] - mover->before.min[axis];
        store_finite(&body->velocity[axis], move / space->forces.dt);
    }
}

// Most bodies in most ticks are nowhere near a solid, and telling so is far cheaper than sweeping.
static void find_clear(Space *space, Mover *const *movers, size_t count, bool *is_clear) {
    Box paths[SPACE_BATCH];
    for (size_t i = 0; i < count; i++) {
        const Body *body = movers[i]->body;
        Box path = movers[i]->box;
        box_stretch(&path, AXIS_X, body->velocity[AXIS_X] * space->forces.dt);
        box_stretch(&path, AXIS_Y, body->velocity[AXIS_Y] * space->forces.dt);
        paths[i] = path;
        is_clear[i] =
            !solids_has_statics(space, movers[i]) &&
            !(barriers_apply(space, movers[i]) && barriers_are_near(space, movers[i], path)) &&
            (!body->collide_world_bounds || box_contains(&space->bounds, &path));
    }
    ARRAY_EACH(tiles, &space->grids) {
        tiles_rule_out(tiles, paths, count, is_clear);
    }
}

void space_move(Space *space, Mover *const *movers, size_t count) {
    assert(count <= SPACE_BATCH);
    if (!effort_spend(&space->effort, (int64_t)count * (2 + space->grids.count))) {
        return;
    }
    for (size_t i = 0; i < count; i++) {
        update_velocity(space, movers[i]);
    }
    bool is_clear[SPACE_BATCH];
    find_clear(space, movers, count, is_clear);
    for (size_t i = 0; i < count; i++) {
        Mover *mover = movers[i];
        if (mover->body->direct_control) {
            continue;
        }
        if (is_clear[i]) {
            mover->before = mover->box;
            mover_shift(mover, AXIS_X, mover->body->velocity[AXIS_X] * space->forces.dt);
            mover_shift(mover, AXIS_Y, mover->body->velocity[AXIS_Y] * space->forces.dt);
        } else {
            move_among_solids(space, mover);
        }
    }
}

Shift space_predict(Space *space, const Mover *mover) {
    Body body = *mover->body;
    Mover ghost = *mover;
    ghost.body = &body;
    ghost.moved[AXIS_X] = ghost.moved[AXIS_Y] = 0;
    if (mover->is_present && !mover->is_static) {
        uint32_t contacts = space->contacts.touches.count;
        int64_t pairs = space->effort.pairs;
        space_move(space, (Mover *[]){&ghost}, 1);
        space->contacts.touches.count = contacts;
        space->effort.pairs = pairs;
    }
    return (Shift){{ghost.moved[AXIS_X], ghost.moved[AXIS_Y]}};
}

bool space_finish(Space *space, const Contact *before, size_t before_count) {
    uint32_t pair_side = 0;
    riders_carry(space);
    for (; pair_side < space->collider_sides; pair_side += 2) {
        pairs_visit(space, pair_side);
    }
    riders_carry(space);
    for (; pair_side < space->pair_table.side_ends.count; pair_side += 2) {
        pairs_visit(space, pair_side);
    }
    return !space->effort.failed && (contacts_settle(&space->contacts, before, before_count) ||
                                     effort_no_memory(&space->effort));
}

void space_free(Space *space) {
    ARRAY_FREE(&space->grids);
    pair_table_free(&space->pair_table);
    ARRAY_FREE(&space->movers);
    ARRAY_FREE(&space->riders);
    contacts_free(&space->contacts);
    broad_free(&space->statics);
    broad_free(&space->rivals);
    ARRAY_FREE(&space->near_statics);
    ARRAY_FREE(&space->near_rivals);
    ARRAY_FREE(&space->obstacles);
    ARRAY_FREE(&space->pieces);
    ARRAY_FREE(&space->drifts);
    broad_free(&space->barrier_paths);
    ARRAY_FREE(&space->near_barriers);
    ARRAY_FREE(&space->barriers);
}
