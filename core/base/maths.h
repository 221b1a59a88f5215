// Functions whose results are the same, bit for bit, on every CPU and libc. Whatever reaches state
// or pixels uses these. Of libm, only what IEEE 754 defines exactly is safe: sqrt, floor, fmod...
#pragma once

#define MATHS_PI 3.14159265358979323846

typedef struct SineCosine {
    double sine, cosine;
} SineCosine;

SineCosine maths_sincos(double x); // Both, for the time of one.
double maths_sin(double x);
double maths_cos(double x);
double maths_atan2(double y, double x);
double maths_exp(double x);
double maths_log(double x);
double maths_pow(double base, double exponent);

static inline double maths_radians(double degrees) {
    return degrees * (MATHS_PI / 180);
}

static inline double maths_min(double a, double b) {
    return a < b ? a : b;
}

static inline double maths_max(double a, double b) {
    return a > b ? a : b;
}

static inline int maths_min_int(int a, int b) {
    return a < b ? a : b;
}

static inline int maths_max_int(int a, int b) {
    return a > b ? a : b;
}

// NaN gives `low`, so the result is always safe to convert to an integer.
static inline double maths_clamp(double x, double low, double high) {
    return maths_min(maths_max(x, low), high);
}
