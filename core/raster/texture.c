#include "core/raster/texture.h"

static Axis make_axis(int count, int period, bool nearest, double per_x, double per_y,
                      double base) {
    double unit = nearest ? 1 : WEIGHT_ONE, bias = nearest ? 0 : CENTRE_BIAS;
    Gradient gradient = {to_float(per_x * unit), to_float(per_y * unit),
                         to_float(base * unit - bias), (float)((count - 1) * unit)};
    return (Axis){count, period, nearest, per_x, per_y, base, gradient};
}

Axis axis_u(const DrawStyle *style) {
    const Affine *m = &style->to_texel;
    return make_axis(style->source.width, style->period_x, style->nearest, m->a, m->c, m->e);
}

Axis axis_v(const DrawStyle *style) {
    const Affine *m = &style->to_texel;
    return make_axis(style->source.height, style->period_y, style->nearest, m->b, m->d, m->f);
}

// Rounding keeps order, so the least and the greatest coordinates are those of corners.
static void reach(const DrawStyle *style, Axis axis, IntRect part, int *first, int *count) {
    int least = axis.count - 1, most = 0;
    for (int corner = 0; corner < 4; corner++) {
        int x = part.x + corner % 2 * (part.width - 1), y = part.y + corner / 2 * (part.height - 1);
        if (style->finish & FINISH_AVERAGED) {
            double at = maths_clamp(axis_at(&axis, x, y), 0, axis.count),
                   half = axis_box(&axis) / 2;
            least = maths_min_int(least, (int)maths_clamp(at - half, 0, axis.count - 1));
            most = maths_max_int(most, (int)maths_clamp(at + half, 0, axis.count - 1));
            continue;
        }
        int texel = axis.nearest && style->kind == STYLE_TURNED
                        ? gradient_clamped(&axis.gradient, x, y)
                        : axis_tap(&axis, x, y).first;
        least = texel < least ? texel : least;
        most = texel > most ? texel : most;
    }
    if (!axis.nearest) { // Kernels read pairs, and the last texel is the second of one.
        least -= least > 0 && least == axis.count - 1;
        most += most < axis.count - 1;
    }
    *first = axis.period ? 0 : least;
    *count = axis.period ? axis.count : most + 1 - least;
}

IntRect texture_reach(const DrawStyle *style, IntRect part) {
    IntRect read;
    reach(style, axis_u(style), part, &read.x, &read.width);
    reach(style, axis_v(style), part, &read.y, &read.height);
    return read;
}
