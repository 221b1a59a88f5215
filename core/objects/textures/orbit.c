#include "core/objects/textures/orbit.h"

#include "core/base/maths.h"

#include <gmp.h>
#include <math.h>

_Static_assert(GMP_NUMB_BITS == 64, "other limbs would round differently");

enum {
    MANDELBROT_LIMBS = 19, // 346 decimals, for pixels that are 10^-305 apart.
    // Near 0, the first step of a Julia set squares the distance between pixels.
    JULIA_LIMBS = FIXED_LIMBS_MAX,
    STEPS_AT_ONCE = 512,
    WHOLE_DIGITS = 3, // Of ORBIT_COORDINATE_MAX.
};

// Four times the largest escape radius.
#define FAR_OUT 1024.0

static Fixed fixed_from_decimal(const Decimal *decimal, int limbs) {
    Fixed fixed = {{0}};
    mp_limb_t *whole = &fixed.limbs[limbs - 1];
    for (int place = decimal->point - decimal->count; place < 0; place++) {
        *whole = decimal_digit(decimal, place);
        mpn_divrem_1(fixed.limbs, 0, fixed.limbs, limbs, 10);
    }
    for (int place = WHOLE_DIGITS - 1; place >= 0; place--) {
        *whole = 10 * *whole + decimal_digit(decimal, place);
    }
    if (decimal->is_negative) {
        mpn_neg(fixed.limbs, fixed.limbs, limbs);
    }
    return fixed;
}

static bool is_negative(const Fixed *fixed, int limbs) {
    return fixed->limbs[limbs - 1] >> 63;
}

// The limbs of its absolute value: its own, or those of `spare`.
static const mp_limb_t *magnitude(const Fixed *fixed, int limbs, Fixed *spare) {
    if (!is_negative(fixed, limbs)) {
        return fixed->limbs;
    }
    mpn_neg(spare->limbs, fixed->limbs, limbs);
    return spare->limbs;
}

static double fixed_to_double(const Fixed *fixed, int limbs) {
    Fixed spare;
    const mp_limb_t *size = magnitude(fixed, limbs, &spare);
    int top = limbs - 1;
    while (top > 1 && !size[top]) {
        top--;
    }
    double value =
        ldexp((double)size[top] + (double)size[top - 1] * 0x1p-64, 64 * (top - (limbs - 1)));
    return is_negative(fixed, limbs) ? -value : value;
}

static void square(Fixed *out, const Fixed *fixed, int limbs) {
    Fixed spare;
    mp_limb_t product[2 * FIXED_LIMBS_MAX];
    mpn_sqr(product, magnitude(fixed, limbs, &spare), limbs);
    mpn_copyi(out->limbs, product + limbs - 1, limbs);
}

// 2xy is (x + y)² - x² - y², as squaring is quicker than multiplying.
static void step(OrbitTracer *tracer) {
    int limbs = tracer->limbs;
    mp_limb_t *x = tracer->x.limbs, *y = tracer->y.limbs;
    Fixed xx, yy;
    square(&xx, &tracer->x, limbs);
    square(&yy, &tracer->y, limbs);
    mpn_add_n(y, x, y, limbs);
    square(&tracer->y, &tracer->y, limbs);
    mpn_sub_n(y, y, xx.limbs, limbs);
    mpn_sub_n(y, y, yy.limbs, limbs);
    mpn_add_n(y, y, tracer->c_im.limbs, limbs);
    mpn_sub_n(x, xx.limbs, yy.limbs, limbs);
    mpn_add_n(x, x, tracer->c_re.limbs, limbs);
    tracer->step++;
}

// A difference below a sixth of the longer coordinate leaves the point over twice as far from 0 as
// from the reference, and adds less than 7 times itself to the squared size.
static OrbitPoint point_at(double x, double y) {
    double longer = maths_max(fabs(x), fabs(y)), room = 4 - 0x1p-40 - (x * x + y * y);
    return (OrbitPoint){x, y, maths_min(longer / 6, room / 8)};
}

static bool ends_path(const OrbitDesc *desc, OrbitPoint point, size_t step) {
    return step == desc->steps || fabs(point.x) > FAR_OUT || fabs(point.y) > FAR_OUT;
}

OrbitTracer orbit_begin(const OrbitDesc *desc) {
    int limbs = desc->is_julia ? JULIA_LIMBS : MANDELBROT_LIMBS;
    return (OrbitTracer){.desc = desc,
                         .limbs = limbs,
                         .c_re = fixed_from_decimal(&desc->c_re, limbs),
                         .c_im = fixed_from_decimal(&desc->c_im, limbs),
                         .is_on_last_path = !desc->is_julia};
}

Progress orbit_trace(OrbitTracer *tracer, Buffer *points) {
    const OrbitDesc *desc = tracer->desc;
    for (int i = 0; i < STEPS_AT_ONCE; i++) {
        OrbitPoint point = point_at(fixed_to_double(&tracer->x, tracer->limbs),
                                    fixed_to_double(&tracer->y, tracer->limbs));
        buffer_add(points, &point, sizeof point);
        if (points->failed) {
            return PROGRESS_FAILED;
        }
        if (!ends_path(desc, point, tracer->step)) {
            step(tracer);
        } else if (tracer->is_on_last_path) {
            return PROGRESS_DONE;
        } else {
            tracer->x = fixed_from_decimal(&desc->re, tracer->limbs);
            tracer->y = fixed_from_decimal(&desc->im, tracer->limbs);
            tracer->step = 0;
            tracer->is_on_last_path = true;
        }
    }
    return PROGRESS_MORE;
}

size_t orbit_reference_start(const OrbitDesc *desc, const OrbitPoint *points) {
    if (!desc->is_julia) {
        return 0;
    }
    size_t last = 0;
    while (!ends_path(desc, points[last], last)) {
        last++;
    }
    return last + 1;
}
