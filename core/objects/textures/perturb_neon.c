#include <arm_neon.h>
#include <stdbool.h>
#include <stdint.h>

typedef double Doubles __attribute__((vector_size(16)));
typedef int64_t Longs __attribute__((vector_size(16)));

static inline Doubles larger(Doubles a, Doubles b) {
    return (Doubles)vmaxq_f64((float64x2_t)a, (float64x2_t)b);
}

static inline bool any_set(Longs mask) {
    return vmaxvq_u32((uint32x4_t)mask);
}

static inline bool any_reaches(Doubles values, double bound) {
    return vmaxvq_f64((float64x2_t)values) >= bound;
}

static inline void gather(const char *orbit, Longs at, Doubles *x, Doubles *y) {
    float64x2_t first = vld1q_f64((const double *)(orbit + at[0]));
    float64x2_t second = vld1q_f64((const double *)(orbit + at[1]));
    *x = (Doubles)vzip1q_f64(first, second);
    *y = (Doubles)vzip2q_f64(first, second);
}

#include "core/objects/textures/perturb_kernel.h"

void perturb_neon(const OrbitPoint *orbit, const EscapeGrid *grid, uint32_t steps,
                  PerturbLanes *lanes) {
    advance(orbit, grid, steps, lanes);
}
