#include <immintrin.h>
#include <stdbool.h>
#include <stdint.h>

typedef double Doubles __attribute__((vector_size(64)));
typedef int64_t Longs __attribute__((vector_size(64)));

static inline Doubles larger(Doubles a, Doubles b) {
    return _mm512_max_pd(a, b);
}

static inline bool any_set(Longs mask) {
    return _mm512_movepi64_mask((__m512i)mask);
}

static inline bool any_reaches(Doubles values, double bound) {
    return _mm512_cmp_pd_mask(values, _mm512_set1_pd(bound), _CMP_GE_OQ);
}

// Four points, from every other lane.
static inline __m512d load_pairs(const char *orbit, const int64_t *at) {
    __m256d low =
        _mm256_loadu2_m128d((const double *)(orbit + at[2]), (const double *)(orbit + at[0]));
    __m256d high =
        _mm256_loadu2_m128d((const double *)(orbit + at[6]), (const double *)(orbit + at[4]));
    return _mm512_insertf64x4(_mm512_castpd256_pd512(low), high, 1);
}

// Eight loads of a pair are quicker than two gather instructions.
static inline void gather(const char *orbit, Longs lanes, Doubles *x, Doubles *y) {
    const int64_t *at = (const int64_t *)&lanes;
    __m512d even = load_pairs(orbit, at), odd = load_pairs(orbit, at + 1);
    *x = _mm512_unpacklo_pd(even, odd);
    *y = _mm512_unpackhi_pd(even, odd);
}

#include "core/objects/textures/perturb_kernel.h"

void perturb_avx512(const OrbitPoint *orbit, const EscapeGrid *grid, uint32_t steps,
                    PerturbLanes *lanes) {
    advance(orbit, grid, steps, lanes);
}
