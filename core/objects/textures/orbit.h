// A reference orbit: the path of one point, computed to hundreds of digits and kept in doubles.
//
// Its precision is always that of the deepest zoom, so every frame of a dive has the same orbit.
// The numbers are of fixed size, so GMP allocates nothing. One thread at a time may use a tracer.
#pragma once

#include "core/base/buffer.h"
#include "core/base/progress.h"
#include "core/objects/textures/decimal.h"

// No coordinate of an OrbitDesc is further from 0.
#define ORBIT_COORDINATE_MAX 512.0

typedef struct OrbitPoint {
    double x, y;
    // A point that is nearer than this along both axes neither escapes here nor needs rebasing.
    double calm;
} OrbitPoint;

// It has no padding, so its bytes can be hashed.
typedef struct OrbitDesc {
    uint32_t is_julia;
    uint32_t steps;     // At most.
    Decimal c_re, c_im; // The constant.
    Decimal re, im;     // For a Julia set, where the reference starts.
} OrbitDesc;

enum { FIXED_LIMBS_MAX = 35 };

// Two's complement, with the lowest limb first. The highest limb in use is the whole part.
typedef struct Fixed {
    unsigned long limbs[FIXED_LIMBS_MAX];
} Fixed;

typedef struct OrbitTracer {
    const OrbitDesc *desc;
    int limbs;
    Fixed x, y, c_re, c_im;
    uint32_t step;
    bool is_on_last_path;
} OrbitTracer;

OrbitTracer orbit_begin(const OrbitDesc *desc); // Borrows `desc`.
// Appends about a millisecond's worth of OrbitPoints, and fails when memory runs out.
//
// First comes the path of 0, to which points are rebased. For a Julia set, the reference's path
// follows. A path has `steps` + 1 points, or ends so far out that every point which has not escaped
// is rebased there.
Progress orbit_trace(OrbitTracer *tracer, Buffer *points);
// The index in a finished orbit at which the reference's path starts.
size_t orbit_reference_start(const OrbitDesc *desc, const OrbitPoint *points);
