#include "core/objects/textures/escape_lanes.h"

#include <immintrin.h>

// Eight points, two sets of which go side by side. `steps`, `sizes` and `live` hold them in the
// order 0 1 4 5 2 3 6 7, which is what the cheapest shuffle gives; reorder() converts either way.
typedef struct Octet {
    __m256d x[2], y[2], c_re[2], c_im[2];
    __m256i steps, sizes, live;
} Octet;

// For each mask of four lanes, the 32-bit indices that move its doubles or words to the front.
#define D(lane) 2 * (lane), 2 * (lane) + 1
_Alignas(32) static const int32_t PACK_DOUBLES[16][8] = {
    {0},
    {D(0)},
    {D(1)},
    {D(0), D(1)},
    {D(2)},
    {D(0), D(2)},
    {D(1), D(2)},
    {D(0), D(1), D(2)},
    {D(3)},
    {D(0), D(3)},
    {D(1), D(3)},
    {D(0), D(1), D(3)},
    {D(2), D(3)},
    {D(0), D(2), D(3)},
    {D(1), D(2), D(3)},
    {D(0), D(1), D(2), D(3)},
};
_Alignas(16) static const int32_t PACK_WORDS[16][4] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

KERNEL_PART __m256i reorder(__m256i words) {
    return _mm256_permute4x64_epi64(words, 0xD8);
}

KERNEL_PART void pack_doubles(double *to, __m256d values, unsigned mask) {
    __m256i order = _mm256_load_si256((const __m256i *)PACK_DOUBLES[mask]);
    _mm256_storeu_pd(to, (__m256d)_mm256_permutevar8x32_epi32((__m256i)values, order));
}

KERNEL_PART void pack_words(uint32_t *to, __m256i words, unsigned mask) {
    __m128 halves[2] = {(__m128)_mm256_castsi256_si128(words),
                        (__m128)_mm256_extracti128_si256(words, 1)};
    for (int i = 0; i < 2; i++, mask >>= 4) {
        __m128i order = _mm_load_si128((const __m128i *)PACK_WORDS[mask & 15]);
        _mm_storeu_si128((__m128i *)to, (__m128i)_mm_permutevar_ps(halves[i], order));
        to += __builtin_popcount(mask & 15);
    }
}

// Tests the points, counts those that are still inside, and moves them all.
KERNEL_PART void step(Octet *o, const EscapeGrid *grid, EscapeVariant variant) {
    __m256d fold = _mm256_set1_pd(grid->kind == ESCAPE_BURNING_SHIP ? -0.0 : 0.0), size[2];
    for (int i = 0; i < 2; i++) {
        __m256d x = o->x[i], y = o->y[i], xx = x * x, yy = y * y;
        if (variant == VARIANT_GENERAL) {
            o->y[i] = _mm256_andnot_pd(fold, (x + x) * y) + o->c_im[i];
        } else {
            o->y[i] = _mm256_fmadd_pd(x * y, _mm256_set1_pd(2), o->c_im[i]);
        }
        o->x[i] = xx - yy + o->c_re[i];
        size[i] = xx + yy;
    }
    __m256i sizes = (__m256i)_mm256_shuffle_ps((__m256)size[0], (__m256)size[1], 0xDD);
    // A NaN may pass a signed comparison, but it comes only after an infinity, which fails it.
    __m256i bound = _mm256_set1_epi32((int)upper_half(escape_bound(grid)));
    if (variant_has_sizes(variant)) {
        // The size that escapes is larger than all before it, so the largest tells who is live.
        o->sizes = _mm256_max_epu32(o->sizes, sizes & o->live);
        o->live = _mm256_cmpgt_epi32(bound, o->sizes);
    } else {
        o->live &= _mm256_cmpgt_epi32(bound, sizes);
    }
    o->steps = _mm256_sub_epi32(o->steps, o->live);
}

KERNEL_PART unsigned live_mask(const Octet *o) {
    return (unsigned)_mm256_movemask_ps((__m256)reorder(o->live));
}

// Appends the live points to the `count` that `lanes` has, and returns the new count.
KERNEL_PART size_t keep_live(const Octet *o, __m256i tags, Lanes *lanes, size_t count,
                             EscapeVariant variant) {
    unsigned mask = live_mask(o);
    pack_words(lanes->tags + count, tags, mask);
    for (int i = 0; i < 2; i++, mask >>= 4) {
        pack_doubles(lanes->x + count, o->x[i], mask & 15);
        pack_doubles(lanes->y + count, o->y[i], mask & 15);
        if (variant != VARIANT_JULIA) {
            pack_doubles(lanes->c_re + count, o->c_re[i], mask & 15);
            pack_doubles(lanes->c_im + count, o->c_im[i], mask & 15);
        }
        count += (size_t)__builtin_popcount(mask & 15);
    }
    return count;
}

KERNEL_PART Octet from_grid(const EscapeGrid *grid, int column, int row, EscapeVariant variant) {
    Octet o = {.live = _mm256_set1_epi32(-1),
               .steps = _mm256_set1_epi32((int)free_steps(grid, variant))};
    for (int i = 0; i < 2; i++) {
        __m256d x = _mm256_loadu_pd(grid->xs + column + 4 * i), y = _mm256_set1_pd(grid->ys[row]);
        o.x[i] = x;
        o.y[i] = y;
        if (variant == VARIANT_JULIA || grid->kind == ESCAPE_JULIA) {
            x = _mm256_set1_pd(grid->c_re);
            y = _mm256_set1_pd(grid->c_im);
        }
        o.c_re[i] = x;
        o.c_im[i] = y;
    }
    return o;
}

KERNEL_PART size_t end_first_round(const Octet *o, int at, Lanes *lanes, size_t count,
                                   EscapeResult *result, EscapeVariant variant) {
    _mm256_store_si256((__m256i *)(result->counts + at), reorder(o->steps));
    if (variant_has_sizes(variant)) {
        _mm256_store_si256((__m256i *)(result->sizes + at), reorder(o->sizes));
    }
    if (_mm256_testz_si256(o->live, o->live)) {
        return count;
    }
    __m256i ids =
        _mm256_add_epi32(_mm256_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7), _mm256_set1_epi32(at));
    return keep_live(o, _mm256_slli_epi32(ids, TAG_SHIFT), lanes, count, variant);
}

KERNEL_PART void begin_as(const EscapeGrid *shared_grid, uint32_t steps, Lanes *lanes,
                          EscapeResult *result, EscapeVariant variant) {
    const EscapeGrid grid = *shared_grid; // A copy, which the compiler knows that no store changes.
    size_t count = 0;
    for (int row = 0, at = 0; row < grid.height; row++) {
        for (int column = 0; column < grid.width; column += 16, at += 16) {
            if (is_settled(lanes, at, variant)) {
                continue;
            }
            Octet a = from_grid(&grid, column, row, variant);
            Octet b = from_grid(&grid, column + 8, row, variant);
            uint32_t n = free_steps(&grid, variant);
            for (; n < steps && _mm256_movemask_epi8(a.live | b.live); n++) {
                step(&a, &grid, variant);
                step(&b, &grid, variant);
            }
            count = end_first_round(&a, at, lanes, count, result, variant);
            count = end_first_round(&b, at + 8, lanes, count, result, variant);
        }
    }
    lanes->live = count;
}

KERNEL_PART Octet from_lanes(const EscapeGrid *grid, const Lanes *lanes, size_t at,
                             EscapeVariant variant) {
    Octet o = {.live = _mm256_set1_epi32(-1)};
    for (int i = 0; i < 2; i++, at += 4) {
        o.x[i] = _mm256_load_pd(lanes->x + at);
        o.y[i] = _mm256_load_pd(lanes->y + at);
        if (variant == VARIANT_JULIA) {
            o.c_re[i] = _mm256_set1_pd(grid->c_re);
            o.c_im[i] = _mm256_set1_pd(grid->c_im);
        } else {
            o.c_re[i] = _mm256_load_pd(lanes->c_re + at);
            o.c_im[i] = _mm256_load_pd(lanes->c_im + at);
        }
    }
    return o;
}

// Of the `at` points before these, `count` were kept and the others escaped.
KERNEL_PART size_t end_round(const Octet *o, size_t at, Lanes *lanes, size_t count,
                             EscapeVariant variant) {
    __m256i tags = _mm256_load_si256((const __m256i *)(lanes->tags + at));
    pack_words(lanes->escaped_tags + (at - count), tags | reorder(o->steps), ~live_mask(o));
    if (variant_has_sizes(variant)) {
        pack_words(lanes->escaped_sizes + (at - count), reorder(o->sizes), ~live_mask(o));
    }
    return keep_live(o, tags, lanes, count, variant);
}

KERNEL_PART void advance_as(const EscapeGrid *shared_grid, uint32_t steps, Lanes *lanes,
                            EscapeVariant variant) {
    const EscapeGrid grid = *shared_grid;
    size_t count = 0, end = lanes->live;
    for (size_t at = 0; at < end; at += 16) {
        Octet a = from_lanes(&grid, lanes, at, variant);
        Octet b = from_lanes(&grid, lanes, at + 8, variant);
        for (uint32_t n = 0; n < steps; n++) {
            step(&a, &grid, variant);
            step(&b, &grid, variant);
        }
        count = end_round(&a, at, lanes, count, variant);
        count = end_round(&b, at + 8, lanes, count, variant);
    }
    lanes->live = count;
}

ESCAPE_DEFINE_KERNELS(ESCAPE_AVX2)
