#include "core/raster/kernels/pixels_avx2.h"

static inline Pixels copy8(Pixels source, Pixels under) {
    (void)under;
    return source;
}

static inline Pixels add8(Pixels source, Pixels under) {
    return _mm256_adds_epu8(source, under);
}

static inline Pixels multiply8(Pixels source, Pixels under) {
    Pixels bare = alpha8(~under), rest = alpha8(~source);
    Pixels even = _mm256_mullo_epi16(even8(source), _mm256_add_epi16(even8(under), bare));
    Pixels odd = _mm256_mullo_epi16(odd8(source), _mm256_add_epi16(odd8(under), bare));
    return join8(_mm256_add_epi16(even, _mm256_mullo_epi16(even8(under), rest)),
                 _mm256_add_epi16(odd, _mm256_mullo_epi16(odd8(under), rest)));
}

static inline Pixels screen8(Pixels source, Pixels under) {
    return _mm256_add_epi32(source, times8(under, even8(~source), odd8(~source)));
}

static inline void each_vector(Transfer transfer, Pixels (*blend)(Pixels, Pixels)) {
    int last = transfer.width - 8;
    Pixels narrow = _mm256_cmpgt_epi32(splat8((uint32_t)transfer.width), lane_numbers8());
    while (transfer.rows) {
        size_t row = (size_t)row_take(&transfer.rows);
        Pixel *to = transfer.to + row * transfer.to_stride;
        const Pixel *from = transfer.from + row * transfer.from_stride;
        if (last < 0) {
            _mm256_maskstore_epi32((int *)to, narrow,
                                   blend(_mm256_maskload_epi32((const int *)from, narrow),
                                         _mm256_maskload_epi32((const int *)to, narrow)));
            continue;
        }
        // Masked stores are slow on some CPUs, so the tail overlaps the rest, and is read first.
        Pixels tail = blend(load8(from + last), load8(to + last));
        for (int x = 0; x < last; x += 8) {
            store8(to + x, blend(load8(from + x), load8(to + x)));
        }
        store8(to + last, tail);
    }
}

static void normal(const Transfer *transfer) {
    each_vector(*transfer, over8);
}

static void add(const Transfer *transfer) {
    each_vector(*transfer, add8);
}

static void multiply(const Transfer *transfer) {
    each_vector(*transfer, multiply8);
}

static void screen(const Transfer *transfer) {
    each_vector(*transfer, screen8);
}

static void copy(const Transfer *transfer) {
    each_vector(*transfer, copy8);
}

static void fill(Pixel *out, int count, Pixel pixel) {
    for (int i = 0; i < count; i += 8) {
        store8(out + i, splat8(pixel));
    }
}

static void tint(Pixel *pixels, int count, Pixel by) {
    Pixels even = even8(splat8(by)), odd = odd8(splat8(by));
    for (int i = 0; i < count; i += 8) {
        store8(pixels + i, times8(load8(pixels + i), even, odd));
    }
}

static inline Pixels running_sums(Pixels lanes) {
    lanes = _mm256_add_epi32(lanes, _mm256_slli_si256(lanes, 4));
    lanes = _mm256_add_epi32(lanes, _mm256_slli_si256(lanes, 8));
    Pixels totals = _mm256_shuffle_epi32(lanes, 0xFF); // Of each half; the low one's moves up.
    return _mm256_add_epi32(lanes, _mm256_permute2x128_si256(totals, totals, 0x08));
}

static void shade(Pixel *out, int count, uint32_t *cells, Pixel color) {
    Pixels carry = _mm256_setzero_si256();
    for (int i = 0; i < count; i += 8) {
        Pixels sums = running_sums(load8(cells + i));
        store8(cells + i, _mm256_setzero_si256());
        Pixels coverage = _mm256_min_epu32(_mm256_abs_epi32(_mm256_add_epi32(sums, carry)),
                                           splat8(FULL_COVERAGE));
        carry = _mm256_add_epi32(carry, _mm256_permutevar8x32_epi32(sums, splat8(7)));
        Pixels scaled = _mm256_sub_epi32(_mm256_slli_epi32(coverage, 8), coverage);
        scaled = _mm256_add_epi32(scaled, splat8(FULL_COVERAGE / 2));
        Pixels alpha = alpha8(_mm256_slli_epi32(scaled, 8));
        store8(out + i, times8(splat8(color), alpha, alpha));
    }
}

const BlendKernels BLEND_AVX2 = {{normal, add, multiply, screen, copy}, fill, tint, shade};
