#include "core/raster/kernels/pixels_avx512.h"

static inline Pixels copy16(Pixels source, Pixels under) {
    (void)under;
    return source;
}

static inline Pixels add16(Pixels source, Pixels under) {
    return _mm512_adds_epu8(source, under);
}

static inline Pixels multiply16(Pixels source, Pixels under) {
    Pixels bare = alpha16(~under), rest = alpha16(~source);
    Pixels even = _mm512_mullo_epi16(even16(source), _mm512_add_epi16(even16(under), bare));
    Pixels odd = _mm512_mullo_epi16(odd16(source), _mm512_add_epi16(odd16(under), bare));
    return join16(_mm512_add_epi16(even, _mm512_mullo_epi16(even16(under), rest)),
                  _mm512_add_epi16(odd, _mm512_mullo_epi16(odd16(under), rest)));
}

static inline Pixels screen16(Pixels source, Pixels under) {
    return _mm512_add_epi32(source, times16(under, even16(~source), odd16(~source)));
}

static inline void each_block(Transfer transfer, Pixels (*blend)(Pixels, Pixels)) {
    int last = (transfer.width - 1) & -BLOCK;
    __mmask16 tail = first_lanes16(transfer.width - last);
    while (transfer.rows) {
        size_t row = (size_t)row_take(&transfer.rows);
        Pixel *to = transfer.to + row * transfer.to_stride;
        const Pixel *from = transfer.from + row * transfer.from_stride;
        for (int x = 0; x < last; x += BLOCK) {
            store16(to + x, blend(load16(from + x), load16(to + x)));
        }
        _mm512_mask_storeu_epi32(to + last, tail,
                                 blend(_mm512_maskz_loadu_epi32(tail, from + last),
                                       _mm512_maskz_loadu_epi32(tail, to + last)));
    }
}

static void normal(const Transfer *transfer) {
    each_block(*transfer, over16);
}

static void add(const Transfer *transfer) {
    each_block(*transfer, add16);
}

static void multiply(const Transfer *transfer) {
    each_block(*transfer, multiply16);
}

static void screen(const Transfer *transfer) {
    each_block(*transfer, screen16);
}

static void copy(const Transfer *transfer) {
    each_block(*transfer, copy16);
}

static void fill(Pixel *out, int count, Pixel pixel) {
    for (int i = 0; i < count; i += BLOCK) {
        store16(out + i, splat16(pixel));
    }
}

static void tint(Pixel *pixels, int count, Pixel by) {
    Pixels even = even16(splat16(by)), odd = odd16(splat16(by));
    for (int i = 0; i < count; i += BLOCK) {
        store16(pixels + i, times16(load16(pixels + i), even, odd));
    }
}

static inline Pixels running_sums(Pixels lanes) {
    const Pixels zero = _mm512_setzero_si512();
    lanes = _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, zero, 15));
    lanes = _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, zero, 14));
    lanes = _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, zero, 12));
    return _mm512_add_epi32(lanes, _mm512_alignr_epi32(lanes, zero, 8));
}

static void shade(Pixel *out, int count, uint32_t *cells, Pixel color) {
    Pixels carry = _mm512_setzero_si512();
    for (int i = 0; i < count; i += BLOCK) {
        Pixels sums = running_sums(load16(cells + i));
        store16(cells + i, _mm512_setzero_si512());
        Pixels coverage = _mm512_min_epu32(_mm512_abs_epi32(_mm512_add_epi32(sums, carry)),
                                           splat16(FULL_COVERAGE));
        carry = _mm512_add_epi32(carry, _mm512_permutexvar_epi32(splat16(BLOCK - 1), sums));
        // Times 255 and rounded, the alpha is the third byte.
        Pixels scaled = _mm512_sub_epi32(_mm512_slli_epi32(coverage, 8), coverage);
        scaled = _mm512_add_epi32(scaled, splat16(FULL_COVERAGE / 2));
        Pixels alpha = alpha16(_mm512_slli_epi32(scaled, 8));
        store16(out + i, times16(splat16(color), alpha, alpha));
    }
}

const BlendKernels BLEND_AVX512 = {{normal, add, multiply, screen, copy}, fill, tint, shade};
