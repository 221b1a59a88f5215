// The single steps that core/raster/kernels/vector.h builds on, for NEON. V(name) does what the SSE
// intrinsic of that name does, for the values that the kernels give it.
#pragma once

#include "core/raster/kernels/vector_types.h"

#include <stdint.h>
#include <string.h>

// A step that is one instruction on two vectors of this type.
#define NEON_STEP(name, Type, instruction)                 \
    static inline Vector neon_##name(Vector a, Vector b) { \
        return (Vector)instruction((Type)a, (Type)b);      \
    }

// clang-format off
NEON_STEP(add_epi16, uint16x8_t, vaddq_u16)
NEON_STEP(add_epi32, uint32x4_t, vaddq_u32)
NEON_STEP(adds_epu8, uint8x16_t, vqaddq_u8)
NEON_STEP(sub_epi16, uint16x8_t, vsubq_u16)
NEON_STEP(sub_epi32, uint32x4_t, vsubq_u32)
NEON_STEP(subs_epu16, uint16x8_t, vqsubq_u16)
NEON_STEP(mullo_epi16, uint16x8_t, vmulq_u16)
NEON_STEP(mullo_epi32, uint32x4_t, vmulq_u32)
NEON_STEP(mulhrs_epi16, int16x8_t, vqrdmulhq_s16)
NEON_STEP(min_epi32, int32x4_t, vminq_s32)
NEON_STEP(min_epu32, uint32x4_t, vminq_u32)
NEON_STEP(max_epi32, int32x4_t, vmaxq_s32)
NEON_STEP(shuffle_epi8, uint8x16_t, vqtbl1q_u8) // Any index above 15 gives 0.
NEON_STEP(unpacklo_epi8, uint8x16_t, vzip1q_u8)
NEON_STEP(unpackhi_epi8, uint8x16_t, vzip2q_u8)
NEON_STEP(unpacklo_epi32, uint32x4_t, vzip1q_u32)
NEON_STEP(unpackhi_epi32, uint32x4_t, vzip2q_u32)

#define neon_set1_epi16(value) ((Vector)vdupq_n_s16(value))
#define neon_set1_epi32(value) ((Vector)vdupq_n_s32(value))
#define neon_set1_ps vdupq_n_f32
#define neon_set1_pd vdupq_n_f64
#define neon_slli_epi16(lanes, count) ((Vector)((uint16x8_t)(lanes) << (count)))
#define neon_srli_epi16(lanes, count) ((Vector)((uint16x8_t)(lanes) >> (count)))
#define neon_slli_epi32(lanes, count) ((lanes) << (count))
#define neon_srli_epi32(lanes, count) ((lanes) >> (count))
#define neon_abs_epi32(lanes) ((Vector)vabsq_s32((int32x4_t)(lanes)))
#define neon_cvtepi32_ps(lanes) vcvtq_f32_s32((int32x4_t)(lanes))
#define neon_cvttps_epi32(floats) ((Vector)vcvtq_s32_f32(floats))
#define neon_cvtps_epi32(floats) ((Vector)vcvtnq_s32_f32(floats))
#define neon_loadu_ps vld1q_f32
#define neon_storeu_ps vst1q_f32
#define neon_sqrt_ps vsqrtq_f32
// As in SSE, these give the second value if the first is not a number.
#define neon_min_ps vminnmq_f32
#define neon_max_ps vmaxnmq_f32
#define neon_min_pd vminnmq_f64
#define neon_max_pd vmaxnmq_f64
// clang-format on

static inline Vector neon_sllv_epi32(Vector lanes, Vector counts) {
    return vshlq_u32(lanes, (int32x4_t)vminq_u32(counts, vdupq_n_u32(32)));
}

static inline Vector neon_madd_epi16(Vector a, Vector b) {
    int16x8_t x = (int16x8_t)a, y = (int16x8_t)b;
    return (Vector)vpaddq_s32(vmull_s16(vget_low_s16(x), vget_low_s16(y)), vmull_high_s16(x, y));
}

// `a` has unsigned bytes and `b` signed ones. No sum of the kernels' needs saturating.
static inline Vector neon_maddubs_epi16(Vector a, Vector b) {
    int16x8_t a_even = (int16x8_t)((uint16x8_t)a & 0xFF), a_odd = (int16x8_t)((uint16x8_t)a >> 8);
    int16x8_t b_even = vshlq_n_s16((int16x8_t)b, 8) >> 8, b_odd = (int16x8_t)b >> 8;
    return (Vector)vmlaq_s16(vmulq_s16(a_even, b_even), a_odd, b_odd);
}

static inline Vector neon_packs_epi16(Vector a, Vector b) {
    return (Vector)vqmovn_high_s16(vqmovn_s16((int16x8_t)a), (int16x8_t)b);
}

static inline Vector neon_packus_epi16(Vector a, Vector b) {
    return (Vector)vqmovun_high_s16(vqmovun_s16((int16x8_t)a), (int16x8_t)b);
}

// The rest is as in core/raster/kernels/avx/lanes.h.

static inline Vector widen(const void *bytes) {
    uint32_t four;
    memcpy(&four, bytes, sizeof four);
    return vmovl_u16(vget_low_u16(vmovl_u8((uint8x8_t)vdup_n_u32(four))));
}

static inline Vector repeat_halves(uint64_t first, uint64_t second) {
    return (Vector)(uint64x2_t){first, second};
}

static inline unsigned first_lanes(int count) {
    return count < 4 ? (1U << count) - 1 : 15;
}

// A bit for each lane, of a comparison's result.
static inline unsigned lanes_set(Vector mask) {
    return vaddvq_u32(mask & (Vector){1, 2, 4, 8});
}

static inline unsigned lanes_greater(Vector a, Vector b) {
    return lanes_set(vcgtq_s32((int32x4_t)a, (int32x4_t)b));
}

static inline Vector load_first(const uint32_t *from, int count) {
    return (Vector){count > 0 ? from[0] : 0, count > 1 ? from[1] : 0, count > 2 ? from[2] : 0, 0};
}

static inline void store_first(uint32_t *to, int count, Vector lanes) {
    for (int i = 0; i < 3 && i < count; i++) {
        to[i] = lanes[i];
    }
}

static inline Vector load_fours(const uint32_t *items, const int32_t *offsets) {
    return vld1q_u32(items + offsets[0]);
}

static inline void store_truncated(int32_t *to, Doubles values) {
    vst1_s32(to, vmovn_s64(vcvtq_s64_f64(values)));
}

static inline Vector words_left(Vector words, int count) {
    return (Vector)vshlq_u16((uint16x8_t)words, vdupq_n_s16((int16_t)count));
}

static inline Vector words_right(Vector words, int count) {
    return words_left(words, -count);
}

static inline Vector words_by_255(Vector words) {
    return (Vector)vrshrq_n_u16(vrsraq_n_u16((uint16x8_t)words, (uint16x8_t)words, 8), 8);
}
