#include "core/physics/solver/solids.h"

#include "core/physics/solver/meeting.h"
#include "core/physics/solver/slopes.h"

#define LONGEST_ESCAPE 16.0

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

const Indices *solids_statics_along(Space *space, const Mover *mover, const double move[AXIS_COUNT],
                                    bool by_rim) {
    Box path = mover->box;
    box_stretch(&path, AXIS_X, move[AXIS_X]);
    box_stretch(&path, AXIS_Y, move[AXIS_Y]);
    return obstacles_statics_in(space, mover, &path, by_rim ? SOUGHT_RIMS : SOUGHT_FACES);
}

// The deepest that a box is in the rectangles of tiles' shapes, toward one side.
typedef struct Sounding {
    const Box *box;
    Side side;
    double depth;
} Sounding;

static void sound_piece(void *user, const TilePiece *piece) {
    Sounding *sounding = user;
    if (piece->kind == PIECE_BOX && !piece->is_one_way &&
        box_overlaps(sounding->box, &piece->box)) {
        double gap = box_gap(sounding->box, side_opposite(sounding->side), &piece->box);
        sounding->depth = maths_max(sounding->depth, -gap);
    }
}

static double depth_in_tiles(Space *space, const Mover *mover, const Box *box, Side side) {
    Sounding sounding = {box, side, 0};
    for (uint32_t i = 0; i < obstacles_grid_count(space, mover); i++) {
        const Tiles *tiles = &space->grids.items[i];
        sounding.depth = maths_max(sounding.depth, tiles_depth(tiles, box, side, &space->effort));
        if (tiles->shapes) {
            tiles_visit_shapes(tiles, box, sound_piece, &sounding, &space->effort);
        }
    }
    return sounding.depth;
}

static double depth_in_statics(Space *space, const Mover *mover, const Box *box, Side side) {
    double depth = 0;
    const Indices *statics = obstacles_statics_in(space, mover, box, SOUGHT_FACES);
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

// How far toward `side` the mover must go from `box` to leave the tiles and static bodies there.
static double depth_at(Space *space, const Mover *mover, const Box *box, Side side) {
    double depth = maths_max(depth_in_tiles(space, mover, box, side),
                             depth_in_statics(space, mover, box, side));
    if (depth < SLACK || !slopes_apply(space, mover)) {
        return depth;
    }
    Box halves[2];
    slopes_halve(space, box, halves);
    depth = mover->is_round ? depth_in_statics(space, mover, box, side) : 0;
    for (int i = 0; i < 2; i++) {
        double own =
            maths_max(depth_in_tiles(space, mover, &halves[i], side),
                      mover->is_round ? 0 : depth_in_statics(space, mover, &halves[i], side));
        if (own >= SLACK) {
            depth = maths_max(depth,
                              own + maths_max(box_room(&halves[i], side_opposite(side), box), 0));
        }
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
    if (slopes_apply(space, mover)) {
        slopes_surface(space, mover, maths_max(LONGEST_ESCAPE, box_size(&mover->box, AXIS_Y)));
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

static void find_obstacles(Space *space, const Mover *mover, Side side, double distance) {
    if (side_axis(side) == AXIS_Y && slopes_apply(space, mover)) {
        (side == SIDE_DOWN ? slopes_find_below : slopes_find_above)(space, mover, distance);
        return;
    }
    space->obstacles.count = 0;
    obstacles_add(space, mover, &mover->box, side, distance);
}

bool solids_sweep(Space *space, Mover *mover, int axis, double distance) {
    if (distance == 0 || !isfinite(distance) ||
        !effort_spend(&space->effort, 4 + (int64_t)space->grids.count)) {
        return false;
    }
    Side side = side_toward(axis, distance);
    bool walks = axis == AXIS_X && slopes_apply(space, mover);
    if (walks) {
        slopes_walk(space, mover, distance);
    } else {
        find_obstacles(space, mover, side, fabs(distance));
    }
    if (!space->obstacles.count) {
        if (!walks) {
            mover_shift(mover, axis, distance);
        }
        return false;
    }
    double nearest = obstacles_nearest(space);
    // A body that is flush but for rounding stays exactly where it is.
    if (nearest > SLACK && !walks) {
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
        if (move[axis] == 0 || !isfinite(move[axis])) {
            continue;
        }
        if (axis == AXIS_X && slopes_apply(space, mover)) {
            slopes_walk(space, &ghost, move[axis]);
            latest = stop_at(space, obstacles_nearest(space));
            move[axis] =
                space->obstacles.count ? ghost.box.min[axis] - mover->box.min[axis] : move[axis];
        } else {
            find_obstacles(space, &ghost, side_toward(axis, move[axis]), fabs(move[axis]));
            double nearest = obstacles_nearest(space);
            SweepStop stop = stop_at(space, nearest);
            latest = stop > latest ? stop : latest;
            move[axis] = copysign(maths_clamp(nearest, 0, fabs(move[axis])), move[axis]);
            mover_shift(&ghost, axis, move[axis]);
        }
    }
    return latest;
}
