// The kernel for rounded boxes, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

// One row's squared distances from the core.
typedef struct CoreDistance {
    Floats per_x[2], base[2], core[2];
} CoreDistance;

static inline Floats squares_at(const CoreDistance *d, Floats x) {
    Floats u = V(max_ps)(magnitudes(d->per_x[0] * x + d->base[0]) - d->core[0], all(0));
    Floats v = V(max_ps)(magnitudes(d->per_x[1] * x + d->base[1]) - d->core[1], all(0));
    return u * u + v * v;
}

static inline Vector coverages(int32_t reach, Vector distances) {
    return V(min_epi32)(V(max_epi32)(V(sub_epi32)(splat(reach), distances), splat(0)), splat(255));
}

__attribute__((always_inline)) static inline Vector colors_at(const RoundedRows *r,
                                                              Floats squares) {
    Vector distances = V(cvttps_epi32)(V(sqrt_ps)(squares) + 0.5F);
    Vector fill = vector_fade(splat(r->fill), coverages(r->shape.middle, distances));
    if (!r->shape.stroke) {
        return fill;
    }
    Vector ring =
        V(sub_epi32)(coverages(r->shape.outer, distances), coverages(r->shape.inner, distances));
    return vector_over(vector_fade(splat(r->shape.stroke), ring), fill);
}

// Floats that are not negative are in the order of their bits.
static inline bool all_below(Floats a, Floats b) {
    return lanes_greater((Vector)b, (Vector)a) == first_lanes(LANES);
}

// A rounded box is convex, so whatever lies between two columns that are deep inside it is too. The
// row is worked at from both ends, and the rest is plain.
static void lay_wide_row(const RoundedRows *r, const CoreDistance *d, Pixel *to) {
    float deep = (float)(r->shape.inner - ROUNDED_ONE - 2), far = (float)(r->shape.outer + 1);
    int ends[] = {0, (r->width - 1) & -LANES};
    for (int side = 0; side < 2; side++) {
        for (; ends[0] <= ends[1]; ends[side] += side ? -LANES : LANES) {
            int x = ends[side];
            Floats squares =
                squares_at(d, V(cvtepi32_ps)(V(add_epi32)(lane_numbers(), splat(r->left + x))));
            if (all_below(squares, all(deep * deep))) {
                break;
            }
            if (!all_below(all(far * far), squares)) {
                lay_over(to + x, r->width - x, colors_at(r, squares));
            }
        }
    }
    Vector fill = splat(r->fill);
    for (int x = ends[0], end = r->fill ? ends[1] : -1, width = r->width; x <= end; x += LANES) {
        lay_over(to + x, width - x, fill);
    }
}

static void lay(const RoundedRows *wanted) {
    enum { WIDE = 80 }; // In narrower rows, looking for the inside costs more than it saves.
    const RoundedRows r = *wanted;
    CoreDistance d = {{all(r.u.per_x), all(r.v.per_x)}, .core = {all(r.u.most), all(r.v.most)}};
    const Floats first = V(cvtepi32_ps)(V(add_epi32)(lane_numbers(), splat(r.left)));
    for (RowSet rows = r.rows; rows;) {
        int row = row_take(&rows);
        Pixel *to = r.to + (size_t)row * r.stride;
        d.base[0] = all(r.u.per_y * (float)(r.top + row) + r.u.base);
        d.base[1] = all(r.v.per_y * (float)(r.top + row) + r.v.base);
        if (r.width >= WIDE) {
            lay_wide_row(&r, &d, to);
            continue;
        }
        Floats columns = first;
        for (int x = 0; x < r.width; x += LANES, columns += (float)LANES) {
            lay_over(to + x, r.width - x, colors_at(&r, squares_at(&d, columns)));
        }
    }
}
