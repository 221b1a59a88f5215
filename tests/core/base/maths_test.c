#include "core/base/maths.h"

#include <criterion/criterion.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#define SAMPLES 40000

static const double SPECIALS[] = {
    0,
    -0.0,
    1,
    -1,
    2,
    -2,
    3,
    -3,
    0.5,
    -0.5,
    1e22,
    -1e300,
    709.7,
    -745.1,
    DBL_MAX,
    -DBL_MAX,
    DBL_MIN,
    DBL_TRUE_MIN,
    INFINITY,
    -INFINITY,
    NAN,
    MATHS_PI,
    MATHS_PI / 2,
    0x1.6ac5b262ca1ffp+849}; // The last is the double nearest to a multiple of pi / 2.
#define SPECIAL_COUNT (sizeof SPECIALS / sizeof *SPECIALS)

// A number of either sign whose exponent is spread evenly over -spread to spread.
static double sample(unsigned short seed[3], int spread) {
    double significand = erand48(seed) * 2 - 1 + erand48(seed) * 0x1p-46;
    return ldexp(significand, (int)(nrand48(seed) % (2 * spread + 1)) - spread);
}

static void check(const char *name, double a, double b, double got, long double want) {
    double rounded = (double)want;
    double ulp = fabs(rounded) - nextafter(fabs(rounded), 0);
    bool is_same = got == rounded && !signbit(got) == !signbit(rounded);
    bool is_near = isfinite(rounded) && fabsl(got - want) < ulp;
    if (!(is_same || is_near || (isnan(got) && isnan(rounded)))) {
        cr_assert_fail("%s(%a, %a) is %a, not %a", name, a, b, got, rounded);
    }
}

static void check_all(double a, double b) {
    check("sin", a, 0, maths_sin(a), sinl(a));
    check("cos", a, 0, maths_cos(a), cosl(a));
    check("exp", a, 0, maths_exp(a), expl(a));
    check("log", a, 0, maths_log(a), logl(a));
    check("atan2", a, b, maths_atan2(a, b), atan2l(a, b));
    check("pow", a, b, maths_pow(a, b), powl(a, b));
}

Test(maths, every_function_is_within_one_ulp_of_libm) {
    unsigned short seed[3] = {1, 2, 3};
    for (int i = 0; i < SAMPLES; i++) {
        check_all(sample(seed, 2), sample(seed, 2));
        check_all(sample(seed, 10), sample(seed, 8));
        check_all(sample(seed, 1023), sample(seed, i % 2 ? 1023 : 1));
    }
}

Test(maths, zeros_infinities_and_extremes_give_what_libm_gives) {
    for (size_t i = 0; i < SPECIAL_COUNT; i++) {
        for (size_t j = 0; j < SPECIAL_COUNT; j++) {
            check_all(SPECIALS[i], SPECIALS[j]);
        }
    }
}

Test(maths, results_that_a_double_can_hold_are_exact) {
    for (int n = -60; n <= 60; n++) {
        cr_assert_eq(maths_pow(2, n), ldexp(1, n));
        cr_assert_eq(maths_pow(n, 2), n * n);
        cr_assert_eq(maths_pow(n * n, 0.5), abs(n));
    }
    cr_assert_eq(maths_sin(MATHS_PI / 2), 1);
    cr_assert_eq(maths_cos(MATHS_PI), -1);
}

Test(maths, clamping_nan_gives_the_low_end) {
    cr_assert_eq(maths_clamp(NAN, 2, 5), 2);
    cr_assert_eq(maths_clamp(9, 2, 5), 5);
}
