// A pixel's coverage by a rounded shape falls evenly from 1 to 0 as its centre goes from half a
// pixel inside the edge to half a pixel outside.
#include "core/raster/kernels/pixels.h"

#include <math.h>

static inline float greater(float a, float b) {
    return a > b ? a : b;
}

static inline float from_centre(const Gradient *axis, int x, int y) {
    return fabsf(axis->per_x * (float)x + (axis->per_y * (float)y + axis->base));
}

static inline float box_distance(const Rounded *box, float u, float v) {
    u = greater(u - box->core_x, 0);
    v = greater(v - box->core_y, 0);
    return sqrtf(u * u + v * v);
}

// Near an ellipse, this is the distance from the circle that osculates it where its normal is that
// of the like ellipse through the point. Deep inside, the like ellipse's own size bounds it. The
// longer radius is the unit, and `b` the shorter.
static inline float ellipse_distance(const Rounded *ellipse, float u, float v) {
    float unit = ellipse->core_x, b = ellipse->core_y / unit, bb = b * b;
    float x = greater(u, 1) * (1 / unit), y = v * (1 / unit);
    float across = x * bb, length = sqrtf(across * across + y * y), per_length = 1 / length;
    float normal_x = across * per_length, normal_y = y * per_length;
    float tangent = sqrtf(normal_x * normal_x + normal_y * normal_y * bb),
          per_tangent = 1 / tangent;
    float out = x * normal_x + y * normal_y - tangent;
    float along = x * normal_y - y * normal_x - normal_x * normal_y * (1 - bb) * per_tangent;
    float bend = per_tangent * per_tangent * per_tangent * bb, spoke = greater(bend + out, 0);
    float near = sqrtf(spoke * spoke + along * along) - (spoke - out);
    float growth = tangent * length * (1 / bb) - 1, bound = greater(growth, growth * b);
    return (near < bound ? near : bound) * unit + ellipse->core_y;
}

static inline unsigned coverage(int32_t reach, int32_t distance) {
    return (unsigned)maths_min_int(maths_max_int(reach - distance, 0), 255);
}

static void lay(const RoundedRows *r) {
    for (RowSet rows = r->rows; rows;) {
        int row = row_take(&rows);
        Pixel *to = r->to + (size_t)row * r->stride;
        for (int x = 0; x < r->width; x++) {
            float u = from_centre(&r->u, r->left + x, r->top + row);
            float v = from_centre(&r->v, r->left + x, r->top + row);
            int32_t distance =
                (int32_t)((r->shape.is_ellipse ? ellipse_distance : box_distance)(&r->shape, u, v) +
                          0.5F);
            unsigned ring = coverage(r->shape.outer, distance) - coverage(r->shape.inner, distance);
            Pixel fill = pixel_fade(r->fill, coverage(r->shape.middle, distance));
            to[x] = pixel_over(pixel_over(pixel_fade(r->shape.stroke, ring), fill), to[x]);
        }
    }
}

const RoundedKernels ROUNDED_SCALAR = {lay};
