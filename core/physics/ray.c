#include "core/physics/ray.h"

enum { STEPS_PER_WORK = 4 }; // Of an Effort, in a unit of a query's work.

static double cross(const double a[AXIS_COUNT], const double b[AXIS_COUNT]) {
    return a[AXIS_X] * b[AXIS_Y] - a[AXIS_Y] * b[AXIS_X];
}

// The shares of the move between which the ray's line is in a box.
typedef struct Passage {
    double enters, leaves;
} Passage;

static Passage passage_through(const Ray *ray, const Box *box) {
    Passage passage = {-INFINITY, INFINITY};
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double from = ray->from[axis], move = ray->move[axis];
        if (move != 0) {
            double low = (box->min[axis] - from) / move, high = (box->max[axis] - from) / move;
            passage.enters = maths_max(passage.enters, maths_min(low, high));
            passage.leaves = maths_min(passage.leaves, maths_max(low, high));
        } else if (from < box->min[axis] || from >= box->max[axis]) {
            return (Passage){INFINITY, -INFINITY};
        }
    }
    return passage;
}

static double within_move(double time) {
    return time >= 0 && time <= 1 ? time + 0.0 : INFINITY;
}

double ray_enters_box(const Ray *ray, const Box *box) {
    Passage passage = passage_through(ray, box);
    return passage.enters <= passage.leaves && passage.leaves > 0 ? within_move(passage.enters)
                                                                  : INFINITY;
}

double ray_reaches_box(const Ray *ray, const Box *box) {
    Passage passage = passage_through(ray, box);
    double time = maths_max(passage.enters, 0);
    return time <= passage.leaves ? within_move(time) : INFINITY;
}

double ray_enters_circle(const Ray *ray, const Box *box) {
    const double centre[AXIS_COUNT] = {box_centre(box, AXIS_X) - ray->from[AXIS_X],
                                       box_centre(box, AXIS_Y) - ray->from[AXIS_Y]};
    double length = length_of(ray->move), radius = box_radius(box);
    double ahead = dot(centre, ray->move) / length;
    double aside = fabs(cross(centre, ray->move)) / length;
    if (!(aside < radius)) {
        return INFINITY;
    }
    double time = within_move((ahead - sqrt(radius * radius - aside * aside)) / length);
    // Rounding must not put the circle before its box.
    return maths_max(time, ray_reaches_box(ray, box));
}

// An edge is entered from its outside alone, unless it belongs to a polyline.
static double ray_enters_edge(const Ray *ray, const TilePiece *edge) {
    double along[AXIS_COUNT], apart[AXIS_COUNT];
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        along[axis] = edge->to[axis] - edge->from[axis];
        apart[axis] = edge->from[axis] - ray->from[axis];
    }
    double inward = cross(along, ray->move), share = cross(ray->move, apart) / inward;
    bool meets = fabs(share - 0.5) <= 0.5 + SLACK / length_of(along);
    return meets && (inward > 0 || !edge->has_inside) ? within_move(cross(along, apart) / inward)
                                                      : INFINITY;
}

typedef struct Cast {
    const Ray *ray;
    double time; // Of the first hit so far.
} Cast;

static void cast_at_piece(void *user, const TilePiece *piece) {
    Cast *cast = user;
    if (!piece->is_one_way) {
        double time = piece->kind == PIECE_BOX ? ray_enters_box(cast->ray, &piece->box)
                                               : ray_enters_edge(cast->ray, piece);
        cast->time = maths_min(cast->time, time);
    }
}

// What the ray passes between two shares of its move, with enough to spare for what touches that.
static Box region_between(const Ray *ray, double begin, double end) {
    Box box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box.min[axis] = box.max[axis] = ray->from[axis] + ray->move[axis] * begin;
        box_stretch(&box, axis, ray->move[axis] * (end - begin));
    }
    return box_grown(&box, 2 * SLACK);
}

double ray_enters_tiles(const Ray *ray, const Tiles *tiles, int64_t *work) {
    if (*work >= RAY_ABANDONED) {
        return INFINITY;
    }
    CellRange all = {{0, 0}, {tiles->count[AXIS_X] - 1, tiles->count[AXIS_Y] - 1}};
    Box grid = tiles_box(tiles, &all), bounds = box_grown(&grid, tiles->overhang);
    Passage passage = passage_through(ray, &bounds);
    double begin = maths_max(passage.enters, 0), end = maths_min(passage.leaves, 1);
    if (!(begin <= end)) {
        return INFINITY;
    }
    // In legs of at most a cell on each axis, until a leg begins beyond the best hit.
    double cells = maths_max(fabs(ray->move[AXIS_X]) * tiles->per_pixel[AXIS_X],
                             fabs(ray->move[AXIS_Y]) * tiles->per_pixel[AXIS_Y]);
    double most = (double)tiles->count[AXIS_X] + tiles->count[AXIS_Y];
    int64_t legs = (int64_t)maths_clamp(cells * (end - begin), 0, most) + 1;
    double leg = (end - begin) / (double)legs;
    int64_t most_work = *work + RAY_WORK_MAX;
    Cast cast = {ray, INFINITY};
    for (int64_t i = 0; i < legs && begin + leg * (double)i <= cast.time; i++) {
        if (*work > most_work) {
            *work += RAY_ABANDONED;
            return INFINITY;
        }
        Box region = region_between(ray, begin + leg * (double)i, begin + leg * (double)(i + 1));
        tiles_visit_cells(tiles, &region, cast_at_piece, &cast, NULL);
        *work +=
            2 + tiles_visit_shapes(tiles, &region, cast_at_piece, &cast, NULL) / STEPS_PER_WORK;
    }
    return cast.time;
}
