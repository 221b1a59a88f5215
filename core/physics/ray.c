#include "core/physics/ray.h"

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
    double aside =
        fabs(centre[AXIS_X] * ray->move[AXIS_Y] - centre[AXIS_Y] * ray->move[AXIS_X]) / length;
    if (!(aside < radius)) {
        return INFINITY;
    }
    double time = within_move((ahead - sqrt(radius * radius - aside * aside)) / length);
    // Rounding must not put the circle before its box.
    return maths_max(time, ray_reaches_box(ray, box));
}

// The cells that the ray passes between two shares of its move, and those that touch them.
static CellRange cells_between(const Ray *ray, const Tiles *tiles, double begin, double end) {
    Box box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        double first = ray->from[axis] + ray->move[axis] * begin;
        double last = ray->from[axis] + ray->move[axis] * end;
        box.min[axis] = maths_min(first, last) - 2 * SLACK;
        box.max[axis] = maths_max(first, last) + 2 * SLACK;
    }
    return tiles_under(tiles, &box);
}

double ray_enters_tiles(const Ray *ray, const Tiles *tiles, int64_t *work) {
    CellRange all = {{0, 0}, {tiles->count[AXIS_X] - 1, tiles->count[AXIS_Y] - 1}};
    Box bounds = tiles_box(tiles, &all);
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
    double best = INFINITY, leg = (end - begin) / (double)legs;
    for (int64_t i = 0; i < legs && begin + leg * (double)i <= best; i++) {
        double from = begin + leg * (double)i;
        CellRange range = cells_between(ray, tiles, from, from + leg);
        for (int row = range.first[AXIS_Y]; row <= range.last[AXIS_Y]; row++) {
            for (int column = range.first[AXIS_X]; column <= range.last[AXIS_X]; column++) {
                ++*work;
                if (tiles_cell(tiles, column, row) == CELL_SOLID) {
                    Box box = tiles_box(tiles, &(CellRange){{column, row}, {column, row}});
                    best = maths_min(best, ray_enters_box(ray, &box));
                }
            }
        }
    }
    return best;
}
