// Part of a circle. Its box is the whole circle's, so that it stays in place as it grows.
#include "core/base/maths.h"
#include "core/objects/shape.h"
#include "core/objects/types.h"

typedef struct Arc {
    Shaped shaped;
    double radius, start, end; // The angles are in degrees.
    bool is_pie;
} Arc;

static Size measure(Self self) {
    double diameter = 2 * ((const Arc *)self_own(self))->radius;
    return (Size){diameter, diameter};
}

// From 0 to 360. As on a canvas it goes clockwise, the long way round to an end before its start.
static double sweep_of(const Arc *arc) {
    double sweep = arc->end - arc->start;
    return sweep >= 0 ? maths_min(sweep, 360) : maths_clamp(360 + fmod(sweep, 360), 0, 360);
}

static Point spoke(const Arc *arc, double past_start) {
    double radians = maths_radians(fmod(arc->start, 360) + past_start);
    Affine turn = affine_place(0, 0, radians, arc->radius, arc->radius);
    return (Point){turn.a, turn.b};
}

static bool draw(Self self, Canvas *canvas, const Paint *paint, Error *err) {
    (void)err;
    const Arc *arc = self_own(self);
    double sweep = sweep_of(arc), half = maths_radians(sweep / 2);
    if (sweep == 0) {
        return true;
    }
    Outline *outline = shape_begin_curves(self, canvas, paint);
    if (sweep == 360) {
        outline_ellipse(outline, object_box(self));
        return shape_paint(self, canvas, paint, true);
    }
    Point centre = {arc->radius, arc->radius};
    Point from = spoke(arc, 0), middle = spoke(arc, sweep / 2), to = spoke(arc, sweep);
    outline_move(outline, (Point){centre.x + from.x, centre.y + from.y});
    outline_arc(outline, centre, from, middle, half, 1);
    outline_arc(outline, centre, middle, to, half, 1);
    if (arc->is_pie) {
        outline_line(outline, centre);
        outline_close(outline);
    }
    return shape_paint(self, canvas, paint, true);
}

static const Property PROPERTIES[] = {
    {FIELD(Arc, radius, "radius", KIND_NUMBER), .initial = 128, .max = INFINITY},
    {FIELD(Arc, start, "startAngle", KIND_NUMBER)},
    {FIELD(Arc, end, "endAngle", KIND_NUMBER), .initial = 360},
    {FIELD(Arc, is_pie, "pie", KIND_BOOL)},
    SHAPED_PROPERTIES,
    {0},
};

const ObjectType ARC_TYPE = {
    .name = "arc",
    .own = {sizeof(Arc), PROPERTIES},
    .origin = 0.5,
    .measure = measure,
    .draw = draw,
};
