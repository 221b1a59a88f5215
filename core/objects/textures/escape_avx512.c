#include "core/objects/textures/escape_lanes.h"

#include <immintrin.h>

// With __m512i, whose lanes have another width, gcc keeps two copies of a counter.
typedef int32_t Words __attribute__((vector_size(64)));

// Sixteen points. Several such sets are interleaved, to hide the latency of a step.
typedef struct Points {
    __m512d x[2], y[2], c_re[2], c_im[2];
    Words steps, sizes;
    __mmask16 live;
} Points;

enum { SETS_MOST = 4 };

// Unrolled, or the sets would not be kept in registers.
#define EACH_SET(i, sets) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < (sets); (i)++)

typedef struct Rule {
    __m512i bound;
    __m512d fold; // The sign bit, if it is to be cleared.
} Rule;

KERNEL_PART Rule rule_of(const EscapeGrid *grid) {
    return (Rule){_mm512_set1_epi32((int)upper_half(escape_bound(grid))),
                  _mm512_set1_pd(grid->kind == ESCAPE_BURNING_SHIP ? -0.0 : 0.0)};
}

// Tests the points, counts those that are still inside, and moves them all.
KERNEL_PART void step(Points *p, Rule rule, EscapeVariant variant) {
    __m512d size[2];
    for (int i = 0; i < 2; i++) {
        __m512d x = p->x[i], y = p->y[i], xx = x * x, yy = y * y;
        size[i] = xx + yy;
        p->x[i] = xx - yy + p->c_re[i];
        if (variant == VARIANT_GENERAL) {
            p->y[i] = _mm512_andnot_pd(rule.fold, (x + x) * y) + p->c_im[i];
        } else {
            p->y[i] = _mm512_fmadd_pd(x * y, _mm512_set1_pd(2), p->c_im[i]);
        }
    }
    __m512i odd = _mm512_setr_epi32(1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31);
    __m512i sizes = _mm512_permutex2var_epi32((__m512i)size[0], odd, (__m512i)size[1]);
    if (variant_has_sizes(variant)) {
        p->sizes = (Words)_mm512_mask_mov_epi32((__m512i)p->sizes, p->live, sizes);
    }
    p->live = _mm512_mask_cmplt_epu32_mask(p->live, sizes, rule.bound);
    __m512i steps = (__m512i)p->steps;
    p->steps = (Words)_mm512_mask_add_epi32(steps, p->live, steps, _mm512_set1_epi32(1));
}

// Equal to `p->live`. If that were read after the loop, gcc would copy it to an integer register in
// every step.
KERNEL_PART __mmask16 lasted(const Points *p, uint32_t steps) {
    return _mm512_cmpeq_epi32_mask((__m512i)p->steps, _mm512_set1_epi32((int)steps));
}

// Appends the live points to the `count` that `lanes` has, and returns the new count. Compressing
// straight into memory would be shorter, but is very slow on Zen 4.
KERNEL_PART size_t keep_live(const Points *p, __mmask16 live, __m512i tags, Lanes *lanes,
                             size_t count, EscapeVariant variant) {
    _mm512_storeu_si512(lanes->tags + count, _mm512_maskz_compress_epi32(live, tags));
    for (int i = 0; i < 2; i++) {
        __mmask8 half = (__mmask8)(live >> (8 * i));
        _mm512_storeu_pd(lanes->x + count, _mm512_maskz_compress_pd(half, p->x[i]));
        _mm512_storeu_pd(lanes->y + count, _mm512_maskz_compress_pd(half, p->y[i]));
        if (variant != VARIANT_JULIA) {
            _mm512_storeu_pd(lanes->c_re + count, _mm512_maskz_compress_pd(half, p->c_re[i]));
            _mm512_storeu_pd(lanes->c_im + count, _mm512_maskz_compress_pd(half, p->c_im[i]));
        }
        count += (size_t)__builtin_popcount(half);
    }
    return count;
}

KERNEL_PART Points from_grid(const EscapeGrid *grid, int column, int row, EscapeVariant variant) {
    bool julia = variant == VARIANT_JULIA || grid->kind == ESCAPE_JULIA;
    Points p = {.live = 0xFFFF};
    for (int i = 0; i < 2; i++) {
        __m512d x = _mm512_loadu_pd(grid->xs + column + 8 * i), y = _mm512_set1_pd(grid->ys[row]);
        p.x[i] = julia ? x : _mm512_setzero_pd();
        p.y[i] = julia ? y : _mm512_setzero_pd();
        p.c_re[i] = julia ? _mm512_set1_pd(grid->c_re) : x;
        p.c_im[i] = julia ? _mm512_set1_pd(grid->c_im) : y;
    }
    return p;
}

KERNEL_PART size_t end_first_round(const Points *p, __mmask16 live, int at, Lanes *lanes,
                                   size_t count, EscapeResult *result, EscapeVariant variant) {
    _mm512_store_si512(result->counts + at, (__m512i)p->steps);
    if (variant_has_sizes(variant)) {
        _mm512_store_si512(result->sizes + at, (__m512i)p->sizes);
    }
    if (!live) {
        return count;
    }
    __m512i ramp = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m512i tags = _mm512_slli_epi32(_mm512_add_epi32(ramp, _mm512_set1_epi32(at)), TAG_SHIFT);
    return keep_live(p, live, tags, lanes, count, variant);
}

KERNEL_PART void begin_as(const EscapeGrid *grid, uint32_t steps, Lanes *lanes,
                          EscapeResult *result, EscapeVariant variant) {
    const EscapeGrid own = *grid; // Stores might alias `grid`, for all that the compiler knows.
    Rule rule = rule_of(&own);
    size_t count = 0;
    for (int row = 0, at = 0; row < own.height; row++) {
        for (int column = 0; column < own.width; column += 32, at += 32) {
            if (is_settled(lanes, at, variant)) {
                continue;
            }
            Points a = from_grid(&own, column, row, variant);
            Points b = from_grid(&own, column + 16, row, variant);
            uint32_t left = steps;
            do {
                step(&a, rule, variant);
                step(&b, rule, variant);
            } while (--left && !_kortestz_mask16_u8(a.live, b.live));
            count = end_first_round(&a, lasted(&a, steps), at, lanes, count, result, variant);
            count = end_first_round(&b, lasted(&b, steps), at + 16, lanes, count, result, variant);
        }
    }
    lanes->live = count;
}

KERNEL_PART Points from_lanes(const EscapeGrid *grid, const Lanes *lanes, size_t at,
                              EscapeVariant variant) {
    bool shared = variant == VARIANT_JULIA;
    Points p = {.live = 0xFFFF};
    for (int i = 0; i < 2; i++, at += 8) {
        p.x[i] = _mm512_load_pd(lanes->x + at);
        p.y[i] = _mm512_load_pd(lanes->y + at);
        p.c_re[i] = shared ? _mm512_set1_pd(grid->c_re) : _mm512_load_pd(lanes->c_re + at);
        p.c_im[i] = shared ? _mm512_set1_pd(grid->c_im) : _mm512_load_pd(lanes->c_im + at);
    }
    return p;
}

// Of the `at` points before these, `count` were kept and the others escaped.
KERNEL_PART size_t end_round(const Points *p, __mmask16 live, size_t at, Lanes *lanes, size_t count,
                             EscapeVariant variant) {
    __mmask16 gone = _knot_mask16(live);
    __m512i tags = _mm512_load_si512(lanes->tags + at);
    _mm512_storeu_si512(lanes->escaped_tags + (at - count),
                        _mm512_maskz_compress_epi32(gone, tags | (__m512i)p->steps));
    if (variant_has_sizes(variant)) {
        _mm512_storeu_si512(lanes->escaped_sizes + (at - count),
                            _mm512_maskz_compress_epi32(gone, (__m512i)p->sizes));
    }
    return keep_live(p, live, tags, lanes, count, variant);
}

KERNEL_PART size_t advance_sets(const EscapeGrid *grid, uint32_t steps, Lanes *lanes, size_t at,
                                size_t count, size_t sets, EscapeVariant variant) {
    Rule rule = rule_of(grid);
    Points points[SETS_MOST];
    EACH_SET(i, sets) {
        points[i] = from_lanes(grid, lanes, at + 16 * i, variant);
    }
    uint32_t left = steps;
    do {
        EACH_SET(i, sets) {
            step(&points[i], rule, variant);
        }
    } while (--left);
    EACH_SET(i, sets) {
        count =
            end_round(&points[i], lasted(&points[i], steps), at + 16 * i, lanes, count, variant);
    }
    return count;
}

KERNEL_PART void advance_as(const EscapeGrid *grid, uint32_t steps, Lanes *lanes,
                            EscapeVariant variant) {
    const EscapeGrid own = *grid;
    size_t count = 0, at = 0, end = lanes->live;
    for (; at + ESCAPE_GROUP < end; at += 16 * SETS_MOST) {
        count = advance_sets(&own, steps, lanes, at, count, SETS_MOST, variant);
    }
    if (at < end) {
        count = advance_sets(&own, steps, lanes, at, count, ESCAPE_GROUP / 16, variant);
    }
    lanes->live = count;
}

ESCAPE_DEFINE_KERNELS(ESCAPE_AVX512)
