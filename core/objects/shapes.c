// Rectangles, ellipses, circles, polygons and lines. They differ only in their outline.
#include "core/base/maths.h"
#include "core/objects/shape.h"
#include "core/objects/types.h"

typedef struct Shape {
    Shaped shaped;
    Size size;
    double radius;
    Atom points;
} Shape;

#define LENGTH(member, name, initial_) \
    FIELD(Shape, member, name, KIND_NUMBER), .initial = (initial_), .max = INFINITY
#define POINTS_PROPERTY \
    FIELD(Shape, points, "points", KIND_POINTS), .flags = PROPERTY_REQUIRED | PROPERTY_UNLISTED

static Size measure_box(Self self) {
    return ((const Shape *)self_own(self))->size;
}

static bool draw_rectangle(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    const Shape *shape = self_own(self);
    Rect box = object_box(self);
    if (shape->radius > 0 &&
        shape_paint_rounded(self, canvas, paint, (RoundedBox){box, .radius = shape->radius})) {
        return true;
    }
    outline_rectangle(canvas_begin_outline(canvas, paint), box, shape->radius);
    return shape_paint(self, canvas, paint, true);
}

static const Property RECTANGLE_PROPERTIES[] = {
    {LENGTH(size.width, "width", 128)},
    {LENGTH(size.height, "height", 128)},
    {LENGTH(radius, "radius", 0)},
    SHAPED_PROPERTIES,
    {0},
};

const ObjectType RECTANGLE_TYPE = {.name = "rectangle",
                                   .own = {sizeof(Shape), RECTANGLE_PROPERTIES},
                                   .origin = 0.5,
                                   .measure = measure_box,
                                   .draw = draw_rectangle};

static bool draw_ellipse(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    Rect box = object_box(self);
    if (shape_paint_rounded(self, canvas, paint, (RoundedBox){box, .is_ellipse = true})) {
        return true;
    }
    outline_ellipse(canvas_begin_outline(canvas, paint), box);
    return shape_paint(self, canvas, paint, true);
}

static const Property ELLIPSE_PROPERTIES[] = {
    {LENGTH(size.width, "width", 128)},
    {LENGTH(size.height, "height", 128)},
    SHAPED_PROPERTIES,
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
    SHAPED_PROPERTIES,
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
    world_count_steps(self.scene->world, count / 4);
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
    Outline *outline = canvas_begin_outline(canvas, paint);
    for (size_t i = 0; i < count; i++) {
        (i ? outline_line : outline_move)(outline, points[i]);
    }
    bool is_closed = self.object->type == &POLYGON_TYPE;
    if (is_closed && count) {
        outline_close(outline);
    }
    return shape_paint(self, canvas, paint, is_closed);
}

static const Property POINTS_PROPERTIES[] = {{POINTS_PROPERTY}, SHAPED_PROPERTIES, {0}};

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
