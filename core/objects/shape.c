#include "core/objects/shape.h"

#include "core/base/maths.h"

const char *const LINE_CAPS[] = {
    [CAP_BUTT] = "butt", [CAP_ROUND] = "round", [CAP_SQUARE] = "square", NULL};
const char *const LINE_JOINS[] = {
    [JOIN_MITRE] = "miter", [JOIN_ROUND] = "round", [JOIN_BEVEL] = "bevel", NULL};

Outline *canvas_begin_outline(Canvas *canvas, const Paint *paint) {
    const Affine *m = &paint->transform;
    outline_clear(canvas->shape);
    canvas->shape->detail =
        canvas->detail * sqrt(maths_max(m->a * m->a + m->b * m->b, m->c * m->c + m->d * m->d));
    return canvas->shape;
}

Outline *shape_begin_curves(Self self, Canvas *canvas, const Paint *paint) {
    const Shaped *shaped = self_own(self);
    Outline *outline = canvas_begin_outline(canvas, paint);
    outline->detail *= isnan(shaped->stroke) ? 1 : maths_clamp(shaped->line_width, 1, 64);
    return outline;
}

static void fill_with(Self self, Canvas *canvas, const Paint *paint, const Outline *outline,
                      double value) {
    Rect box = ink_gradient(value) ? object_box(self) : (Rect){0};
    Ink ink = ink_of(&self.scene->world->atoms, value, box);
    draw_inked(canvas->list, paint, outline, &ink);
}

bool shape_paint_rounded(Self self, Canvas *canvas, const Paint *paint, RoundedBox shape) {
    const Shaped *shaped = self_own(self);
    bool is_stroked = !isnan(shaped->stroke);
    if (ink_gradient(shaped->fill) || (is_stroked && ink_gradient(shaped->stroke))) {
        return false;
    }
    const Atoms *atoms = &self.scene->world->atoms;
    shape.line_width = shaped->line_width;
    shape.fill = ink_of(atoms, shaped->fill, shape.box).color;
    shape.stroke = is_stroked ? ink_of(atoms, shaped->stroke, shape.box).color : COLOR_CLEAR;
    return draw_rounded(canvas->list, paint, &shape);
}

bool shape_paint(Self self, Canvas *canvas, const Paint *paint, bool is_filled) {
    const Shaped *shaped = self_own(self);
    if (is_filled) {
        fill_with(self, canvas, paint, canvas->shape, shaped->fill);
    }
    // A line is nothing but its stroke, so without a colour for that it takes the fill's.
    double stroke = isnan(shaped->stroke) && !is_filled ? shaped->fill : shaped->stroke;
    if (!isnan(stroke) && shaped->line_width > 0) {
        outline_clear(canvas->edge);
        canvas->edge->detail = canvas->shape->detail;
        outline_stroke(canvas->shape, shaped->line_width, (Join)shaped->join, (Cap)shaped->cap,
                       canvas->edge);
        fill_with(self, canvas, paint, canvas->edge, stroke);
    }
    return true;
}
