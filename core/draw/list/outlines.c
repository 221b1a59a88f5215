// Makes styles of outlines.
#include "core/draw/list/ops.h"

#include "core/base/hash.h"

#include <math.h>
#include <stdlib.h>

static const double FARTHEST = 1e150; // Products of two coordinates stay finite.

typedef struct Clipper {
    DrawList *list;
    Affine to_canvas;
    IntRect box;
    bool is_whole; // Whether the box holds all of the outline.
} Clipper;

static Point snapped(Point point) {
    return (Point){canvas_snap(point.x), canvas_snap(point.y)};
}

// False if nothing shows, or a point is not finite.
static bool find_box(Clipper *clipper, const Outline *outline) {
    const Affine to_canvas = clipper->to_canvas;
    Point low = {FARTHEST, FARTHEST}, high = {-FARTHEST, -FARTHEST};
    ARRAY_EACH(point, &outline->points) {
        Point p = affine_apply(&to_canvas, *point);
        if (!(fabs(p.x) + fabs(p.y) < FARTHEST)) {
            return false;
        }
        low = (Point){maths_min(low.x, p.x), maths_min(low.y, p.y)};
        high = (Point){maths_max(high.x, p.x), maths_max(high.y, p.y)};
    }
    low = snapped(low);
    high = snapped(high);
    if (!canvas_enclose(&clipper->list->layout, low, high, &clipper->box)) {
        return false;
    }
    IntRect box = clipper->box;
    clipper->is_whole = low.x >= box.x && low.y >= box.y && high.x <= box.x + box.width &&
                        high.y <= box.y + box.height;
    return true;
}

static int32_t to_fixed(double position, int size) {
    return (int32_t)(maths_clamp(position, 0, size) * EDGE_ONE + 0.5);
}

// What is left or right of the box moves onto its side, where it still counts for the winding.
static void add_clamped(Clipper *clipper, Point a, Point b) {
    int width = clipper->box.width, height = clipper->box.height;
    Edge edge = {to_fixed(a.x, width), to_fixed(a.y, height), to_fixed(b.x, width),
                 to_fixed(b.y, height)};
    if (edge.y0 != edge.y1 && !ARRAY_PUSH(&clipper->list->edges, edge)) {
        clipper->list->failed = true;
    }
}

// Where the line through `a` and `b` has this y. Measuring from the nearer end loses least.
static Point point_at_y(Point a, Point b, double y) {
    Point near = fabs(a.y - y) < fabs(b.y - y) ? a : b;
    return (Point){near.x + (y - near.y) * (b.x - a.x) / (b.y - a.y), y};
}

static Point transposed(Point p) {
    return (Point){p.y, p.x};
}

static void add_edge(Clipper *clipper, Point a, Point b) {
    double width = clipper->box.width, height = clipper->box.height;
    double from_y = maths_clamp(a.y, 0, height), to_y = maths_clamp(b.y, 0, height);
    if (from_y == to_y) {
        return;
    }
    Point from = from_y == a.y ? a : point_at_y(a, b, from_y);
    Point to = to_y == b.y ? b : point_at_y(a, b, to_y);
    const double sides[] = {from.x < to.x ? 0 : width, from.x < to.x ? width : 0};
    for (int i = 0; i < 2; i++) {
        if (maths_min(from.x, to.x) < sides[i] && sides[i] < maths_max(from.x, to.x)) {
            Point crossing = transposed(point_at_y(transposed(from), transposed(to), sides[i]));
            add_clamped(clipper, from, crossing);
            from = crossing;
        }
    }
    add_clamped(clipper, from, to);
}

static Point in_box(const Clipper *clipper, Point point) {
    point = snapped(affine_apply(&clipper->to_canvas, point));
    return (Point){point.x - clipper->box.x, point.y - clipper->box.y};
}

static void add_cut_contours(Clipper *clipper, const Outline *outline) {
    uint32_t at = 0;
    ARRAY_EACH(contour, &outline->contours) {
        Point from = in_box(clipper, outline->points.items[contour->end - 1]);
        for (; at < contour->end; at++) {
            Point to = in_box(clipper, outline->points.items[at]);
            add_edge(clipper, from, to);
            from = to;
        }
    }
}

// The edge from the end of the last one to `point`.
static inline Edge edge_after(const Clipper *clipper, Edge last, Point point) {
    point = in_box(clipper, point);
    return (Edge){last.x1, last.y1, (int32_t)(point.x * EDGE_ONE + 0.5),
                  (int32_t)(point.y * EDGE_ONE + 0.5)};
}

// As add_cut_contours, where there is nothing to cut.
static void add_whole_contours(Clipper clipper, const Outline *outline) {
    DrawList *list = clipper.list;
    if (!ARRAY_RESERVE(&list->edges, (size_t)list->edges.count + outline->points.count)) {
        list->failed = true;
        return;
    }
    Edge *out = list->edges.items + list->edges.count;
    const Point *point = outline->points.items;
    ARRAY_EACH(contour, &outline->contours) {
        const Point *end = outline->points.items + contour->end;
        for (Edge edge = edge_after(&clipper, (Edge){0}, end[-1]); point < end; point++) {
            *out = edge = edge_after(&clipper, edge, *point);
            out += edge.y0 != edge.y1;
        }
    }
    list->edges.count = (uint32_t)(out - list->edges.items);
}

static bool is_side(const Edge *edge, IntRect box) {
    return edge->x0 == edge->x1 && abs(edge->y1 - edge->y0) == box.height * EDGE_ONE;
}

static bool fills_box(const Edge *edges, uint32_t count, IntRect box) {
    return count == 2 && is_side(&edges[0], box) && is_side(&edges[1], box) &&
           abs(edges[1].x0 - edges[0].x0) == box.width * EDGE_ONE;
}

// Whether the edges enclose less than a third of the box, as a stroke's mostly do.
static bool is_sparse(const Edge *edges, uint32_t count, IntRect box) {
    uint64_t twice = 0; // It may wrap, which only spoils a guess.
    for (const Edge *edge = edges; edge < edges + count; edge++) {
        twice += (uint64_t)(((int64_t)edge->x0 + edge->x1) * (edge->y1 - edge->y0));
    }
    return 1.5 * fabs((double)(int64_t)twice) <
           (double)box.width * box.height * EDGE_ONE * EDGE_ONE;
}

bool ops_add_edges(DrawList *list, const Paint *paint, const Outline *outline, DrawStyle *style,
                   IntRect *box) {
    list->failed |= outline->failed;
    Clipper clipper = {.list = list,
                       .to_canvas = affine_multiply(&list->layout.to_canvas, &paint->transform)};
    if (!style->tint || list->failed || !find_box(&clipper, outline)) {
        return false;
    }
    style->first_edge = list->edges.count;
    if (clipper.is_whole) {
        add_whole_contours(clipper, outline);
    } else {
        add_cut_contours(&clipper, outline);
    }
    style->edge_count = list->edges.count - style->first_edge;
    if (!style->edge_count) {
        return false;
    }
    const Edge *edges = list->edges.items + style->first_edge;
    style->kind = fills_box(edges, style->edge_count, clipper.box) ? STYLE_FILL : STYLE_OUTLINE;
    style->sparse = is_sparse(edges, style->edge_count, clipper.box);
    style->content = hash_bytes(edges, style->edge_count * sizeof *edges);
    style->width = clipper.box.width;
    style->height = clipper.box.height;
    *box = clipper.box;
    return true;
}

void draw_outline(DrawList *list, const Paint *paint, const Outline *outline, Color color) {
    DrawStyle style = {.tint = paint_color(paint, color), .blend = (uint8_t)paint->blend};
    IntRect box;
    if (ops_add_edges(list, paint, outline, &style, &box) && !ops_add_style(list, &style, box)) {
        list->edges.count = style.first_edge;
    }
}
