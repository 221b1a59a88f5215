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

// The slots of the static bodies in `region` that the mover collides with, in order: those that it
// meets rim to rim, or else those that it meets as boxes.
static const Indices *statics_in(Space *space, const Mover *mover, const Box *region, bool by_rim) {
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
    const Indices *statics = statics_in(space, mover, box, false);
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
    const Indices *statics = statics_in(space, mover, &path, false);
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
    double nearest = INFINITY;
    ARRAY_EACH(obstacle, &space->obstacles) {
        nearest = maths_min(nearest, obstacle->gap);
    }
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

// How far a circle may go along the unit vector `heading` if it is not to pass through `solid`.
static double run_to_circle(const Box *box, const double heading[AXIS_COUNT], double length,
                            const Box *solid) {
    double reach = box_radius(box) + box_radius(solid);
    double x = box_centre(solid, AXIS_X) - box_centre(box, AXIS_X);
    double y = box_centre(solid, AXIS_Y) - box_centre(box, AXIS_Y);
    double ahead = x * heading[AXIS_X] + y * heading[AXIS_Y];
    double aside = fabs(x * heading[AXIS_Y] - y * heading[AXIS_X]);
    double inner = reach - 4 * SLACK; // Deep enough to count as an overlap.
    // A move that is short, or that ends before the centre, is undone by separation.
    if (length <= reach / 2 || ahead <= 0 || ahead >= length || aside >= inner) {
        return length;
    }
    return maths_max(ahead - sqrt(inner * inner - aside * aside), 0);
}

void solids_stop_at_circles(Space *space, const Mover *mover, double move[AXIS_COUNT]) {
    if (!mover->is_round) {
        return;
    }
    double length = length_of(move), shortest = length;
    if (length <= box_radius(&mover->box) / 2) {
        return;
    }
    double heading[AXIS_COUNT] = {move[AXIS_X] / length, move[AXIS_Y] / length};
    Box path = mover->box;
    box_stretch(&path, AXIS_X, move[AXIS_X]);
    box_stretch(&path, AXIS_Y, move[AXIS_Y]);
    const Indices *statics = statics_in(space, mover, &path, true);
    ARRAY_EACH(slot, statics) {
        const Box *solid = &space->movers.items[*slot].box;
        shortest = maths_min(shortest, run_to_circle(&mover->box, heading, length, solid));
    }
    for (int axis = 0; axis < AXIS_COUNT && shortest < length; axis++) {
        move[axis] = heading[axis] * shortest;
    }
}
