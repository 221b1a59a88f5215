#include "core/draw/path/outline.h"

#include "core/base/maths.h"

#include <math.h>

// How far a straight piece may stray from its curve, in canvas pixels.
static const double TOLERANCE = 0.025;
enum { MAX_PIECES = 256 }; // Of one curve, however it is magnified.

void outline_move(Outline *outline, Point to) {
    if (!ARRAY_PUSH(&outline->contours, (Contour){.end = outline->points.count})) {
        outline->failed = true;
        return;
    }
    outline_line(outline, to);
}

void outline_line(Outline *outline, Point to) {
    if (outline->failed ||
        (!outline->contours.count && !ARRAY_PUSH(&outline->contours, (Contour){0})) ||
        !ARRAY_PUSH(&outline->points, to)) {
        outline->failed = true;
        return;
    }
    outline->contours.items[outline->contours.count - 1].end = outline->points.count;
}

void outline_close(Outline *outline) {
    if (outline->contours.count) {
        outline->contours.items[outline->contours.count - 1].closed = true;
    }
}

// A curve whose second derivative is at most `bend` strays bend / (8 n^2) from n chords.
static int piece_count(const Outline *outline, double bend) {
    double detail = outline->detail > 0 ? outline->detail : 1;
    return (int)maths_clamp(ceil(sqrt(bend * detail / (8 * TOLERANCE))), 1, MAX_PIECES);
}

static double second_difference(Point a, Point b, Point c) {
    double x = a.x - 2 * b.x + c.x, y = a.y - 2 * b.y + c.y;
    return sqrt(x * x + y * y);
}

static Point on_quadratic(Point a, Point b, Point c, double t) {
    return point_between(point_between(a, b, t), point_between(b, c, t), t);
}

static Point last_point(const Outline *outline) {
    return outline->points.count ? outline->points.items[outline->points.count - 1] : (Point){0};
}

void outline_quadratic(Outline *outline, Point control, Point to) {
    Point from = last_point(outline);
    int pieces = piece_count(outline, 2 * second_difference(from, control, to));
    for (int i = 1; i < pieces; i++) {
        outline_line(outline, on_quadratic(from, control, to, (double)i / pieces));
    }
    outline_line(outline, to);
}

void outline_cubic(Outline *outline, Point first, Point second, Point to) {
    Point from = last_point(outline);
    int pieces = piece_count(outline, 6 * maths_max(second_difference(from, first, second),
                                                    second_difference(first, second, to)));
    for (int i = 1; i < pieces; i++) {
        double t = (double)i / pieces;
        outline_line(outline, point_between(on_quadratic(from, first, second, t),
                                            on_quadratic(first, second, to, t), t));
    }
    outline_line(outline, to);
}

void outline_arc(Outline *outline, Point centre, Point from, Point to, double angle,
                 double squash) {
    double radius = sqrt(from.x * from.x + from.y * from.y) * maths_max(fabs(squash), 1);
    int pieces = piece_count(outline, radius * angle * angle);
    Affine step = affine_place(0, 0, angle / pieces, 1, 1);
    for (int i = 1; i <= pieces; i++) {
        from = i < pieces ? affine_apply(&step, from) : to;
        outline_line(outline, (Point){centre.x + from.x, centre.y + from.y * squash});
    }
}

// Four quarters of an ellipse, centred on the corners of `core` and joined by straight sides.
static void add_rounded(Outline *outline, Rect core, double radius, double squash) {
    double right = core.x + core.width, bottom = core.y + core.height;
    const Point centres[] = {{right, core.y}, {right, bottom}, {core.x, bottom}, {core.x, core.y}};
    Point from = {0, -radius};
    for (int i = 0; i < 4; i++) {
        Point start = {centres[i].x + from.x, centres[i].y + from.y * squash};
        Point to = {-from.y, from.x};
        (i == 0 ? outline_move : outline_line)(outline, start);
        if (radius > 0) {
            outline_arc(outline, centres[i], from, to, MATHS_PI / 2, squash);
        }
        from = to;
    }
    outline_close(outline);
}

void outline_rectangle(Outline *outline, Rect rect, double radius) {
    rect = affine_bounds(&AFFINE_IDENTITY, rect); // A negative side reaches the other way.
    radius = maths_clamp(radius, 0, maths_min(rect.width, rect.height) / 2);
    Rect core = {rect.x + radius, rect.y + radius, rect.width - 2 * radius,
                 rect.height - 2 * radius};
    add_rounded(outline, core, radius, 1);
}

void outline_ellipse(Outline *outline, Rect box) {
    if (box.width == 0) {
        outline_rectangle(outline, box, 0);
        return;
    }
    Rect centre = {box.x + box.width / 2, box.y + box.height / 2, 0, 0};
    add_rounded(outline, centre, fabs(box.width) / 2, fabs(box.height / box.width));
}

void outline_clear(Outline *outline) {
    outline->points.count = 0;
    outline->contours.count = 0;
    outline->failed = false;
}

void outline_free(Outline *outline) {
    ARRAY_FREE(&outline->points);
    ARRAY_FREE(&outline->contours);
    *outline = (Outline){0};
}
