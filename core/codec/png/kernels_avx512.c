#include "core/codec/png/kernels.h"

#include <immintrin.h>

static void pack_rgb(uint8_t *out, const uint32_t *colors, size_t count) {
    __m512i squeeze =
        _mm512_broadcast_i32x4(_mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    __m512i join = _mm512_setr_epi32(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0);
    size_t done = count & ~(size_t)15;
    for (size_t i = 0; i < done; i += 16) {
        __m512i squeezed = _mm512_shuffle_epi8(_mm512_loadu_si512(colors + i), squeeze);
        _mm512_storeu_si512(out + 3 * i, _mm512_permutexvar_epi32(join, squeezed));
    }
    png_pack_rgb_scalar(out + 3 * done, colors + done, count - done);
}

static inline __mmask64 at_most_half(__m512i a, __m512i b) {
    return _mm512_cmple_epu8_mask(a, _mm512_subs_epu8(b, a));
}

// kernels_avx2.c explains this form of the predictor.
static void paeth(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size,
                  size_t step) {
    for (size_t i = 0; i < size; i += 64) {
        __m512i a = _mm512_loadu_si512(row + i - step), b = _mm512_loadu_si512(above + i);
        __m512i c = _mm512_loadu_si512(above + i - step);
        __m512i low = _mm512_min_epu8(a, b), high = _mm512_max_epu8(a, b);
        __m512i over_low = _mm512_subs_epu8(c, low), under_high = _mm512_subs_epu8(high, c);
        __m512i guess = _mm512_mask_mov_epi8(c, at_most_half(under_high, over_low), low);
        guess = _mm512_mask_mov_epi8(guess, at_most_half(over_low, under_high), high);
        _mm512_storeu_si512(out + i, _mm512_sub_epi8(_mm512_loadu_si512(row + i), guess));
    }
}

static inline bool is_blank(const uint8_t *bytes) {
    __m512i any = _mm512_loadu_si512(bytes) | _mm512_loadu_si512(bytes + 64) |
                  _mm512_loadu_si512(bytes + 128) | _mm512_loadu_si512(bytes + 192);
    return !_mm512_test_epi32_mask(any, any);
}

static size_t find_words(const uint8_t *bytes, size_t count, uint32_t *words, uint32_t *places) {
    __m512i ramp = _mm512_setr_epi32(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    size_t found = 0;
    for (size_t block = 0; block < count; block += 64) {
        if (block + 64 <= count && is_blank(bytes + 4 * block)) {
            continue;
        }
        for (size_t i = block; i < block + 64 && i < count; i += 16) {
            __m512i sixteen = _mm512_loadu_si512(bytes + 4 * i),
                    numbers = _mm512_add_epi32(ramp, _mm512_set1_epi32((int)i));
            __mmask16 mask = _mm512_test_epi32_mask(sixteen, sixteen);
            _mm512_storeu_si512(words + found, _mm512_mask_compress_epi32(sixteen, mask, sixteen));
            _mm512_storeu_si512(places + found, _mm512_mask_compress_epi32(numbers, mask, numbers));
            found += (size_t)__builtin_popcount(mask);
        }
    }
    return found;
}

// 32 bytes to their `short_literals`. A permute looks among 64 entries.
static inline __m512i look_up_literals(const uint16_t *short_literals, const uint32_t *words) {
    const __m512i *table = (const __m512i *)short_literals;
    __m256i bytes = _mm256_loadu_si256((const __m256i *)words);
    __m512i at = _mm512_cvtepu8_epi16(bytes), quarters[4];
    for (int i = 0; i < 4; i++) {
        quarters[i] = _mm512_permutex2var_epi16(table[2 * i], at, table[2 * i + 1]);
    }
    __mmask32 odd = _mm256_movepi8_mask(_mm256_add_epi8(bytes, bytes));
    return _mm512_mask_mov_epi16(_mm512_mask_mov_epi16(quarters[0], odd, quarters[1]),
                                 _mm256_movepi8_mask(bytes),
                                 _mm512_mask_mov_epi16(quarters[2], odd, quarters[3]));
}

// The gaps are in 64-bit lanes, as are their `short_gaps`.
static inline __m512i look_up_gaps(const WordCodes *codes, __m512i gaps) {
    const __m512i *table = (const __m512i *)codes->short_gaps;
    return _mm512_mask_mov_epi64(_mm512_maskz_permutex2var_epi32(0x5555, table[0], gaps, table[1]),
                                 _mm512_test_epi64_mask(gaps, _mm512_set1_epi64(32)),
                                 _mm512_maskz_permutex2var_epi32(0x5555, table[2], gaps, table[3]));
}

// Eight codes, each with its first bit lowest.
typedef struct Codes {
    __m512i bits, counts;
} Codes;

static inline Codes join_literals(__m512i entries) {
    __m512i bits = entries & _mm512_set1_epi16((1 << CODE_BITS_MOST) - 1);
    __m512i counts = _mm512_srli_epi16(entries, CODE_BITS_MOST);
    // Neighbours are joined twice: into 32 bits, then 64.
    __m512i low = _mm512_set1_epi32(0xFFFF);
    bits = (bits & low) | _mm512_sllv_epi32(_mm512_srli_epi32(bits, 16), counts & low);
    counts = _mm512_madd_epi16(counts, _mm512_set1_epi16(1));
    low = _mm512_set1_epi64(0xFFFFFFFF);
    bits = (bits & low) | _mm512_sllv_epi64(_mm512_srli_epi64(bits, 32), counts & low);
    counts = _mm512_sad_epu8(counts, _mm512_setzero_si512());
    return (Codes){bits, counts};
}

static void code_colors(const MatchCodes *restrict codes, const uint32_t *colors, size_t count,
                        TopCode *restrict out) {
    for (size_t i = 0; i < count; i += 8) {
        Codes eight = join_literals(_mm512_maskz_mov_epi16(
            0x77777777, look_up_literals(codes->short_literals, colors + i)));
        _mm512_storeu_si512(out + i,
                            _mm512_sllv_epi64(eight.bits, 64 - eight.counts) | eight.counts);
    }
}

static inline __m512i code_eight(const WordCodes *codes, WordList words, size_t first) {
    Codes literals = join_literals(look_up_literals(codes->short_literals, words.values + first));
    __m512i bits = literals.bits, counts = literals.counts;

    const __m256i *places = (const __m256i *)(words.places + first),
                  *before = (const __m256i *)(words.places + first - 1);
    __m512i gaps = _mm512_cvtepu32_epi64(
        _mm256_add_epi32(_mm256_loadu_si256(places), ~_mm256_loadu_si256(before)));
    __m512i ended = look_up_gaps(codes, gaps), gap_counts = 63 - _mm512_lzcnt_epi64(ended);
    bits =
        _mm512_sllv_epi64(bits - 1, gap_counts) + ended; // The 1 that ends the gap's code cancels.
    counts += gap_counts;
    __mmask8 fits = _mm512_cmple_epu64_mask(gaps, _mm512_set1_epi64(SHORT_GAP));
    fits = _mm512_mask_cmple_epu64_mask(fits, counts, _mm512_set1_epi64(TOP_BITS_MOST));
    return _mm512_maskz_or_epi64(fits, _mm512_sllv_epi64(bits, 64 - counts), counts);
}

static void code_words(const WordCodes *restrict codes, WordList words, TopCode *restrict out) {
    for (size_t i = 0; i < words.count; i += 8) {
        _mm512_storeu_si512(out + i, code_eight(codes, words, i));
    }
}

static void code_octets(const OctetCodes *restrict codes, const uint8_t *bytes, size_t count,
                        TopCode *restrict out) {
    __m512i table =
        _mm512_cvtepu8_epi16(_mm256_load_si256((const __m256i *)codes->faint_low)) |
        _mm512_slli_epi16(
            _mm512_cvtepu8_epi16(_mm256_load_si256((const __m256i *)codes->faint_high)), 8);
    __m512i evens = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), odds = evens + 1;
    for (size_t i = 0; i < count; i += 8) {
        __m512i at =
            _mm512_add_epi8(_mm512_loadu_si512(bytes + OCTET * i), _mm512_set1_epi8(FAINT_MOST));
        Codes a = join_literals(
            _mm512_permutexvar_epi16(_mm512_cvtepu8_epi16(_mm512_castsi512_si256(at)), table));
        Codes b = join_literals(_mm512_permutexvar_epi16(
            _mm512_cvtepu8_epi16(_mm512_extracti64x4_epi64(at, 1)), table));
        __m512i first = _mm512_permutex2var_epi64(a.counts, evens, b.counts);
        __m512i total = first + _mm512_permutex2var_epi64(a.counts, odds, b.counts);
        __m512i bits = _mm512_permutex2var_epi64(a.bits, evens, b.bits) |
                       _mm512_sllv_epi64(_mm512_permutex2var_epi64(a.bits, odds, b.bits), first);
        __mmask8 fits = _mm512_cmple_epu64_mask(total, _mm512_set1_epi64(TOP_BITS_MOST));
        _mm512_storeu_si512(
            out + i, _mm512_maskz_or_epi64(fits, _mm512_sllv_epi64(bits, 64 - total), total));
        // Octets that are not faint are done again.
        unsigned loud = _mm512_test_epi64_mask(at, _mm512_set1_epi8(-2 * FAINT_MOST));
        for (; loud; loud &= loud - 1) {
            size_t again = i + (size_t)__builtin_ctz(loud);
            octets_code(codes, bytes + OCTET * again, 1, out + again);
        }
    }
}

static size_t find_changes(const uint32_t *colors, size_t count, uint32_t *changes,
                           uint16_t *marks) {
    size_t found = 0;
    for (size_t i = 0; i < count; i += 16) {
        __m512i here = _mm512_loadu_si512(colors + i);
        __mmask16 mask = _mm512_cmpneq_epi32_mask(here, _mm512_loadu_si512(colors + i - 1));
        _mm512_storeu_si512(changes + found, _mm512_mask_compress_epi32(here, mask, here));
        marks[i / 16] = mask;
        found += (size_t)__builtin_popcount(mask);
    }
    return found;
}

static size_t look_up(const uint32_t *slots, const uint32_t *colors, size_t count, uint8_t *out) {
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        __m512i hashes =
            _mm512_mullo_epi32(_mm512_loadu_si512(colors + i), _mm512_set1_epi32((int)SLOT_FACTOR));
        __m512i indices =
            _mm512_i32gather_epi32(_mm512_srli_epi32(hashes, 32 - SLOT_BITS), slots, 4);
        indices ^= _mm512_slli_epi32(hashes, SLOT_BITS) ^ _mm512_set1_epi32(SLOT_USED);
        if (_mm512_test_epi32_mask(indices, _mm512_set1_epi32(~255))) {
            break;
        }
        _mm_storeu_si128((__m128i *)(out + i), _mm512_cvtepi32_epi8(indices));
    }
    return i + png_look_up_scalar(slots, colors + i, count - i, out + i);
}

static inline unsigned same_bytes(const uint8_t *a, const uint8_t *b) {
    return (unsigned)_tzcnt_u64(
        _mm512_cmpneq_epi8_mask(_mm512_loadu_si512(a), _mm512_loadu_si512(b)));
}

static void match_pixels(LzMatcher *matcher, PixelSpan span) {
    match_span(matcher, span, same_bytes);
}

const PngKernels PNG_KERNELS_AVX512 = {
    .pack_rgb = pack_rgb,
    .paeth = paeth,
    .find_words = find_words,
    .sum_words = png_sum_words_avx2,
    .code_words = code_words,
    .code_octets = code_octets,
    .put_words = words_put,
    .match_span = match_pixels,
    .code_colors = code_colors,
    .code_matches = matches_code,
    .find_changes = find_changes,
    .spread = png_spread_avx2,
    .look_up = look_up,
    .remap = png_remap_avx2,
};
