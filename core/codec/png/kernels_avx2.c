#include "core/codec/png/kernels.h"

#include <immintrin.h>

static inline __m256i load(const void *from) {
    return _mm256_loadu_si256(from);
}

static inline void store(void *to, __m256i value) {
    _mm256_storeu_si256(to, value);
}

static void pack_rgb(uint8_t *out, const uint32_t *colors, size_t count) {
    __m256i squeeze = _mm256_broadcastsi128_si256(
        _mm_setr_epi8(0, 1, 2, 4, 5, 6, 8, 9, 10, 12, 13, 14, 0, 0, 0, 0));
    __m256i join = _mm256_setr_epi32(0, 1, 2, 4, 5, 6, 0, 0);
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        store(out + 3 * i,
              _mm256_permutevar8x32_epi32(_mm256_shuffle_epi8(load(colors + i), squeeze), join));
    }
    png_pack_rgb_scalar(out + 3 * i, colors + i, count - i);
}

// Lanes of all ones where 2 * a <= b.
static inline __m256i at_most_half(__m256i a, __m256i b) {
    return _mm256_cmpeq_epi8(_mm256_min_epu8(a, _mm256_subs_epu8(b, a)), a);
}

// Paeth's choice, put so that it fits 8 bits: take the range from left to above. A corner in or
// beyond its lowest third predicts the high end, and the other way round; any other, itself.
static void paeth(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size,
                  size_t step) {
    for (size_t i = 0; i < size; i += 32) {
        __m256i a = load(row + i - step), b = load(above + i), c = load(above + i - step);
        __m256i low = _mm256_min_epu8(a, b), high = _mm256_max_epu8(a, b);
        __m256i over_low = _mm256_subs_epu8(c, low), under_high = _mm256_subs_epu8(high, c);
        __m256i guess = _mm256_blendv_epi8(c, low, at_most_half(under_high, over_low));
        guess = _mm256_blendv_epi8(guess, high, at_most_half(over_low, under_high));
        store(out + i, _mm256_sub_epi8(load(row + i), guess));
    }
}

// A table with an entry for each mask of eight lanes.
#define TABLE_4(F, m) F(m), F((m) + 1), F((m) + 2), F((m) + 3)
#define TABLE_16(F, m) TABLE_4(F, m), TABLE_4(F, (m) + 4), TABLE_4(F, (m) + 8), TABLE_4(F, (m) + 12)
#define TABLE_64(F, m) \
    TABLE_16(F, m), TABLE_16(F, (m) + 16), TABLE_16(F, (m) + 32), TABLE_16(F, (m) + 48)
#define TABLE(F) \
    { TABLE_64(F, 0), TABLE_64(F, 64), TABLE_64(F, 128), TABLE_64(F, 192) }
#define ONES 0x0101010101010101U

// Byte n is how many of the lanes up to n are set.
#define RUNNING_COUNT(m) (((((m)*ONES & 0x8040201008040201U) + 0x7F * ONES) >> 7 & ONES) * ONES)
static const uint64_t RUNNING_COUNTS[256] = TABLE(RUNNING_COUNT);

// The numbers of the lanes that are set, a byte each.
#define LANE(m, n) ((uint64_t)((m) >> (n)&1) * (n) << 8 * __builtin_popcount((m) % (1 << (n))))
#define LANES(m) \
    (LANE(m, 1) | LANE(m, 2) | LANE(m, 3) | LANE(m, 4) | LANE(m, 5) | LANE(m, 6) | LANE(m, 7))
static const uint64_t SET_LANES[256] = TABLE(LANES);

static inline unsigned differences(__m256i a, __m256i b) {
    return 255 ^ (unsigned)_mm256_movemask_ps((__m256)_mm256_cmpeq_epi32(a, b));
}

static inline __m256i set_lanes(unsigned mask) {
    return _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&SET_LANES[mask]));
}

static size_t find_words(const uint8_t *bytes, size_t count, uint32_t *words, uint32_t *places) {
    size_t found = 0;
    for (size_t i = 0; i < count; i += 8) {
        __m256i eight = load(bytes + 4 * i);
        unsigned mask = differences(eight, _mm256_setzero_si256());
        __m256i lanes = set_lanes(mask);
        store(words + found, _mm256_permutevar8x32_epi32(eight, lanes));
        store(places + found, _mm256_add_epi32(lanes, _mm256_set1_epi32((int)i)));
        found += (size_t)__builtin_popcount(mask);
    }
    return found;
}

static inline __m256i low_halves(__m256i longs) {
    return longs & _mm256_set1_epi64x(0xFFFFFFFF);
}

// Each word's bytes times their `weights`, summed.
static inline __m256i weigh_bytes(__m256i words, int weights) {
    return _mm256_madd_epi16(_mm256_maddubs_epi16(words, _mm256_set1_epi32(weights)),
                             _mm256_set1_epi16(1));
}

WordSums png_sum_words_avx2(WordList words) {
    __m256i zero = _mm256_setzero_si256(), bytes = zero, moments = zero;
    size_t i = 0;
    for (; i + 8 <= words.count; i += 8) {
        __m256i eight = load(words.values + i);
        __m256i each = _mm256_add_epi32(
            _mm256_mullo_epi32(weigh_bytes(eight, 0x04040404), load(words.places + i)),
            weigh_bytes(eight, 0x03020100));
        bytes += _mm256_sad_epu8(eight, zero);
        moments += low_halves(each) + _mm256_srli_epi64(each, 32);
    }
    WordSums sums = words_sum((WordList){words.values + i, words.places + i, words.count - i});
    for (int lane = 0; lane < 4; lane++) {
        sums.bytes += (uint64_t)bytes[lane];
        sums.moments += (uint64_t)moments[lane];
    }
    return sums;
}

// Four codes of bytes in each 64-bit lane, joined, with their first bits lowest.
typedef struct Fours {
    __m256i bits, counts;
} Fours;

static inline Fours join_fours(__m256i short_codes) {
    __m256i bits = short_codes & _mm256_set1_epi16((1 << CODE_BITS_MOST) - 1);
    __m256i counts = _mm256_srli_epi16(short_codes, CODE_BITS_MOST),
            low = _mm256_set1_epi32(0xFFFF);
    bits = (bits & low) | _mm256_sllv_epi32(_mm256_srli_epi32(bits, 16), counts & low);
    counts = _mm256_madd_epi16(counts, _mm256_set1_epi16(1));
    bits = low_halves(bits) | _mm256_sllv_epi64(_mm256_srli_epi64(bits, 32), low_halves(counts));
    return (Fours){bits, _mm256_sad_epu8(counts, _mm256_setzero_si256())};
}

// A shuffle looks up sixteen entries, and gives zero for an index whose top bit is set.
static inline __m256i look_up_faint(const uint8_t *table, __m256i bytes) {
    __m256i negatives = _mm256_broadcastsi128_si256(_mm_load_si128((const __m128i *)table));
    __m256i others = _mm256_broadcastsi128_si256(_mm_load_si128((const __m128i *)table + 1));
    return _mm256_shuffle_epi8(others, bytes) |
           _mm256_shuffle_epi8(negatives, bytes ^ _mm256_set1_epi8(-128));
}

static void code_octets(const OctetCodes *restrict codes, const uint8_t *bytes, size_t count,
                        TopCode *restrict out) {
    for (size_t i = 0; i < count; i += 4) {
        __m256i block = load(bytes + OCTET * i);
        if (!_mm256_testz_si256(_mm256_add_epi8(block, _mm256_set1_epi8(FAINT_MOST)),
                                _mm256_set1_epi8(-2 * FAINT_MOST))) {
            octets_code(codes, bytes + OCTET * i, 4, out + i);
            continue;
        }
        __m256i low = look_up_faint(codes->faint_low, block);
        __m256i high = look_up_faint(codes->faint_high, block);
        Fours even = join_fours(_mm256_unpacklo_epi8(low, high));
        Fours odd = join_fours(_mm256_unpackhi_epi8(low, high));
        __m256i first = _mm256_unpacklo_epi64(even.counts, odd.counts);
        __m256i total = first + _mm256_unpackhi_epi64(even.counts, odd.counts);
        __m256i bits = _mm256_unpacklo_epi64(even.bits, odd.bits) |
                       _mm256_sllv_epi64(_mm256_unpackhi_epi64(even.bits, odd.bits), first);
        __m256i fits = _mm256_cmpgt_epi64(_mm256_set1_epi64x(TOP_BITS_MOST + 1), total);
        store(out + i, (_mm256_sllv_epi64(bits, 64 - total) | total) & fits);
    }
}

static size_t find_changes(const uint32_t *colors, size_t count, uint32_t *changes,
                           uint16_t *marks) {
    size_t found = 0;
    for (size_t i = 0; i < count; i += 8) {
        __m256i here = load(colors + i);
        unsigned mask = differences(here, load(colors + i - 1));
        store(changes + found, _mm256_permutevar8x32_epi32(here, set_lanes(mask)));
        ((uint8_t *)marks)[i / 8] = (uint8_t)mask;
        found += (size_t)__builtin_popcount(mask);
    }
    return found;
}

void png_spread_avx2(const uint8_t *changes, const uint16_t *marks, size_t count, uint8_t *out) {
    for (size_t i = 0; i < count; i += 8) {
        unsigned mask = ((const uint8_t *)marks)[i / 8];
        __m128i order = _mm_loadl_epi64((const __m128i *)&RUNNING_COUNTS[mask]);
        _mm_storel_epi64((__m128i *)(out + i),
                         _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)(changes - 1)), order));
        changes += __builtin_popcount(mask);
    }
}

static inline __m256i look_up_eight(const uint32_t *slots, const uint32_t *colors) {
    __m256i hashes = _mm256_mullo_epi32(load(colors), _mm256_set1_epi32((int)SLOT_FACTOR));
    __m256i entries =
        _mm256_i32gather_epi32((const int *)slots, _mm256_srli_epi32(hashes, 32 - SLOT_BITS), 4);
    return entries ^ _mm256_slli_epi32(hashes, SLOT_BITS) ^ _mm256_set1_epi32(SLOT_USED);
}

static size_t look_up(const uint32_t *slots, const uint32_t *colors, size_t count, uint8_t *out) {
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        __m256i first = look_up_eight(slots, colors + i),
                last = look_up_eight(slots, colors + i + 8);
        if (!_mm256_testz_si256(first | last, _mm256_set1_epi32(~255))) {
            break;
        }
        __m256i shorts = _mm256_permute4x64_epi64(_mm256_packus_epi32(first, last), 0xD8);
        _mm_storeu_si128(
            (__m128i *)(out + i),
            _mm_packus_epi16(_mm256_castsi256_si128(shorts), _mm256_extracti128_si256(shorts, 1)));
    }
    return i + png_look_up_scalar(slots, colors + i, count - i, out + i);
}

// A shuffle looks up sixteen entries, and gives zero for an index whose top bit is set.
void png_remap_avx2(uint8_t *indices, size_t count, const uint8_t *table, size_t used) {
    size_t i = 0;
    for (; i + 32 <= count; i += 32) {
        __m256i from = load(indices + i), to = _mm256_setzero_si256();
        for (size_t first = 0; first < used; first += 16) {
            __m256i entries =
                _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table + first)));
            to |= _mm256_shuffle_epi8(entries, _mm256_adds_epu8(from, _mm256_set1_epi8(0x70)));
            from = _mm256_sub_epi8(from, _mm256_set1_epi8(16));
        }
        store(indices + i, to);
    }
    png_remap_scalar(indices + i, count - i, table, used);
}

static inline unsigned same_bytes(const uint8_t *a, const uint8_t *b) {
    const __m256i *ours = (const __m256i *)a, *theirs = (const __m256i *)b;
    uint64_t same = 0;
    for (int i = 0; i < 2; i++) {
        __m256i equal =
            _mm256_cmpeq_epi8(_mm256_loadu_si256(ours + i), _mm256_loadu_si256(theirs + i));
        same |= (uint64_t)(uint32_t)_mm256_movemask_epi8(equal) << (32 * i);
    }
    return (unsigned)_tzcnt_u64(~same);
}

static void match_pixels(LzMatcher *matcher, PixelSpan span) {
    match_span(matcher, span, same_bytes);
}

const PngKernels PNG_KERNELS_AVX2 = {
    .pack_rgb = pack_rgb,
    .paeth = paeth,
    .find_words = find_words,
    .sum_words = png_sum_words_avx2,
    .code_words = words_code,
    .code_octets = code_octets,
    .put_words = words_put,
    .match_span = match_pixels,
    .code_colors = colors_code,
    .code_matches = matches_code,
    .find_changes = find_changes,
    .spread = png_spread_avx2,
    .look_up = look_up,
    .remap = png_remap_avx2,
};
