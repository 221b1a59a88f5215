// A pixel's coverage by a rounded box falls evenly from 1 to 0 as its centre goes from half a pixel
// inside the edge to half a pixel outside.
#include "core/raster/kernels/pixels.h"

#include <math.h>

static inline float beyond_core(const Gradient *axis, int x, int y) {
    float beyond =
        fabsf(axis->per_x * (float)x + (axis->per_y * (float)y + axis->base)) - axis->most;
    return beyond > 0 ? beyond : 0;
}

static inline unsigned coverage(int32_t reach, int32_t distance) {
    return (unsigned)maths_min_int(maths_max_int(reach - distance, 0), 255);
}

static void lay(const RoundedRows *r) {
    for (RowSet rows = r->rows; rows;) {
        int row = row_take(&rows);
        Pixel *to = r->to + (size_t)row * r->stride;
        for (int x = 0; x < r->width; x++) {
            float u = beyond_core(&r->u, r->left + x, r->top + row);
            float v = beyond_core(&r->v, r->left + x, r->top + row);
            int32_t distance = (int32_t)(sqrtf(u * u + v * v) + 0.5F);
            unsigned ring = coverage(r->shape.outer, distance) - coverage(r->shape.inner, distance);
            Pixel fill = pixel_fade(r->fill, coverage(r->shape.middle, distance));
            to[x] = pixel_over(pixel_over(pixel_fade(r->shape.stroke, ring), fill), to[x]);
        }
    }
}

const RoundedKernels ROUNDED_SCALAR = {lay};
