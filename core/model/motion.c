#include "core/model/motion.h"

enum { WHOLE_VALUE = -1 };

// A path of numbers, or one channel of a path of colours.
typedef struct Points {
    const double *values;
    int64_t last;
    int channel;
} Points;

// An index past either end gives that end.
static double point(const Points *points, int64_t index) {
    double value = points->values[index < 0 ? 0 : index > points->last ? points->last : index];
    return points->channel == WHOLE_VALUE
               ? value
               : color_channel((Color)maths_clamp(value, 0, UINT32_MAX), points->channel);
}

static int64_t segment_at(const Points *points, double place) {
    return (int64_t)maths_clamp(floor(place), 0, (double)points->last - 1);
}

static double linear(const Points *points, double share) {
    double place = share * (double)points->last;
    int64_t index = segment_at(points, place);
    double from = point(points, index);
    return from + (point(points, index + 1) - from) * (place - (double)index);
}

// The Bernstein sum, by Horner's rule in 1 - share.
static double bezier(const Points *points, double share) {
    double sum = point(points, 0), weight = 1;
    for (int64_t i = 1; i <= points->last; i++) {
        weight *= share * (double)(points->last - i + 1) / (double)i;
        sum = sum * (1 - share) + weight * point(points, i);
    }
    return sum;
}

// The cubic from `from` to `to` whose slopes point from each end's one neighbour to its other.
static double hermite(double before, double from, double to, double after, double t) {
    double leaving = (to - before) / 2, arriving = (after - from) / 2, gap = to - from;
    return from + t * (leaving +
                       t * (3 * gap - 2 * leaving - arriving + t * (leaving + arriving - 2 * gap)));
}

static double catmull(const Points *points, double share) {
    int64_t last = points->last;
    bool closed = points->values[0] == points->values[last];
    double place = (closed ? share - floor(share) : share) * (double)last;
    if (place < 0 || place > (double)last) {
        // Past an end, an open path goes on as the mirror image of a step to that end's neighbour.
        double end = point(points, place < 0 ? 0 : last);
        double next = point(points, place < 0 ? 1 : last - 1);
        return 2 * end - hermite(end, end, next, next, place < 0 ? -place : place - (double)last);
    }
    int64_t i = segment_at(points, place);
    return hermite(point(points, closed && i == 0 ? last - 1 : i - 1), point(points, i),
                   point(points, i + 1), point(points, closed && i + 1 == last ? 1 : i + 2),
                   place - (double)i);
}

static double follow(const Points *points, Interpolation kind, double share) {
    if (share == 0 || share == 1 || points->last == 0) {
        return point(points, share == 1 ? points->last : 0);
    }
    return kind == PATH_BEZIER    ? bezier(points, share)
           : kind == PATH_CATMULL ? catmull(points, share)
                                  : linear(points, share);
}

double motion_path_number(const double *points, size_t count, Interpolation kind, double share) {
    return follow(&(Points){points, (int64_t)count - 1, WHOLE_VALUE}, kind, share);
}

Color motion_path_color(const double *points, size_t count, Interpolation kind, double share) {
    Color color = 0;
    for (int channel = 0; channel < 4; channel++) {
        double value = follow(&(Points){points, (int64_t)count - 1, channel}, kind, share);
        color |= (Color)maths_clamp(floor(value + 0.5), 0, 255) << (8 * channel);
    }
    return color;
}
