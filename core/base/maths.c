// Each function brings its argument near 0 in twice the precision of a double, then sums a Taylor
// series. Only operations that IEEE 754 defines exactly are used, so every machine agrees.
#include "core/base/maths.h"

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef unsigned __int128 Uint128;

// The sum of two doubles, of which `low` holds what `high` had to round off.
typedef struct Wide {
    double high, low;
} Wide;

static const Wide HALF_PI = {0x1.921fb54442d18p+0, 0x1.1a62633145c07p-54};
static const Wide LN_2 = {0x1.62e42fefa39efp-1, 0x1.abc9e3b39803fp-56};
static const Wide THIRD = {0x1.5555555555555p-2, 0x1.5555555555555p-56};

static Wide wide(double x) {
    return (Wide){x, 0};
}

static Wide negated(Wide a) {
    return (Wide){-a.high, -a.low};
}

static Wide exact_sum(double a, double b) {
    double sum = a + b, from_b = sum - a;
    return (Wide){sum, (a - (sum - from_b)) + (b - from_b)};
}

// The same in fewer steps, if `a` is 0 or at least as large as `b`.
static Wide ordered_sum(double a, double b) {
    double sum = a + b;
    return (Wide){sum, b - (sum - a)};
}

// The upper 26 bits of the significand: products of such halves need no rounding.
static double upper_half(double x) {
    double spread = x * (0x1p27 + 1);
    return spread - (spread - x);
}

static Wide exact_product(double a, double b) {
    double a1 = upper_half(a), a2 = a - a1, b1 = upper_half(b), b2 = b - b1, product = a * b;
    return (Wide){product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2};
}

static Wide add(Wide a, Wide b) {
    Wide sum = exact_sum(a.high, b.high);
    return exact_sum(sum.high, sum.low + (a.low + b.low));
}

static inline Wide multiply(Wide a, Wide b) {
    Wide product = exact_product(a.high, b.high);
    return ordered_sum(product.high, product.low + (a.high * b.low + a.low * b.high));
}

static inline Wide divide(Wide a, Wide b) {
    double quotient = a.high / b.high;
    Wide back = multiply(b, wide(-quotient));
    // The high parts all but cancel, so their sum is exact.
    return ordered_sum(quotient, ((a.high + back.high) + (a.low + back.low)) / b.high);
}

static inline double polynomial(double x, const double *terms, size_t count) {
    double sum = terms[count - 1];
#pragma GCC unroll 16
    for (size_t i = count - 1; i > 0; i--) {
        sum = sum * x + terms[i - 1];
    }
    return sum;
}
#define POLYNOMIAL(x, terms) polynomial(x, terms, sizeof(terms) / sizeof *(terms))

// The binary digits of 2 / pi, after one word of the zeros before its point.
static const uint64_t TWO_OVER_PI[] = {
    0x0000000000000000, 0xa2f9836e4e441529, 0xfc2757d1f534ddc0, 0xdb6295993c439041,
    0xfe5163abdebbc561, 0xb7246e3a424dd2e0, 0x06492eea09d1921c, 0xfe1deb1cb129a73e,
    0xe88235f52ebb4484, 0xe99c7026b45f7e41, 0x3991d639835339f4, 0x9c845f8bbdf9283b,
    0x1ff897ffde05980f, 0xef2f118b5a0a6d1f, 0x6d367ecf27cb09b7, 0x4f463f669e5fea2d,
    0x7527bac7ebe5f17b, 0x3d0739f78a5292ea, 0x6bfb5fb11f8d5d08, 0x56033046fc7b6bab,
    0xf0cfbc209af4361d,
};

static uint64_t two_over_pi_from(unsigned bit) {
    const uint64_t *word = &TWO_OVER_PI[bit / 64];
    return (uint64_t)((((Uint128)word[0] << 64 | word[1]) << bit % 64) >> 64);
}

// Splits a finite x >= 0 into quarter turns (modulo 4) and a rest of at most pi / 4. Digits of
// 2 / pi that would only add whole turns are skipped, so any size of x is as exact and as quick.
static unsigned quarter_turns(double x, Wide *rest) {
    if (x <= MATHS_PI / 4) {
        *rest = wide(x);
        return 0;
    }
    uint64_t bits;
    memcpy(&bits, &x, sizeof bits);
    uint64_t significand = (bits & ((1ULL << 52) - 1)) | 1ULL << 52;
    unsigned first = (unsigned)(bits >> 52) - 1075 + 62;

    // Fixed point, with two bits before the point.
    Uint128 turns = ((Uint128)(significand * two_over_pi_from(first)) << 64) +
                    (Uint128)significand * two_over_pi_from(first + 64) +
                    (((Uint128)significand * two_over_pi_from(first + 128)) >> 64);
    Uint128 fraction = turns << 2;
    unsigned rounds_up = (unsigned)(fraction >> 127);
    Wide part = exact_sum((double)(int64_t)(fraction >> 75) * 0x1p-53 - rounds_up,
                          (double)(int64_t)(fraction >> 22 & ((1ULL << 53) - 1)) * 0x1p-106);
    part.low += (double)(int64_t)(fraction & ((1 << 22) - 1)) * 0x1p-128;
    *rest = multiply(part, HALF_PI);
    return (unsigned)(turns >> 126) + rounds_up;
}

static double sine_near_zero(Wide x) {
    static const double TERMS[] = {
        -1.0 / 6,        1.0 / 120,        -1.0 / 5040,          1.0 / 362880,
        -1.0 / 39916800, 1.0 / 6227020800, -1.0 / 1307674368000, 1.0 / 355687428096000};
    double square = x.high * x.high;
    return x.high + (x.high * square * POLYNOMIAL(square, TERMS) + x.low * (1 - square / 2));
}

static double cosine_near_zero(Wide x) {
    static const double TERMS[] = {
        1.0 / 24,        -1.0 / 720,         1.0 / 40320,          -1.0 / 3628800,
        1.0 / 479001600, -1.0 / 87178291200, 1.0 / 20922789888000, -1.0 / 6402373705728000};
    double square = x.high * x.high;
    Wide start = exact_sum(1, -square / 2);
    return start.high +
           (start.low + (square * square * POLYNOMIAL(square, TERMS) - x.high * x.low));
}

SineCosine maths_sincos(double x) {
    if (x == 0 || !isfinite(x)) {
        return x == 0 ? (SineCosine){x, 1} : (SineCosine){NAN, NAN};
    }
    Wide rest;
    unsigned quarters = quarter_turns(fabs(x), &rest);
    double sine = sine_near_zero(rest), cosine = cosine_near_zero(rest);
    const double turned[] = {sine, cosine, -sine, -cosine}; // The sine, by quarter turns added.
    return (SineCosine){turned[(quarters + (x < 0 ? 2 : 0)) % 4], turned[(quarters + 1) % 4]};
}

double maths_sin(double x) {
    return maths_sincos(x).sine;
}

double maths_cos(double x) {
    return maths_sincos(x).cosine;
}

// atan(small / large), for 0 <= small <= large.
static Wide arctangent(double small, double large) {
    static const Wide OF_EIGHTHS[] = {
        {0, 0},
        {0x1.fd5ba9aac2f6ep-4, -0x1.cd37686760c17p-59},
        {0x1.f5b75f92c80ddp-3, 0x1.8ab6e3cf7afbdp-57},
        {0x1.6f61941e4def1p-2, -0x1.c63aae6f6e918p-56},
        {0x1.dac670561bb4fp-2, 0x1.a2b7f222f65e2p-56},
        {0x1.1e00babdefeb4p-1, -0x1.928df287a668fp-58},
        {0x1.4978fa3269ee1p-1, 0x1.2419a87f2a458p-56},
        {0x1.700a7c5784634p-1, -0x1.8c34d25aadef6p-56},
        {0x1.921fb54442d18p-1, 0x1.1a62633145c07p-55},
    };
    static const double TERMS[] = {-1.0 / 3,  1.0 / 5,  -1.0 / 7, 1.0 / 9,
                                   -1.0 / 11, 1.0 / 13, -1.0 / 15};
    if (small == large) {
        return OF_EIGHTHS[small == 0 ? 0 : 8];
    }
    if (small / large < 0x1p-30) {
        return wide(small / large);
    }
    // So that no product overflows or underflows. Scaling by a power of two changes no digit.
    double scale = large > 0x1p400 ? 0x1p-700 : large < 0x1p-400 ? 0x1p700 : 1;
    Wide ratio = divide(wide(small * scale), wide(large * scale));
    int eighths = (int)(ratio.high * 8 + 0.5);
    double near = eighths / 8.0;
    Wide rest = divide(add(ratio, wide(-near)), add(wide(1), multiply(ratio, wide(near))));
    double square = rest.high * rest.high;
    rest.low += rest.high * square * POLYNOMIAL(square, TERMS);
    return add(OF_EIGHTHS[eighths], rest);
}

double maths_atan2(double y, double x) {
    if (isnan(x) || isnan(y)) {
        return NAN;
    }
    double across = fabs(x), up = fabs(y);
    Wide angle = arctangent(maths_min(up, across), maths_max(up, across));
    if (up > across) {
        angle = add(HALF_PI, negated(angle));
    }
    if (signbit(x)) {
        angle = add(add(HALF_PI, HALF_PI), negated(angle));
    }
    return copysign(angle.high, y);
}

// Beyond this, e^x is 0 or infinite in a double.
#define EXPONENT_LIMIT 750

static double exponential(Wide x) {
    static const double TERMS[] = {
        1.0 / 2,         1.0 / 6,          1.0 / 24,         1.0 / 120,     1.0 / 720,
        1.0 / 5040,      1.0 / 40320,      1.0 / 362880,     1.0 / 3628800, 1.0 / 39916800,
        1.0 / 479001600, 1.0 / 6227020800, 1.0 / 87178291200};
    double doublings = floor(x.high / LN_2.high + 0.5);
    Wide rest = add(x, multiply(LN_2, wide(-doublings)));
    Wide start = exact_sum(1, rest.high);
    double tail = rest.high * rest.high * POLYNOMIAL(rest.high, TERMS) + rest.low * start.high;
    return ldexp(start.high + (start.low + tail), (int)doublings);
}

double maths_exp(double x) {
    return isnan(x) ? NAN : exponential(wide(maths_clamp(x, -EXPONENT_LIMIT, EXPONENT_LIMIT)));
}

// For a finite x > 0. With s = (m - 1) / (m + 1), log m = 2 (s + s^3 / 3 + s^5 / 5 + ...).
static Wide logarithm(double x) {
    static const double TERMS[] = {1.0 / 5,  1.0 / 7,  1.0 / 9,  1.0 / 11, 1.0 / 13, 1.0 / 15,
                                   1.0 / 17, 1.0 / 19, 1.0 / 21, 1.0 / 23, 1.0 / 25, 1.0 / 27};
    int doublings;
    double m = frexp(x, &doublings);
    if (m * m < 0.5) {
        m *= 2;
        doublings--;
    }
    Wide s = divide(wide(m - 1), exact_sum(m, 1));
    Wide square = multiply(s, s);
    Wide series = add(THIRD, wide(square.high * POLYNOMIAL(square.high, TERMS)));
    Wide half = add(s, multiply(multiply(s, square), series));
    return add(multiply(LN_2, wide(doublings)), (Wide){2 * half.high, 2 * half.low});
}

double maths_log(double x) {
    if (x > 0) {
        return isinf(x) ? x : logarithm(x).high;
    }
    return x == 0 ? -INFINITY : NAN;
}

// For a base >= 0, and an exponent that is neither 0 nor NaN.
static double power_of_magnitude(double base, double exponent) {
    if (base == 1) {
        return 1;
    }
    if (base > 0 && isfinite(base)) {
        Wide log = logarithm(base);
        if (fabs(log.high * exponent) < EXPONENT_LIMIT) {
            return exponential(multiply(log, wide(exponent)));
        }
    }
    return (base > 1) == (exponent > 0) ? INFINITY : 0;
}

double maths_pow(double base, double exponent) {
    if (exponent == 0 || base == 1) {
        return 1;
    }
    bool is_whole = exponent == floor(exponent);
    if (isnan(base) || isnan(exponent) || (base < 0 && isfinite(base) && !is_whole)) {
        return NAN;
    }
    double power = power_of_magnitude(fabs(base), exponent);
    bool is_odd = is_whole && exponent / 2 != floor(exponent / 2);
    return is_odd ? copysign(power, base) : power;
}
