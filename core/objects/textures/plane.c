#include "core/objects/textures/plane.h"

#include "core/base/maths.h"
#include "core/objects/textures/fractal.h"

#include <math.h>

// Around a centre, perturbation takes over while a sample is still hundreds of doubles wide, so
// that a dive shows no seam.
#define DEEP_STEP 0x1p-43

enum { ORBIT_STEPS_LEAST = 1024 };

static bool is_centred(const FlipbookValue *values) {
    return values[FRACTAL_CENTER_RE].given || values[FRACTAL_CENTER_IM].given ||
           values[FRACTAL_ZOOM].given;
}

// Whether the axis's samples are closer together than the doubles around `size`.
static bool is_finer_than(const PlaneAxis *axis, double size) {
    return fabs(axis->span) / axis->divisor < size - nextafter(size, 0);
}

static bool is_unresolved(const PlaneAxis *axis) {
    double furthest = maths_max(fabs(axis->origin), fabs(axis->origin + axis->span));
    return axis->span != 0 && axis->divisor > 1 && is_finer_than(axis, furthest);
}

// A Julia set's first step adds its constant, and so loses what is too small beside that.
static bool is_window_deep(const Plane *plane, double constant) {
    return is_unresolved(&plane->x) || is_unresolved(&plane->y) ||
           ((plane->x.span != 0 || plane->y.span != 0) && is_finer_than(&plane->x, constant) &&
            is_finer_than(&plane->y, constant));
}

Plane plane_of(const FlipbookParams *params) {
    const FlipbookValue *values = params->values;
    double kind = values[FRACTAL_KIND].number, samples = values[FRACTAL_SAMPLES].number;
    double width = params->width * samples, height = params->height * samples;
    double constant = kind == ESCAPE_JULIA ? maths_max(fabs(values[FRACTAL_C_RE].number),
                                                       fabs(values[FRACTAL_C_IM].number))
                                           : 0;
    Plane plane = {.x = {values[FRACTAL_LEFT].number, 0, values[FRACTAL_SPAN_X].number, width},
                   .y = {values[FRACTAL_TOP].number, 0, values[FRACTAL_SPAN_Y].number, height}};
    if (is_centred(values)) {
        double step = 4 * maths_pow(10, -values[FRACTAL_ZOOM].number) / width;
        plane.x = (PlaneAxis){values[FRACTAL_CENTER_RE].number, width / 2, step, 1};
        plane.y = (PlaneAxis){values[FRACTAL_CENTER_IM].number, height / 2,
                              step * values[FRACTAL_TEXEL_ASPECT].number, 1};
        plane.reach = plane.x.before * plane.x.span + plane.y.before * plane.y.span;
        plane.is_deep = step < DEEP_STEP;
    } else {
        plane.reach = fabs(plane.x.span) + fabs(plane.y.span);
        plane.is_deep = is_window_deep(&plane, constant);
    }
    // Further out, points escape at once, and there is no detail to lose.
    double furthest = maths_max(fabs(plane.x.origin), fabs(plane.y.origin)) + plane.reach;
    plane.is_deep &= kind != ESCAPE_BURNING_SHIP && furthest <= ORBIT_COORDINATE_MAX &&
                     constant <= ORBIT_COORDINATE_MAX;
    if (plane.is_deep) {
        plane.x.origin = plane.y.origin = 0;
    }
    return plane;
}

// A centre's row is followed by that of its digits.
static Decimal coordinate(const FlipbookValue *values, int centre, int edge) {
    const FlipbookValue *digits = &values[centre + 1];
    const char *text = (const char *)digits->colors;
    Decimal decimal;
    if (digits->count &&
        decimal_parse(text, strnlen(text, digits->count * sizeof *digits->colors), &decimal)) {
        return decimal;
    }
    return decimal_from_double(values[is_centred(values) ? centre : edge].number);
}

OrbitDesc plane_reference(const FlipbookParams *params, uint32_t steps) {
    const FlipbookValue *values = params->values;
    Decimal re = coordinate(values, FRACTAL_CENTER_RE, FRACTAL_LEFT);
    Decimal im = coordinate(values, FRACTAL_CENTER_IM, FRACTAL_TOP);
    // Rounded up, so that a dive whose limit grows needs few orbits.
    uint32_t length = ORBIT_STEPS_LEAST;
    while (length < steps) {
        length *= 2;
    }
    if (values[FRACTAL_KIND].number != ESCAPE_JULIA) {
        return (OrbitDesc){.steps = length, .c_re = re, .c_im = im};
    }
    return (OrbitDesc){.is_julia = true,
                       .steps = length,
                       .c_re = decimal_from_double(values[FRACTAL_C_RE].number),
                       .c_im = decimal_from_double(values[FRACTAL_C_IM].number),
                       .re = re,
                       .im = im};
}

void plane_place_lines(const PlaneAxis *axis, int first, int wanted, PatchLines *lines) {
    PlaneAxis own = *axis;
    lines->count = maths_min_int(PATCH_SIDE, wanted);
    for (int i = 0, count = lines->count; i < count; i++) {
        lines->at[i] = own.origin + (first + i - own.before) * own.span / own.divisor;
    }
}
