// Makes styles of circles, ellipses and rounded boxes.
#include "core/draw/rounded.h"

#include "core/base/hash.h"
#include "core/draw/list/ops.h"

#include <math.h>

// In pixels. Distance tells coverage badly at a tighter bend, and floats are too coarse for a
// longer side.
static const double LEAST_RADIUS = 1.5, LONGEST_SIDE = 8192;
static const double FLATTEST = 8; // An ellipse's longer radius over its shorter.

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

// A shape on the canvas.
typedef struct Figure {
    Point axis;    // Of length 1, along the core's x.
    Point core;    // As a Rounded's.
    double radius; // How far from the core its edge counts as being.
    Point extent;  // From its centre to the sides of the upright box around it.
    bool is_ellipse;
} Figure;

// These two are false if distance would not tell the coverage of a stroke that has this reach.

static bool find_box(Point axis, Point half, double radius, double reach, Figure *out) {
    radius = maths_min(radius, maths_min(half.x, half.y));
    Point core = {half.x - radius, half.y - radius};
    if (core.x == 0 && core.y == 0) {
        axis = (Point){1, 0}; // A circle is the same however it is turned.
    }
    *out = (Figure){axis, core, radius,
                    .extent = {fabs(axis.x) * core.x + fabs(axis.y) * core.y + radius,
                               fabs(axis.y) * core.x + fabs(axis.x) * core.y + radius}};
    return radius - reach >= LEAST_RADIUS;
}

// Within these bounds, the kernel's distance is off by less than a twentieth of a pixel.
static bool find_ellipse(Point axis, Point half, double reach, Figure *out) {
    double a = maths_max(half.x, half.y), b = maths_min(half.x, half.y);
    axis = half.x > half.y ? axis : (Point){-axis.y, axis.x};
    double xx = axis.x * axis.x, yy = axis.y * axis.y;
    *out = (Figure){
        axis, {a, b}, b, {sqrt(a * a * xx + b * b * yy), sqrt(a * a * yy + b * b * xx)}, true};
    return a <= FLATTEST * b && b * b >= a * LEAST_RADIUS * (1 + reach * reach);
}

static bool find_figure(const Affine *m, double scale, const RoundedBox *shape, double reach,
                        Figure *out) {
    Point half = {shape->box.width / 2 * scale, shape->box.height / 2 * scale};
    if (!(half.x > 0 && half.y > 0 && half.x <= LONGEST_SIDE / 2 && half.y <= LONGEST_SIDE / 2)) {
        return false;
    }
    Point axis = {m->a / scale, m->b / scale};
    return shape->is_ellipse && half.x != half.y
               ? find_ellipse(axis, half, reach, out)
               : find_box(axis, half, shape->is_ellipse ? half.x : shape->radius * scale, reach,
                          out);
}

// For an upright box: the rows of its core, as far as a pixel short of its sides.
static IntRect find_inside(const Figure *figure, Point centre, IntRect box) {
    if (figure->is_ellipse || figure->axis.y != 0) {
        return (IntRect){0};
    }
    double across = figure->core.x + figure->radius - 1, down = figure->core.y;
    int left = (int)ceil(centre.x - across), top = (int)ceil(centre.y - down);
    IntRect inside = {left - box.x, top - box.y, (int)floor(centre.x + across) - left,
                      (int)floor(centre.y + down) - top};
    return int_rect_is_empty(inside) ? (IntRect){0} : inside;
}

bool draw_rounded(DrawList *list, const Paint *paint, const RoundedBox *shape) {
    Affine m = affine_multiply(&list->layout.to_canvas, &paint->transform);
    Pixel fill = paint_color(paint, shape->fill);
    Pixel stroke = shape->line_width > 0 ? paint_color(paint, shape->stroke) : COLOR_CLEAR;
    double scale = even_scale(&m), reach = stroke ? shape->line_width / 2 * scale : 0;
    Point centre = affine_apply(
        &m, (Point){shape->box.x + shape->box.width / 2, shape->box.y + shape->box.height / 2});
    Figure figure;
    if (!find_figure(&m, scale, shape, reach, &figure) || !isfinite(centre.x + centre.y)) {
        return false;
    }
    centre = (Point){canvas_snap(centre.x), canvas_snap(centre.y)};
    Point u = figure.axis, v = {-u.y, u.x};
    Point extent = {canvas_snap(figure.extent.x + reach), canvas_snap(figure.extent.y + reach)};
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
                       .rounded = {(float)(figure.core.x * ROUNDED_ONE),
                                   (float)(figure.core.y * ROUNDED_ONE),
                                   reach_of(figure.radius - reach), reach_of(figure.radius),
                                   reach_of(figure.radius + reach), COLOR_CLEAR, figure.is_ellipse,
                                   find_inside(&figure, centre, box)}};
    affine_shift(&style.to_texel, box.x + 0.5 - centre.x, box.y + 0.5 - centre.y);
    // Only under the normal blend is one after the other the same as both together.
    bool is_apart = paint->blend != BLEND_NORMAL;
    add_colored(list, style, box, is_apart ? fill : COLOR_CLEAR, COLOR_CLEAR);
    add_colored(list, style, box, is_apart ? COLOR_CLEAR : fill, stroke);
    return true;
}
