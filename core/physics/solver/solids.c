#include "core/physics/solver/solids.h"

#include "core/physics/solver/meeting.h"

#define LONGEST_ESCAPE 16.0

// A solid that a sweep would run into, were nothing nearer.
typedef struct Obstacle {
    double gap;
    Touch touch;
    SweepStop stop;
} Obstacle;

void solids_gather(Space *space) {
    enum { SEARCHES_PER_MOVE = 3 };
    Searches searches = {0};
    space->statics.entries.count = 0;
    space->has_static_circles = false;
    ARRAY_EACH(mover, &space->movers) {
        if (mover->is_present && mover->is_static && space_collides(space, mover)) {
            if (!space->statics.entries.count &&
                !broad_clear(&space->statics, space->movers.count)) {
                effort_no_memory(&space->effort);
                return;
            }
            broad_add(&space->statics, &mover->box, mover->slot);
            space->has_static_circles |= mover->is_round;
        }
    }
    if (!space->statics.entries.count) {
        return;
    }
    ARRAY_EACH(mover, &space->movers) {
        if (mover->is_present && !mover->is_static && solids_has_statics(space, mover)) {
            for (int i = 0; i < SEARCHES_PER_MOVE; i++) {
                searches_expect(&searches, &mover->box);
            }
        }
    }
    if (!broad_build(&space->statics, &searches)) {
        effort_no_memory(&space->effort);
    }
}

// Which static bodies a search is for.
typedef enum Sought {
    SOUGHT_RIMS,   // The circles that a round mover meets.
    SOUGHT_FACES,  // The others, but for one-way bodies.
    SOUGHT_FLOORS, // The others, with one-way bodies.
} Sought;

static bool is_sought(const Mover *mover, const Mover *solid, Sought sought) {
    return solid->is_one_way ? sought == SOUGHT_FLOORS
                             : (mover->is_round && solid->is_round) == (sought == SOUGHT_RIMS);
}

static const Indices *statics_in(Space *space, const Mover *mover, const Box *region,
                                 Sought sought) {
    Indices *found = &space->near_statics;
    found->count = 0;
    if (!solids_has_statics(space, mover)) {
        return found;
    }
    broad_search(&space->statics, region, found, &space->effort);
    uint32_t count = 0;
    ARRAY_EACH(entry, found) {
        uint32_t slot = space->statics.entries.items[*entry].id;
        if (is_sought(mover, &space->movers.items[slot], sought) &&
            pair_table_meeting(&space->pair_table, mover->slot, slot, 0) < space->collider_sides) {
            found->items[count++] = slot;
        }
    }
    found->count = effort_spend_pairs(&space->effort, count) ? count : 0;
    indices_sort(found->items, found->count);
    return found;
}

const Indices *solids_statics_along(Space *space, const Mover *mover, const double move[AXIS_COUNT],
                                    bool by_rim) {
    Box path = mover->box;
    box_stretch(&path, AXIS_X, move[AXIS_X]);
    box_stretch(&path, AXIS_Y, move[AXIS_Y]);
    return statics_in(space, mover, &path, by_rim ? SOUGHT_RIMS : SOUGHT_FACES);
}

static uint32_t grid_count(const Space *space, const Mover *mover) {
    return mover->body->collide_tiles ? space->grids.count : 0;
}

// How far toward `side` the mover must go from `box` to leave the tiles and static bodies there.
static double depth_at(Space *space, const Mover *mover, const Box *box, Side side) {
    double depth = 0;
    for (uint32_t i = 0; i < grid_count(space, mover); i++) {
        depth = maths_max(depth, tiles_depth(&space->grids.items[i], box, side, &space->effort));
    }
    const Indices *statics = statics_in(space, mover, box, SOUGHT_FACES);
    ARRAY_EACH(slot, statics) {
        const Mover *solid = &space->movers.items[*slot];
        double gap = box_gap(box, side_opposite(side), &solid->box);
        if (mover->is_round || solid->is_round) {
            double normal[AXIS_COUNT];
            Fit fit = fit_of(box, mover->is_round, &solid->box, solid->is_round);
            gap = fit_depth(&fit, normal) > SLACK ? gap + fit_setback(&fit, side_axis(side)) : 0;
        }
        depth = maths_max(depth, -gap);
    }
    return depth;
}

// The shortest move toward `side` that frees the mover; INFINITY if that is longer than `longest`.
static double escape_toward(Space *space, const Mover *mover, Side side, double longest) {
    if (mover->body->collide_world_bounds) {
        longest = maths_min(longest, box_room(&mover->box, side, &space->bounds) + SLACK);
    }
    double distance = 0;
    while (distance <= longest && effort_spend(&space->effort, 4 + (int64_t)space->grids.count)) {
        Box box = mover->box;
        box_shift(&box, side_axis(side), side_sign(side) * distance);
        double depth = depth_at(space, mover, &box, side);
        if (depth < SLACK) {
            return distance;
        }
        distance += depth;
    }
    return INFINITY;
}

// A body that is larger than the world keeps to its top and left.
static void return_to_world(const Space *space, Mover *mover) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double least = space->bounds.min[axis] - mover->box.min[axis];
        double most = space->bounds.max[axis] - mover->box.max[axis];
        double distance = maths_max(least, maths_min(most, 0));
        if (fabs(distance) > SLACK && isfinite(distance)) {
            mover_shift(mover, axis, distance);
        }
    }
}

void solids_escape(Space *space, Mover *mover) {
    static const Side PREFERRED[] = {SIDE_UP, SIDE_LEFT, SIDE_RIGHT, SIDE_DOWN};
    if (mover->body->collide_world_bounds) {
        return_to_world(space, mover);
    }
    if (depth_at(space, mover, &mover->box, SIDE_UP) < SLACK) {
        return;
    }
    Side best = SIDE_COUNT;
    double shortest = LONGEST_ESCAPE + 2 * SLACK;
    for (size_t i = 0; i < COUNT_OF(PREFERRED); i++) {
        double distance = escape_toward(space, mover, PREFERRED[i], shortest - SLACK);
        if (distance < shortest) {
            shortest = distance;
            best = PREFERRED[i];
        }
    }
    if (best != SIDE_COUNT) {
        mover_shift(mover, side_axis(best), side_sign(best) * shortest);
    }
}

static void consider(Space *space, double distance, Obstacle obstacle) {
    // Arriving flush is not yet a hit.
    if (distance - obstacle.gap > SLACK && !ARRAY_PUSH(&space->obstacles, obstacle)) {
        effort_no_memory(&space->effort);
    }
}

Touch solids_touch(const Space *space, const Mover *mover, const Mover *solid, Side side) {
    bool is_second = pair_table_meeting(&space->pair_table, mover->slot, solid->slot, 0) % 2;
    const Mover *a = is_second ? solid : mover, *b = is_second ? mover : solid;
    return (Touch){{a->id, b->id, CONTACT_COLLIDE, 0},
                   .side = is_second ? side_opposite(side) : side};
}

static void consider_static(Space *space, const Mover *mover, Side side, double distance,
                            const Mover *solid) {
    double gap = box_gap(&mover->box, side, &solid->box);
    SweepStop stop = STOP_SQUARE;
    if ((mover->is_round || solid->is_round) && !solid->is_one_way) {
        double normal[AXIS_COUNT];
        Fit fit = fit_between(mover, solid);
        double setback = fit_setback(&fit, side_axis(side));
        gap += setback;
        stop = setback > 0 ? STOP_CORNER : STOP_FACE;
        // On a slant, an overlap that counts as none is longer along an axis.
        if (setback > 0 && gap < 0 && fit_depth(&fit, normal) <= 2 * SLACK &&
            normal[side_axis(side)] * side_sign(side) > 0) {
            gap = 0;
        }
    }
    if (gap >= -SLACK) {
        consider(space, distance, (Obstacle){gap, solids_touch(space, mover, solid, side), stop});
    }
}

static void find_obstacles(Space *space, const Mover *mover, Side side, double distance) {
    const Box *box = &mover->box;
    space->obstacles.count = 0;
    for (uint32_t i = 0; i < grid_count(space, mover); i++) {
        const Tiles *tiles = &space->grids.items[i];
        Touch touch = {{mover->id, tiles->id, CONTACT_TILES, side}, .side = side};
        double gap = tiles_gap(tiles, box, side, distance, touch.cell, &space->effort);
        consider(space, distance, (Obstacle){gap, touch, STOP_SQUARE});
    }
    Box path = *box;
    box_stretch(&path, side_axis(side), side_sign(side) * distance);
    const Indices *statics =
        statics_in(space, mover, &path, side == SIDE_DOWN ? SOUGHT_FLOORS : SOUGHT_FACES);
    ARRAY_EACH(slot, statics) {
        consider_static(space, mover, side, distance, &space->movers.items[*slot]);
    }
    if (mover->body->collide_world_bounds) {
        double gap = maths_max(box_room(box, side, &space->bounds), -SLACK);
        consider(
            space, distance,
            (Obstacle){gap, {{mover->id, NOBODY, CONTACT_EDGE, side}, .side = side}, STOP_SQUARE});
    }
}

static double nearest_gap(const Space *space) {
    double nearest = INFINITY;
    ARRAY_EACH(obstacle, &space->obstacles) {
        nearest = maths_min(nearest, obstacle->gap);
    }
    return nearest;
}

bool solids_sweep(Space *space, Mover *mover, int axis, double distance) {
    if (distance == 0 || !isfinite(distance) ||
        !effort_spend(&space->effort, 4 + (int64_t)space->grids.count)) {
        return false;
    }
    Side side = side_toward(axis, distance);
    find_obstacles(space, mover, side, fabs(distance));
    if (!space->obstacles.count) {
        mover_shift(mover, axis, distance);
        return false;
    }
    double nearest = nearest_gap(space);
    // A body that is flush but for rounding stays exactly where it is.
    if (nearest > SLACK) {
        mover_shift(mover, axis, side_sign(side) * nearest);
    }
    mover->body->blocked[side] = true;
    ARRAY_EACH(obstacle, &space->obstacles) {
        if (obstacle->gap - nearest < SLACK) {
            mover->body->touching[side] |= obstacle->touch.contact.kind == CONTACT_COLLIDE;
            space_note(space, obstacle->touch);
        }
    }
    return true;
}

void solids_run(Space *space, Mover *mover, int axis, double distance) {
    if (solids_sweep(space, mover, axis, distance)) {
        body_rebound(mover->body, &space->forces, side_toward(axis, distance));
    }
}

// How the obstacles at `gap` end the sweep. A corner that is level with a face counts as the face.
static SweepStop stop_at(const Space *space, double gap) {
    SweepStop stop = space->obstacles.count ? STOP_CORNER : STOP_SQUARE;
    ARRAY_EACH(obstacle, &space->obstacles) {
        if (obstacle->gap - gap < SLACK && obstacle->stop < stop) {
            stop = obstacle->stop;
        }
    }
    return stop;
}

SweepStop solids_dry_run(Space *space, const Mover *mover, double move[AXIS_COUNT]) {
    Mover ghost = *mover;
    SweepStop latest = STOP_SQUARE;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (move[axis] != 0 && isfinite(move[axis])) {
            find_obstacles(space, &ghost, side_toward(axis, move[axis]), fabs(move[axis]));
            double nearest = nearest_gap(space);
            SweepStop stop = stop_at(space, nearest);
            latest = stop > latest ? stop : latest;
            move[axis] = copysign(maths_clamp(nearest, 0, fabs(move[axis])), move[axis]);
            mover_shift(&ghost, axis, move[axis]);
        }
    }
    return latest;
}
