// Cuts a convex outline to a rectangle, one side after another (Sutherland and Hodgman).
#include "core/draw/path/outline.h"

// Replaces `out` with the part of `in` where x * normal.x + y * normal.y is at least `least`.
static void keep_side(const Outline *in, Point normal, double least, Outline *out) {
    outline_clear(out);
    out->failed = in->failed;
    for (uint32_t i = 0; i < in->points.count; i++) {
        Point a = in->points.items[i], b = in->points.items[(i + 1) % in->points.count];
        double depth_a = a.x * normal.x + a.y * normal.y - least;
        double depth_b = b.x * normal.x + b.y * normal.y - least;
        if (depth_a >= 0) {
            outline_line(out, a);
        }
        if ((depth_a >= 0) != (depth_b >= 0)) {
            outline_line(out, point_between(a, b, depth_a / (depth_a - depth_b)));
        }
    }
}

void outline_clip(Outline *outline, Rect rect, Outline *scratch) {
    keep_side(outline, (Point){1, 0}, rect.x, scratch);
    keep_side(scratch, (Point){-1, 0}, -(rect.x + rect.width), outline);
    keep_side(outline, (Point){0, 1}, rect.y, scratch);
    keep_side(scratch, (Point){0, -1}, -(rect.y + rect.height), outline);
}
