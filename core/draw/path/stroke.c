// A stroke is traced along one side of each contour and back along the other.
#include "core/draw/path/outline.h"

#include "core/base/maths.h"

#include <math.h>

static const double MITRE_LIMIT = 10;

typedef struct Segment {
    Point from, to;
    Point direction; // Of length 1.
    double length;
} Segment;

typedef struct Pen {
    Outline *out;
    double reach; // Half the width.
    Join join;
    Cap cap;
    bool down; // Whether a contour of `out` is under way.
    ARRAY(Segment) segments;
} Pen;

static void pen_to(Pen *pen, Point at, Point offset) {
    (pen->down ? outline_line : outline_move)(pen->out, (Point){at.x + offset.x, at.y + offset.y});
    pen->down = true;
}

static void pen_lift(Pen *pen) {
    outline_close(pen->out);
    pen->down = false;
}

static Point left_of(const Pen *pen, const Segment *segment) {
    return (Point){segment->direction.y * pen->reach, -segment->direction.x * pen->reach};
}

static void trace_join(Pen *pen, const Segment *in, const Segment *out) {
    double sine = in->direction.x * out->direction.y - in->direction.y * out->direction.x;
    double cosine = in->direction.x * out->direction.x + in->direction.y * out->direction.y;
    Point at = in->to, before = left_of(pen, in), after = left_of(pen, out);
    bool outer = sine >= 0;
    // On the inside the two edges may stop where they cross, if that leaves half of each segment
    // for its other end. A pixel at such a corner is then not counted twice.
    bool pointed = outer
                       ? pen->join == JOIN_MITRE && (1 + cosine) * MITRE_LIMIT * MITRE_LIMIT >= 2
                       : -2 * sine * pen->reach < (1 + cosine) * maths_min(in->length, out->length);
    if (pointed) {
        pen_to(pen, at,
               (Point){(before.x + after.x) / (1 + cosine), (before.y + after.y) / (1 + cosine)});
        return;
    }
    pen_to(pen, at, before);
    if (!outer) {
        pen_to(pen, at, (Point){0});
    } else if (pen->join == JOIN_ROUND) {
        outline_arc(pen->out, at, before, after, maths_atan2(fabs(sine), cosine), 1);
    }
    pen_to(pen, at, after);
}

// From the left side of the segment's end, round to its right side.
static void trace_cap(Pen *pen, const Segment *last) {
    Point left = left_of(pen, last), ahead = {-left.y, left.x};
    pen_to(pen, last->to, left);
    if (pen->cap == CAP_ROUND) {
        outline_arc(pen->out, last->to, left, (Point){-left.x, -left.y}, MATHS_PI, 1);
    } else if (pen->cap == CAP_SQUARE) {
        pen_to(pen, last->to, (Point){ahead.x + left.x, ahead.y + left.y});
        pen_to(pen, last->to, (Point){ahead.x - left.x, ahead.y - left.y});
    }
}

static void trace_left_side(Pen *pen, bool closed) {
    const Segment *first = pen->segments.items, *last = first + pen->segments.count - 1;
    if (!closed) {
        pen_to(pen, first->from, left_of(pen, first));
    }
    for (const Segment *segment = first; segment < last; segment++) {
        trace_join(pen, segment, segment + 1);
    }
    if (closed) {
        trace_join(pen, last, first);
        pen_lift(pen);
    } else {
        trace_cap(pen, last);
    }
}

// Lists the contour's segments. False if there are none.
static bool find_segments(Pen *pen, const Point *points, size_t count, bool closed) {
    pen->segments.count = 0;
    if (!ARRAY_RESERVE(&pen->segments, count)) {
        pen->out->failed = true;
        return false;
    }
    for (size_t i = 0; i + !closed < count; i++) {
        Point from = points[i], to = points[i + 1 < count ? i + 1 : 0];
        double x = to.x - from.x, y = to.y - from.y, length = sqrt(x * x + y * y);
        // The direction of what only rounding keeps from being a point is noise.
        if (length > 1e-12 * (fabs(from.x + to.x) + fabs(from.y + to.y))) {
            pen->segments.items[pen->segments.count++] =
                (Segment){from, to, {x / length, y / length}, length};
        }
    }
    return pen->segments.count > 0;
}

static Segment reversed(const Segment *segment) {
    return (Segment){segment->to,
                     segment->from,
                     {-segment->direction.x, -segment->direction.y},
                     segment->length};
}

static void turn_back(Pen *pen) {
    Segment *first = pen->segments.items, *last = first + pen->segments.count - 1;
    for (uint32_t pairs = (pen->segments.count + 1) / 2; pairs > 0; pairs--, first++, last--) {
        Segment held = reversed(first);
        *first = reversed(last);
        *last = held;
    }
}

void outline_stroke(const Outline *outline, double width, Join join, Cap cap, Outline *out) {
    out->failed |= outline->failed;
    if (!(width > 0) || out->failed) {
        return;
    }
    Pen pen = {.out = out, .reach = width / 2, .join = join, .cap = cap};
    uint32_t start = 0;
    ARRAY_EACH(contour, &outline->contours) {
        const Point *points = outline->points.items + start;
        if (find_segments(&pen, points, contour->end - start, contour->closed)) {
            trace_left_side(&pen, contour->closed);
            turn_back(&pen);
            trace_left_side(&pen, contour->closed);
        } else if (cap != CAP_BUTT && contour->end - start + contour->closed > 1) {
            trace_cap(&pen, &(Segment){*points, *points, {1, 0}, 0});
            trace_cap(&pen, &(Segment){*points, *points, {-1, 0}, 0});
        }
        if (pen.down) {
            pen_lift(&pen);
        }
        start = contour->end;
    }
    ARRAY_FREE(&pen.segments);
}
