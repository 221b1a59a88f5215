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

static inline void gather(const char *orbit, Longs at, Doubles *x, Doubles *y) {
    *x = _mm512_i64gather_pd((__m512i)at, orbit, 1);
    *y = _mm512_i64gather_pd((__m512i)at, orbit + sizeof(double), 1);
}

#include "core/objects/textures/perturb_kernel.h"

void perturb_avx512(const OrbitPoint *orbit, const EscapeGrid *grid, uint32_t steps,
                    PerturbLanes *lanes) {
    advance(orbit, grid, steps, lanes);
}
