#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

typedef double Doubles __attribute__((vector_size(32)));
typedef int64_t Longs __attribute__((vector_size(32)));

static inline Doubles larger(Doubles a, Doubles b) {
    return _mm256_max_pd(a, b);
}

static inline bool any_set(Longs mask) {
    return _mm256_movemask_pd((__m256d)mask);
}

static inline bool any_reaches(Doubles values, double bound) {
    return any_set((Longs)(values >= bound));
}

// Four loads of a pair are quicker than two gather instructions, above all on AMD's CPUs.
static inline void gather(const char *orbit, Longs at, Doubles *x, Doubles *y) {
    __m256d even =
        _mm256_loadu2_m128d((const double *)(orbit + at[2]), (const double *)(orbit + at[0]));
    __m256d odd =
        _mm256_loadu2_m128d((const double *)(orbit + at[3]), (const double *)(orbit + at[1]));
    *x = _mm256_unpacklo_pd(even, odd);
    *y = _mm256_unpackhi_pd(even, odd);
}

#include "core/objects/textures/perturb_kernel.h"

void perturb_avx2(const OrbitPoint *orbit, const EscapeGrid *grid, uint32_t steps,
                  PerturbLanes *lanes) {
    advance(orbit, grid, steps, lanes);
}
