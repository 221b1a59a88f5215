// Rectangles, ellipses, circles, polygons and lines. They differ only in their outline.
#include "core/objects/types.h"

#include "core/base/maths.h"
#include "core/sim/world/scene.h"

typedef struct Shape {
    double stroke; // A Color, or NO_VALUE.
    double line_width;
    Size size;
    double radius;
    Color fill;
    Atom points;
} Shape;

#define STROKE_PROPERTIES                                                                 \
    {FIELD(Shape, stroke, "strokeColor", KIND_OPTIONAL_COLOR), .initial = NO_VALUE}, {    \
        FIELD(Shape, line_width, "lineWidth", KIND_NUMBER), .initial = 1, .max = INFINITY \
    }
#define FILL_PROPERTY FIELD(Shape, fill, "fillColor", KIND_COLOR), .initial = COLOR_WHITE
#define LENGTH(member, name, initial_) \
    FIELD(Shape, member, name, KIND_NUMBER), .initial = (initial_), .max = INFINITY
#define POINTS_PROPERTY FIELD(Shape, points, "points", KIND_POINTS), .flags = PROPERTY_REQUIRED

// The canvas's scratch outline, emptied, and cut as finely as this paint needs.
static Outline *begin_outline(Canvas *canvas, const Paint *paint) {
    const Affine *m = &paint->transform;
    outline_clear(canvas->shape);
    canvas->shape->detail =
        canvas->detail * sqrt(maths_max(m->a * m->a + m->b * m->b, m->c * m->c + m->d * m->d));
    return canvas->shape;
}

static bool paint_outline(const Shape *shape, Canvas *canvas, const Paint *paint, bool is_filled) {
    if (is_filled) {
        draw_outline(canvas->list, paint, canvas->shape, shape->fill);
    }
    // A line is nothing but its stroke, so without a colour for that it takes the fill's.
    double stroke = isnan(shape->stroke) && !is_filled ? shape->fill : shape->stroke;
    if (!isnan(stroke) && shape->line_width > 0) {
        outline_clear(canvas->edge);
        canvas->edge->detail = canvas->shape->detail;
        outline_stroke(canvas->shape, shape->line_width, JOIN_MITRE, canvas->edge);
        draw_outline(canvas->list, paint, canvas->edge, (Color)stroke);
    }
    return true;
}

static Size measure_box(Self self) {
    return ((const Shape *)self_own(self))->size;
}

static bool draw_rectangle(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    const Shape *shape = self_own(self);
    outline_rectangle(begin_outline(canvas, paint), object_box(self), shape->radius);
    return paint_outline(shape, canvas, paint, true);
}

static const Property RECTANGLE_PROPERTIES[] = {
    {LENGTH(size.width, "width", 128)},
    {LENGTH(size.height, "height", 128)},
    {LENGTH(radius, "radius", 0)},
    {FILL_PROPERTY},
    STROKE_PROPERTIES,
    {0},
};

const ObjectType RECTANGLE_TYPE = {.name = "rectangle",
                                   .own = {sizeof(Shape), RECTANGLE_PROPERTIES},
                                   .origin = 0.5,
                                   .measure = measure_box,
                                   .draw = draw_rectangle};

static bool draw_ellipse(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    outline_ellipse(begin_outline(canvas, paint), object_box(self));
    return paint_outline(self_own(self), canvas, paint, true);
}

static const Property ELLIPSE_PROPERTIES[] = {
    {LENGTH(size.width, "width", 128)},
    {LENGTH(size.height, "height", 128)},
    {FILL_PROPERTY},
    STROKE_PROPERTIES,
    {0},
};

const ObjectType ELLIPSE_TYPE = {.name = "ellipse",
                                 .own = {sizeof(Shape), ELLIPSE_PROPERTIES},
                                 .origin = 0.5,
                                 .measure = measure_box,
                                 .draw = draw_ellipse};

static Size measure_circle(Self self) {
    double diameter = 2 * ((const Shape *)self_own(self))->radius;
    return (Size){diameter, diameter};
}

static const Property CIRCLE_PROPERTIES[] = {
    {LENGTH(radius, "radius", 128)},
    {FILL_PROPERTY},
    STROKE_PROPERTIES,
    {0},
};

const ObjectType CIRCLE_TYPE = {.name = "circle",
                                .own = {sizeof(Shape), CIRCLE_PROPERTIES},
                                .origin = 0.5,
                                .measure = measure_circle,
                                .draw = draw_ellipse};

static const Point *points_of(Self self, size_t *count) {
    const Point *points =
        atoms_bytes(&self.scene->world->atoms, ((const Shape *)self_own(self))->points, count);
    *count /= sizeof *points;
    return points;
}

static Rect points_box(Self self) {
    size_t count;
    const Point *points = points_of(self, &count);
    Point low = count ? points[0] : (Point){0}, high = low;
    for (size_t i = 1; i < count; i++) {
        low = (Point){maths_min(low.x, points[i].x), maths_min(low.y, points[i].y)};
        high = (Point){maths_max(high.x, points[i].x), maths_max(high.y, points[i].y)};
    }
    return (Rect){low.x, low.y, high.x - low.x, high.y - low.y};
}

static Size measure_points(Self self) {
    Rect box = points_box(self);
    return (Size){box.width, box.height};
}

static Point corner_of_points(Self self) {
    Rect box = points_box(self);
    return (Point){box.x, box.y};
}

static bool draw_points(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    size_t count;
    const Point *points = points_of(self, &count);
    Outline *outline = begin_outline(canvas, paint);
    for (size_t i = 0; i < count; i++) {
        (i ? outline_line : outline_move)(outline, points[i]);
    }
    bool is_closed = self.object->type == &POLYGON_TYPE;
    if (is_closed && count) {
        outline_close(outline);
    }
    return paint_outline(self_own(self), canvas, paint, is_closed);
}

static const Property POINTS_PROPERTIES[] = {
    {POINTS_PROPERTY}, {FILL_PROPERTY}, STROKE_PROPERTIES, {0}};

const ObjectType POLYGON_TYPE = {.name = "polygon",
                                 .own = {sizeof(Shape), POINTS_PROPERTIES},
                                 .measure = measure_points,
                                 .corner = corner_of_points,
                                 .draw = draw_points};
const ObjectType LINE_TYPE = {.name = "line",
                              .own = {sizeof(Shape), POINTS_PROPERTIES},
                              .measure = measure_points,
                              .corner = corner_of_points,
                              .draw = draw_points};
