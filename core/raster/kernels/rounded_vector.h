// The kernel for rounded boxes and ellipses, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

// Where one row lies in the shape's own axes.
typedef struct Axes {
    Floats per_x[2], base[2];
} Axes;

static inline Floats box_distances(const Rounded *box, Floats u, Floats v) {
    u = V(max_ps)(u - box->core_x, all(0));
    v = V(max_ps)(v - box->core_y, all(0));
    return V(sqrt_ps)(u * u + v * v);
}

static inline Floats ellipse_distances(const Rounded *ellipse, Floats u, Floats v) {
    float unit = ellipse->core_x, b = ellipse->core_y / unit, bb = b * b;
    Floats x = V(max_ps)(u, all(1)) * (1 / unit), y = v * (1 / unit);
    Floats across = x * bb, length = V(sqrt_ps)(across * across + y * y), per_length = 1 / length;
    Floats normal_x = across * per_length, normal_y = y * per_length;
    Floats tangent = V(sqrt_ps)(normal_x * normal_x + normal_y * normal_y * bb),
           per_tangent = 1 / tangent;
    Floats out = x * normal_x + y * normal_y - tangent;
    Floats along = x * normal_y - y * normal_x - normal_x * normal_y * (1 - bb) * per_tangent;
    Floats bend = per_tangent * per_tangent * per_tangent * bb,
           spoke = V(max_ps)(bend + out, all(0));
    Floats near = V(sqrt_ps)(spoke * spoke + along * along) - (spoke - out);
    Floats growth = tangent * length * (1 / bb) - 1, bound = V(max_ps)(growth, growth * b);
    return V(min_ps)(near, bound) * unit + ellipse->core_y;
}

__attribute__((always_inline)) static inline Vector
distances_at(const RoundedRows *r, const Axes *axes, int x, bool is_ellipse) {
    Floats columns = V(cvtepi32_ps)(V(add_epi32)(lane_numbers(), splat(r->left + x)));
    Floats u = magnitudes(axes->per_x[0] * columns + axes->base[0]);
    Floats v = magnitudes(axes->per_x[1] * columns + axes->base[1]);
    return V(cvttps_epi32)(
        (is_ellipse ? ellipse_distances(&r->shape, u, v) : box_distances(&r->shape, u, v)) + 0.5F);
}

static inline Vector coverages(int32_t reach, Vector distances) {
    return V(min_epi32)(V(max_epi32)(V(sub_epi32)(splat(reach), distances), splat(0)), splat(255));
}

__attribute__((always_inline)) static inline Vector colors_at(const RoundedRows *r,
                                                              Vector distances) {
    Vector fill = vector_fade(splat(r->fill), coverages(r->shape.middle, distances));
    if (!r->shape.stroke) {
        return fill;
    }
    Vector ring =
        V(sub_epi32)(coverages(r->shape.outer, distances), coverages(r->shape.inner, distances));
    return vector_over(vector_fade(splat(r->shape.stroke), ring), fill);
}

// The shape is convex, so whatever lies between two columns that are deep inside it is too. The row
// is worked at from both ends, and the rest is plain.
__attribute__((always_inline)) static inline void
lay_wide_row(const RoundedRows *r, const Axes *axes, Pixel *to, bool is_ellipse) {
    enum { MARGIN = ROUNDED_ONE / 4 }; // More than any distance is off by.
    const Vector deep = splat(r->shape.inner - ROUNDED_ONE - MARGIN), far = splat(r->shape.outer);
    int ends[] = {0, (r->width - 1) & -LANES};
    for (int side = 0; side < 2; side++) {
        for (; ends[0] <= ends[1]; ends[side] += side ? -LANES : LANES) {
            int x = ends[side];
            Vector distances = distances_at(r, axes, x, is_ellipse);
            if (!lanes_greater(distances, deep)) {
                break;
            }
            if (lanes_greater(far, distances)) {
                lay_over(to + x, r->width - x, colors_at(r, distances));
            }
        }
    }
    Vector fill = splat(r->fill);
    for (int x = ends[0], end = r->fill ? ends[1] : -1, width = r->width; x <= end; x += LANES) {
        lay_over(to + x, width - x, fill);
    }
}

__attribute__((always_inline)) static inline void lay_shape(const RoundedRows *wanted,
                                                            bool is_ellipse) {
    enum { WIDE = 80 }; // In narrower rows, looking for the inside costs more than it saves.
    const RoundedRows r = *wanted;
    Axes axes = {.per_x = {all(r.u.per_x), all(r.v.per_x)}};
    for (RowSet rows = r.rows; rows;) {
        int row = row_take(&rows);
        Pixel *to = r.to + (size_t)row * r.stride;
        axes.base[0] = all(r.u.per_y * (float)(r.top + row) + r.u.base);
        axes.base[1] = all(r.v.per_y * (float)(r.top + row) + r.v.base);
        if (r.width >= WIDE) {
            lay_wide_row(&r, &axes, to, is_ellipse);
            continue;
        }
        for (int x = 0; x < r.width; x += LANES) {
            lay_over(to + x, r.width - x, colors_at(&r, distances_at(&r, &axes, x, is_ellipse)));
        }
    }
}

static void lay(const RoundedRows *rows) {
    if (rows->shape.is_ellipse) {
        lay_shape(rows, true);
    } else {
        lay_shape(rows, false);
    }
}
