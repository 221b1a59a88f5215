#include "core/draw/geometry.h"

#include "core/base/maths.h"

#include <math.h>

// No double is exactly a quarter turn, so the nearest ones leave a trace where 0 is meant.
static double without_trace(double x) {
    return fabs(x) < 1e-12 ? 0 : x;
}

Affine affine_place(double x, double y, double rotation, double scale_x, double scale_y) {
    if (rotation == 0) {
        return (Affine){.a = scale_x, .d = scale_y, .e = x, .f = y};
    }
    SineCosine turn = maths_sincos(rotation);
    double sine = without_trace(turn.sine), cosine = without_trace(turn.cosine);
    return (Affine){cosine * scale_x, sine * scale_x, -sine * scale_y, cosine * scale_y, x, y};
}

bool affine_is_finite(const Affine *m) {
    // Only an infinity or a NaN times 0 is not 0.
    return m->a * 0 + m->b * 0 + m->c * 0 + m->d * 0 + m->e * 0 + m->f * 0 == 0;
}

bool affine_invert(const Affine *m, Affine *inverse) {
    double determinant = m->a * m->d - m->b * m->c;
    if (determinant == 0 || !isfinite(determinant)) {
        return false;
    }
    Affine result = {.a = m->d / determinant,
                     .b = -m->b / determinant,
                     .c = -m->c / determinant,
                     .d = m->a / determinant};
    affine_shift(&result, -m->e, -m->f);
    *inverse = result;
    return affine_is_finite(inverse);
}

Rect affine_bounds(const Affine *m, Rect rect) {
    Point corner = affine_apply(m, (Point){rect.x, rect.y});
    Point across = {m->a * rect.width, m->b * rect.width};
    Point down = {m->c * rect.height, m->d * rect.height};
    return (Rect){
        .x = corner.x + maths_min(across.x, 0) + maths_min(down.x, 0),
        .y = corner.y + maths_min(across.y, 0) + maths_min(down.y, 0),
        .width = fabs(across.x) + fabs(down.x),
        .height = fabs(across.y) + fabs(down.y),
    };
}
