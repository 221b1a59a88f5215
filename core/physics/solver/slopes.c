#include "core/physics/solver/slopes.h"

#include "core/physics/solver/obstacles.h"

// A floor joins the ground beside it if their heights differ by no more than this, as those of
// shapes that were drawn freehand do.
#define JOIN (1 + SLACK)
// The shortest reach that a body is given, so that even a point gets along.
#define LEAST_REACH 1.0

static void keep_piece(void *user, const TilePiece *piece) {
    Space *space = user;
    enum { PAIRS_PER_PIECE = 64 }; // Each stride looks at every piece.
    if (effort_allows_pairs(&space->effort, (int64_t)space->pieces.count * PAIRS_PER_PIECE) &&
        !ARRAY_PUSH(&space->pieces, *piece)) {
        effort_no_memory(&space->effort);
    }
}

// Fills the space's `pieces` with all in `region`, and whole cells as boxes if there is a floor
// among them. Returns whether there is.
static bool gather(Space *space, const Box *region) {
    bool has_floor = false;
    space->pieces.count = 0;
    ARRAY_EACH(tiles, &space->grids) {
        tiles_visit_shapes(tiles, region, keep_piece, space, &space->effort);
    }
    ARRAY_EACH(piece, &space->pieces) {
        has_floor |= piece->kind == PIECE_FLOOR;
    }
    for (uint32_t i = 0; has_floor && i < space->grids.count; i++) {
        tiles_visit_cells(&space->grids.items[i], region, keep_piece, space, &space->effort);
    }
    return has_floor;
}

static double reach_of(const Box *box) {
    return maths_max(box_size(box, AXIS_X) / 2, LEAST_REACH);
}

// Where the ground may be that matters to a box, or to a step of its reach.
static Box around_feet(const Box *box) {
    double feet = box->max[AXIS_Y], climb = STEEPEST_FLOOR * reach_of(box) + 2 * JOIN;
    return (Box){{box->min[AXIS_X] - JOIN, feet - 2 * climb},
                 {box->max[AXIS_X] + JOIN, feet + climb}};
}

static bool spans(const TilePiece *piece, double x, double slack) {
    return x >= piece->box.min[AXIS_X] - slack && x <= piece->box.max[AXIS_X] + slack;
}

// The middle of a body's feet, and the way that it is going.
typedef struct Foot {
    double x, y, sign;
} Foot;

static Foot foot_of(const Box *box, double sign) {
    return (Foot){box_centre(box, AXIS_X), box->max[AXIS_Y], sign};
}

// A step along x within which no piece begins or ends.
typedef struct Stride {
    double run;
    double ground;    // The y of what is under the foot at its end, or INFINITY.
    double steepness; // Of that ground: how much it rises in a pixel of the run.
    bool is_grounded; // At its start.
} Stride;

static Stride stride_from(Space *space, Foot foot, double longest) {
    Stride stride = {.run = longest, .ground = INFINITY};
    bool is_on_floor = false;
    effort_spend(&space->effort, 4 * (int64_t)space->pieces.count);
    ARRAY_EACH(piece, &space->pieces) {
        const double ends[] = {piece->box.min[AXIS_X], piece->box.max[AXIS_X]};
        for (size_t i = 0; piece->kind != PIECE_WALL && i < COUNT_OF(ends); i++) {
            double ahead = (ends[i] - foot.x) * foot.sign;
            stride.run = ahead > SLACK ? maths_min(stride.run, ahead) : stride.run;
        }
        is_on_floor |= piece->kind == PIECE_FLOOR && spans(piece, foot.x, 2 * SLACK) &&
                       fabs(piece_height(piece, foot.x) - foot.y) <= JOIN;
    }
    ARRAY_EACH(piece, &space->pieces) {
        if (piece->kind == PIECE_WALL ||
            !spans(piece, foot.x + foot.sign * maths_max(stride.run / 2, SLACK), 0)) {
            continue;
        }
        double join = is_on_floor ? JOIN : SLACK, start = piece_height(piece, foot.x);
        double end = piece_height(piece, foot.x + foot.sign * stride.run);
        stride.is_grounded |= fabs(start - foot.y) <= join;
        if (start >= foot.y - join && end < stride.ground) {
            stride.ground = end;
            stride.steepness = (start - end) / stride.run;
        }
    }
    return stride;
}

// The y that the foot would have climbed to, had it gone on by `length` and never down.
static double sole_after(Space *space, Foot foot, double length) {
    while (length > SLACK && !space->effort.failed) {
        Stride stride = stride_from(space, foot, length);
        foot.x += foot.sign * stride.run;
        foot.y = maths_min(foot.y, stride.ground);
        length -= stride.run;
    }
    return foot.y;
}

// A box that is flatter than the hill is steep keeps a sliver, on top of the hill.
static Box ending_at(Box box, double sole) {
    if (sole < box.max[AXIS_Y]) {
        box.max[AXIS_Y] = sole;
        box.min[AXIS_Y] = maths_min(box.min[AXIS_Y], sole - 8 * SLACK);
    }
    return box;
}

static Box half_of(Box box, bool is_right) {
    double middle = box_centre(&box, AXIS_X);
    (is_right ? box.min : box.max)[AXIS_X] = middle;
    return box;
}

// By the `pieces` that have been gathered.
static Box half_to_sole(Space *space, const Box *box, bool is_right) {
    Foot foot = foot_of(box, is_right ? 1 : -1);
    return ending_at(half_of(*box, is_right), sole_after(space, foot, box_size(box, AXIS_X) / 2));
}

void slopes_halve(Space *space, const Box *box, Box halves[2]) {
    Box region = around_feet(box);
    bool has_floor = gather(space, &region);
    for (int i = 0; i < 2; i++) {
        halves[i] = has_floor ? half_to_sole(space, box, i) : half_of(*box, i);
    }
}

// The head of a flat body may be within the hill too, which is no ceiling to it.
static void find_above(Space *space, const Mover *mover, double distance) {
    Box halves[] = {half_to_sole(space, &mover->box, false),
                    half_to_sole(space, &mover->box, true)};
    bool is_level = halves[0].min[AXIS_Y] == halves[1].min[AXIS_Y];
    halves[0].max[AXIS_X] = halves[is_level].max[AXIS_X];
    space->obstacles.count = 0;
    for (int i = 0; i < 2 - is_level; i++) {
        obstacles_add(space, mover, &halves[i], SIDE_UP, distance);
    }
}

void slopes_find_above(Space *space, const Mover *mover, double distance) {
    Box region = around_feet(&mover->box);
    if (!gather(space, &region)) {
        space->pieces.count = 0;
    }
    find_above(space, mover, distance);
}

void slopes_surface(Space *space, Mover *mover, double most) {
    Foot foot = foot_of(&mover->box, 0);
    const TilePiece *above = NULL;
    double least = most + SLACK;
    if (!gather(space, &(Box){{foot.x - JOIN, foot.y - most}, {foot.x + JOIN, foot.y}})) {
        return;
    }
    // The feet are inside a polygon if the first of its edges above them is a floor.
    ARRAY_EACH(piece, &space->pieces) {
        if (piece->kind == PIECE_BOX || piece->is_one_way || !piece->has_inside ||
            box_size(&piece->box, AXIS_X) <= SLACK || !spans(piece, foot.x, 0)) {
            continue;
        }
        double depth = foot.y - piece_height(piece, foot.x);
        bool is_floor = piece->kind == PIECE_FLOOR;
        if (depth > 8 * SLACK && (depth < least || (depth == least && is_floor))) {
            least = depth;
            above = piece;
        }
    }
    if (above && above->kind == PIECE_FLOOR) {
        mover_shift(mover, AXIS_Y, -least);
    }
}

void slopes_find_below(Space *space, const Mover *mover, double distance) {
    const Box *box = &mover->box;
    Box region = around_feet(box);
    Foot foot = foot_of(box, 0);
    const TilePiece *ground = NULL;
    double level = INFINITY;
    box_stretch(&region, AXIS_Y, distance);
    bool has_floor = gather(space, &region);
    for (uint32_t i = 0; has_floor && i < space->pieces.count; i++) {
        const TilePiece *piece = &space->pieces.items[i];
        double y = piece_height(piece, foot.x);
        if (piece->kind != PIECE_WALL && spans(piece, foot.x, SLACK) && y >= foot.y - 8 * SLACK &&
            y < level) {
            level = y;
            ground = piece;
        }
    }
    space->obstacles.count = 0;
    if (!ground) {
        obstacles_add(space, mover, box, SIDE_DOWN, distance);
        return;
    }
    obstacles_add_piece(space, mover, ground, SIDE_DOWN, maths_max(level - foot.y, 0), distance);
    for (int i = 0; i < 2; i++) {
        double sole =
            sole_after(space, (Foot){foot.x, level, i ? 1 : -1}, box_size(box, AXIS_X) / 2);
        Box half = half_of(*box, i);
        // On level ground a half also meets what is flush with that, such as a static body.
        double room = sole - foot.y + (sole == level && ground->kind == PIECE_BOX ? 4 * SLACK : 0);
        if (room > SLACK) {
            obstacles_add(space, mover, &half, SIDE_DOWN, maths_min(distance, room));
        }
    }
}

// How far `part` of the mover can go toward `side`, up to `distance`. Replaces the `obstacles`.
static double room_for(Space *space, const Mover *mover, const Box *part, Side side,
                       double distance) {
    space->obstacles.count = 0;
    obstacles_add(space, mover, part, side, distance);
    return maths_clamp(obstacles_nearest(space), 0, distance);
}

// Takes one stride among floors, or as much of it as is free. Returns how far the mover has gone,
// or 0 if the `obstacles` keep it where it is.
static double take_stride(Space *space, Mover *mover, double sign, double longest) {
    const Box *box = &mover->box;
    Foot foot = foot_of(box, sign);
    Stride stride = stride_from(space, foot, longest);
    bool clings = stride.is_grounded && mover->body->velocity[AXIS_Y] >= 0;
    // A stride is swept along each axis in turn, so it must stay near the slanting line.
    double rise = foot.y - stride.ground, most = maths_max(box_size(box, AXIS_Y) / 8, LEAST_REACH);
    if ((rise > 0 || clings) && fabs(rise) > 2 * most) {
        stride = stride_from(space, foot, stride.run * most / fabs(rise));
    }
    rise = maths_max(foot.y - stride.ground, 0);
    double run = stride.run;
    double headroom = rise;
    if (rise > SLACK) {
        find_above(space, mover, rise);
        headroom = maths_clamp(obstacles_nearest(space), 0, rise);
    }
    if (headroom < rise) {
        run = stride.steepness > 0 ? run - (rise - headroom) / stride.steepness : 0;
        if (run <= SLACK) {
            return 0;
        }
    }
    Box part = *box;
    box_shift(&part, AXIS_Y, -headroom);
    part = ending_at(part, sole_after(space, foot, box_size(box, AXIS_X) / 2 + run));
    run = room_for(space, mover, &part, side_toward(AXIS_X, sign), run);
    if (run <= SLACK && space->obstacles.count) {
        return 0;
    }
    double drop = (run < stride.run ? stride_from(space, foot, run) : stride).ground - foot.y;
    mover_shift(mover, AXIS_X, sign * run);
    if (drop > 0 && clings && drop < INFINITY) {
        slopes_find_below(space, mover, drop);
        mover_shift(mover, AXIS_Y, maths_clamp(obstacles_nearest(space), 0, drop));
    } else if (drop < 0) {
        mover_shift(mover, AXIS_Y, drop);
    }
    return run;
}

// How far the box can go until it is above or below one of the floors among the `pieces`.
static double run_to_floor(const Space *space, const Box *box, Side side) {
    double nearest = INFINITY;
    ARRAY_EACH(piece, &space->pieces) {
        if (piece->kind == PIECE_FLOOR) {
            nearest = maths_min(nearest, box_gap(box, side, &piece->box));
        }
    }
    return nearest;
}

void slopes_walk(Space *space, Mover *mover, double distance) {
    Side side = side_toward(AXIS_X, distance);
    double sign = side_sign(side), reach = reach_of(&mover->box), look = reach;
    for (double left = fabs(distance); left > 0 && effort_spend(&space->effort, 16);) {
        double run = maths_min(left, look);
        Box region = around_feet(&mover->box);
        box_stretch(&region, AXIS_X, sign * run);
        double open = gather(space, &region) ? run_to_floor(space, &mover->box, side) : INFINITY;
        if (open < reach) {
            run = take_stride(space, mover, sign, maths_min(run, reach));
            look = reach;
        } else {
            run = room_for(space, mover, &mover->box, side, maths_min(run, open));
            run = run <= SLACK && space->obstacles.count ? 0 : run;
            mover_shift(mover, AXIS_X, sign * run);
            look *= 2;
        }
        if (run == 0) {
            return;
        }
        left -= run;
    }
    space->obstacles.count = 0;
}
