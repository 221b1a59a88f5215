// Makes styles of circles and rounded boxes.
#include "core/draw/rounded.h"

#include "core/base/hash.h"
#include "core/draw/list/ops.h"

#include <math.h>

// In pixels. Distance tells coverage badly at a tighter bend, and floats are too coarse for a
// longer side.
static const double LEAST_RADIUS = 1.5, LONGEST_SIDE = 8192;

// How much `m` magnifies, or 0 unless it keeps circles round.
static double even_scale(const Affine *m) {
    double across = m->a * m->a + m->b * m->b, down = m->c * m->c + m->d * m->d;
    double skew = fabs(across - down) + fabs(m->a * m->c + m->b * m->d);
    return skew <= 1e-9 * across ? sqrt(across) : 0;
}

static int32_t reach_of(double radius) {
    return (int32_t)((radius + 0.5) * ROUNDED_ONE + 0.5);
}

static void add_colored(DrawList *list, DrawStyle style, IntRect box, Pixel fill, Pixel stroke) {
    if (fill || stroke) {
        style.tint = fill;
        style.rounded.stroke = stroke;
        style.content = hash_bytes(&style.rounded, sizeof style.rounded);
        ops_add_style(list, &style, box);
    }
}

bool draw_rounded(DrawList *list, const Paint *paint, const RoundedBox *shape) {
    Affine m = affine_multiply(&list->layout.to_canvas, &paint->transform);
    double scale = even_scale(&m);
    Point half = {shape->box.width / 2 * scale, shape->box.height / 2 * scale};
    double radius = maths_min(shape->radius * scale, maths_min(half.x, half.y));
    Pixel fill = paint_color(paint, shape->fill);
    Pixel stroke = shape->line_width > 0 ? paint_color(paint, shape->stroke) : COLOR_CLEAR;
    double reach = stroke ? shape->line_width / 2 * scale : 0;
    Point centre = affine_apply(
        &m, (Point){shape->box.x + shape->box.width / 2, shape->box.y + shape->box.height / 2});
    if (!(radius - reach >= LEAST_RADIUS && half.x <= LONGEST_SIDE / 2 &&
          half.y <= LONGEST_SIDE / 2 && isfinite(centre.x + centre.y))) {
        return false;
    }
    centre = (Point){canvas_snap(centre.x), canvas_snap(centre.y)};
    Point core = {half.x - radius, half.y - radius};
    // The box's own axes on the canvas. A circle is the same however it is turned.
    bool is_circle = core.x == 0 && core.y == 0;
    Point u = is_circle ? (Point){1, 0} : (Point){m.a / scale, m.b / scale}, v = {-u.y, u.x};
    Point extent = {canvas_snap(fabs(u.x) * core.x + fabs(v.x) * core.y + radius + reach),
                    canvas_snap(fabs(u.y) * core.x + fabs(v.y) * core.y + radius + reach)};
    IntRect box;
    if (list->failed ||
        !canvas_enclose(&list->layout, (Point){centre.x - extent.x, centre.y - extent.y},
                        (Point){centre.x + extent.x, centre.y + extent.y}, &box)) {
        return true;
    }
    DrawStyle style = {.to_texel = {u.x * ROUNDED_ONE, v.x * ROUNDED_ONE, u.y * ROUNDED_ONE,
                                    v.y * ROUNDED_ONE, 0, 0},
                       .width = box.width,
                       .height = box.height,
                       .kind = STYLE_ROUNDED,
                       .blend = (uint8_t)paint->blend,
                       .rounded = {(float)(core.x * ROUNDED_ONE), (float)(core.y * ROUNDED_ONE),
                                   reach_of(radius - reach), reach_of(radius),
                                   reach_of(radius + reach), COLOR_CLEAR}};
    affine_shift(&style.to_texel, box.x + 0.5 - centre.x, box.y + 0.5 - centre.y);
    // Only under the normal blend is one after the other the same as both together.
    bool is_apart = paint->blend != BLEND_NORMAL;
    add_colored(list, style, box, is_apart ? fill : COLOR_CLEAR, COLOR_CLEAR);
    add_colored(list, style, box, is_apart ? COLOR_CLEAR : fill, stroke);
    return true;
}
