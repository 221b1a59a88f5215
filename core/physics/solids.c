#include "core/physics/solids.h"

#define LONGEST_ESCAPE 16.0

// A solid that a sweep would run into, were nothing nearer.
typedef struct Obstacle {
    double gap;
    Contact contact;
} Obstacle;

void solids_gather(Space *space) {
    enum { SEARCHES_PER_MOVE = 3 };
    Searches searches = {0};
    space->statics.entries.count = 0;
    ARRAY_EACH(mover, &space->movers) {
        if (mover->is_present && mover->is_static &&
            roster_first_team(&space->roster, mover->slot) < space->collider_teams) {
            if (!space->statics.entries.count &&
                !broad_clear(&space->statics, space->movers.count)) {
                effort_no_memory(&space->effort);
                return;
            }
            broad_add(&space->statics, &mover->box, mover->slot);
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

const Indices *solids_statics_in(Space *space, const Mover *mover, const Box *region, bool by_rim) {
    Indices *found = &space->near_statics;
    found->count = 0;
    if (!solids_has_statics(space, mover)) {
        return found;
    }
    broad_search(&space->statics, region, found, &space->effort);
    uint32_t count = 0;
    ARRAY_EACH(entry, found) {
        uint32_t slot = space->statics.entries.items[*entry].id;
        if ((mover->is_round && space->movers.items[slot].is_round) == by_rim &&
            roster_meeting(&space->roster, mover->slot, slot, 0) < space->collider_teams) {
            found->items[count++] = slot;
        }
    }
    found->count = effort_spend_pairs(&space->effort, count) ? count : 0;
    indices_sort(found->items, found->count);
    return found;
}

static uint32_t grid_count(const Space *space, const Mover *mover) {
    return mover->body->collide_tiles ? space->grids.count : 0;
}

// How far toward `side` it must go from `box` to leave the tiles and static bodies that it is in.
static double depth_at(Space *space, const Mover *mover, const Box *box, Side side) {
    double depth = 0;
    for (uint32_t i = 0; i < grid_count(space, mover); i++) {
        depth = maths_max(depth, tiles_depth(&space->grids.items[i], box, side, &space->effort));
    }
    const Indices *statics = solids_statics_in(space, mover, box, false);
    ARRAY_EACH(slot, statics) {
        const Box *solid = &space->movers.items[*slot].box;
        depth = maths_max(depth, -box_gap(box, side_opposite(side), solid));
    }
    return depth;
}

// The shortest move toward `side` that frees it; INFINITY if that is longer than `longest`.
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

static void consider(Space *space, double distance, double gap, Contact contact) {
    // Arriving flush is not yet a hit.
    if (distance - gap > SLACK && !ARRAY_PUSH(&space->obstacles, (Obstacle){gap, contact})) {
        effort_no_memory(&space->effort);
    }
}

static void find_obstacles(Space *space, const Mover *mover, Side side, double distance) {
    const Box *box = &mover->box;
    space->obstacles.count = 0;
    for (uint32_t i = 0; i < grid_count(space, mover); i++) {
        const Tiles *tiles = &space->grids.items[i];
        consider(space, distance, tiles_gap(tiles, box, side, distance, &space->effort),
                 (Contact){mover->id, tiles->id, CONTACT_TILES, side});
    }
    Box path = *box;
    box_stretch(&path, side_axis(side), side_sign(side) * distance);
    const Indices *statics = solids_statics_in(space, mover, &path, false);
    ARRAY_EACH(slot, statics) {
        const Mover *solid = &space->movers.items[*slot];
        double gap = box_gap(box, side, &solid->box);
        if (gap >= -SLACK) {
            bool is_second = roster_meeting(&space->roster, mover->slot, *slot, 0) % 2;
            const Mover *a = is_second ? solid : mover, *b = is_second ? mover : solid;
            consider(space, distance, gap, (Contact){a->id, b->id, CONTACT_COLLIDE, 0});
        }
    }
    if (mover->body->collide_world_bounds) {
        consider(space, distance, maths_max(box_room(box, side, &space->bounds), -SLACK),
                 (Contact){mover->id, NOBODY, CONTACT_EDGE, side});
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
            mover->body->touching[side] |= obstacle->contact.kind == CONTACT_COLLIDE;
            space_note(space, obstacle->contact);
        }
    }
    return true;
}

void solids_rehearse(Space *space, const Mover *mover, double move[AXIS_COUNT]) {
    Mover ghost = *mover;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        if (move[axis] != 0 && isfinite(move[axis])) {
            find_obstacles(space, &ghost, side_toward(axis, move[axis]), fabs(move[axis]));
            move[axis] = copysign(maths_clamp(nearest_gap(space), 0, fabs(move[axis])), move[axis]);
            mover_shift(&ghost, axis, move[axis]);
        }
    }
}
