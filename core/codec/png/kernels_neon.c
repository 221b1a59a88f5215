#include "core/codec/png/kernels.h"

#include <arm_neon.h>

static void pack_rgb(uint8_t *out, const uint32_t *colors, size_t count) {
    size_t i = 0;
    for (; i + 16 <= count; i += 16) {
        uint8x16x4_t channels = vld4q_u8((const uint8_t *)(colors + i));
        uint8x16x3_t kept = {{channels.val[0], channels.val[1], channels.val[2]}};
        vst3q_u8(out + 3 * i, kept);
    }
    png_pack_rgb_scalar(out + 3 * i, colors + i, count - i);
}

// Lanes of all ones where 2 * a <= b.
static inline uint8x16_t at_most_half(uint8x16_t a, uint8x16_t b) {
    return vcleq_u8(a, vshrq_n_u8(b, 1));
}

// kernels_avx2.c explains this form of the predictor.
static void paeth(uint8_t *out, const uint8_t *row, const uint8_t *above, size_t size,
                  size_t step) {
    for (size_t i = 0; i < size; i += 16) {
        uint8x16_t a = vld1q_u8(row + i - step), b = vld1q_u8(above + i);
        uint8x16_t c = vld1q_u8(above + i - step), low = vminq_u8(a, b), high = vmaxq_u8(a, b);
        uint8x16_t over_low = vqsubq_u8(c, low), under_high = vqsubq_u8(high, c);
        uint8x16_t guess = vbslq_u8(at_most_half(under_high, over_low), low, c);
        guess = vbslq_u8(at_most_half(over_low, under_high), high, guess);
        vst1q_u8(out + i, vsubq_u8(vld1q_u8(row + i), guess));
    }
}

// For each mask of four lanes, the numbers of the lanes that are set.
static const uint32_t SET_LANES[16][4] = {
    {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
    {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3},
};

static size_t find_words(const uint8_t *bytes, size_t count, uint32_t *words, uint32_t *places) {
    // A lane adds its bit to the mask, and 16 to count itself.
    const uint32x4_t weights = {17, 18, 20, 24};
    size_t found = 0;
    for (size_t i = 0; i < count; i += 4) {
        uint8x16_t four = vld1q_u8(bytes + 4 * i);
        uint32x4_t values = vreinterpretq_u32_u8(four);
        unsigned summary = vaddvq_u32(vtstq_u32(values, values) & weights);
        uint32x4_t lanes = vld1q_u32(SET_LANES[summary % 16]);
        uint32x4_t order = vmlaq_n_u32(vdupq_n_u32(0x03020100), lanes, 0x04040404);
        vst1q_u8((uint8_t *)(words + found), vqtbl1q_u8(four, vreinterpretq_u8_u32(order)));
        vst1q_u32(places + found, lanes + (uint32_t)i);
        found += summary / 16;
    }
    return found;
}

// Four codes of bytes, each pair and then each four joined, with their first bits lowest.
typedef struct Fours {
    uint64x2_t bits, counts;
} Fours;

static inline Fours join_fours(uint8x16_t short_codes) {
    uint16x8_t entries = vreinterpretq_u16_u8(short_codes);
    uint16x8_t lengths = entries >> CODE_BITS_MOST;
    uint32x4_t singles = vreinterpretq_u32_u16(entries & ((1 << CODE_BITS_MOST) - 1));
    uint64x2_t pairs = vreinterpretq_u64_u32(
        (singles & 0xFFFF) | singles >> 16 << (vreinterpretq_u32_u16(lengths) & 0xFFFF));
    uint32x4_t counts = vpaddlq_u16(lengths);
    return (Fours){(pairs & 0xFFFFFFFF) |
                       pairs >> 32 << (vreinterpretq_u64_u32(counts) & 0xFFFFFFFF),
                   vpaddlq_u32(counts)};
}

static void code_octets(const OctetCodes *restrict codes, const uint8_t *bytes, size_t count,
                        TopCode *restrict out) {
    uint8x16x2_t lows = vld1q_u8_x2(codes->faint_low), highs = vld1q_u8_x2(codes->faint_high);
    for (size_t i = 0; i < count; i += 2) {
        uint8x16_t at = vld1q_u8(bytes + OCTET * i) + FAINT_MOST;
        if (vmaxvq_u8(at) >= 2 * FAINT_MOST) {
            octets_code(codes, bytes + OCTET * i, 2, out + i);
            continue;
        }
        uint8x16_t low = vqtbl2q_u8(lows, at), high = vqtbl2q_u8(highs, at);
        Fours a = join_fours(vzip1q_u8(low, high)), b = join_fours(vzip2q_u8(low, high));
        uint64x2_t first = vzip1q_u64(a.counts, b.counts);
        uint64x2_t total = first + vzip2q_u64(a.counts, b.counts);
        uint64x2_t bits = vzip1q_u64(a.bits, b.bits) | vzip2q_u64(a.bits, b.bits) << first;
        uint64x2_t code = vshlq_u64(bits, vreinterpretq_s64_u64(64 - total)) | total;
        vst1q_u64(out + i, code & vcleq_u64(total, vdupq_n_u64(TOP_BITS_MOST)));
    }
}

static inline unsigned same_bytes(const uint8_t *a, const uint8_t *b) {
    for (unsigned i = 0; i < COMPARED; i += 16) {
        // Narrowing leaves four bits for each byte.
        uint16x8_t equal = vreinterpretq_u16_u8(vceqq_u8(vld1q_u8(a + i), vld1q_u8(b + i)));
        uint64_t differs = ~vget_lane_u64(vreinterpret_u64_u8(vshrn_n_u16(equal, 4)), 0);
        if (differs) {
            return i + (unsigned)__builtin_ctzll(differs) / 4;
        }
    }
    return COMPARED;
}

static void match_pixels(LzMatcher *matcher, PixelSpan span) {
    match_span(matcher, span, same_bytes);
}

const PngKernels PNG_KERNELS_NEON = {
    .pack_rgb = pack_rgb,
    .paeth = paeth,
    .find_words = find_words,
    .sum_words = words_sum,
    .code_words = words_code,
    .code_octets = code_octets,
    .put_words = words_put,
    .match_span = match_pixels,
    .code_colors = colors_code,
    .code_matches = matches_code,
    .find_changes = png_find_changes_scalar,
    .spread = png_spread_scalar,
    .look_up = png_look_up_scalar,
    .remap = png_remap_scalar,
};
