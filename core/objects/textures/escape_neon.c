#include "core/objects/textures/escape_lanes.h"

#include <arm_neon.h>

// Four points. Two such sets go side by side, to hide the latency of a step.
typedef struct Quartet {
    float64x2_t x[2], y[2], c_re[2], c_im[2];
    uint32x4_t steps, sizes, live;
} Quartet;

// Tests the points, counts those that are still inside, and moves them all.
KERNEL_PART void step(Quartet *q, const EscapeGrid *grid, EscapeVariant variant) {
    uint64x2_t fold = vdupq_n_u64(grid->kind == ESCAPE_BURNING_SHIP ? 1ULL << 63 : 0);
    float64x2_t size[2];
    for (int i = 0; i < 2; i++) {
        float64x2_t x = q->x[i], y = q->y[i], xx = x * x, yy = y * y;
        if (variant == VARIANT_GENERAL) {
            q->y[i] = (float64x2_t)vbicq_u64((uint64x2_t)((x + x) * y), fold) + q->c_im[i];
        } else {
            q->y[i] = vfmaq_n_f64(q->c_im[i], x * y, 2);
        }
        q->x[i] = xx - yy + q->c_re[i];
        size[i] = xx + yy;
    }
    uint32x4_t sizes = vuzp2q_u32((uint32x4_t)size[0], (uint32x4_t)size[1]);
    if (variant_has_sizes(variant)) {
        q->sizes = vbslq_u32(q->live, sizes, q->sizes);
    }
    q->live &= vcltq_u32(sizes, vdupq_n_u32(upper_half(escape_bound(grid))));
    q->steps -= q->live;
}

// Appends the live points to the `count` that `lanes` has, and returns the new count. With two
// doubles to a vector, a shuffle would save nothing.
KERNEL_PART size_t keep_live(const Quartet *q, uint32x4_t tags, Lanes *lanes, size_t count,
                             EscapeVariant variant) {
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        lanes->tags[count] = tags[i];
        lanes->x[count] = q->x[i / 2][i % 2];
        lanes->y[count] = q->y[i / 2][i % 2];
        if (variant != VARIANT_JULIA) {
            lanes->c_re[count] = q->c_re[i / 2][i % 2];
            lanes->c_im[count] = q->c_im[i / 2][i % 2];
        }
        count += q->live[i] & 1;
    }
    return count;
}

KERNEL_PART Quartet from_grid(const EscapeGrid *grid, int column, int row, EscapeVariant variant) {
    bool julia = variant == VARIANT_JULIA || grid->kind == ESCAPE_JULIA;
    Quartet q = {.live = vdupq_n_u32(UINT32_MAX)};
    for (int i = 0; i < 2; i++) {
        float64x2_t x = vld1q_f64(grid->xs + column + 2 * i), y = vdupq_n_f64(grid->ys[row]);
        q.x[i] = julia ? x : vdupq_n_f64(0);
        q.y[i] = julia ? y : vdupq_n_f64(0);
        q.c_re[i] = julia ? vdupq_n_f64(grid->c_re) : x;
        q.c_im[i] = julia ? vdupq_n_f64(grid->c_im) : y;
    }
    return q;
}

KERNEL_PART size_t end_first_round(const Quartet *q, int at, Lanes *lanes, size_t count,
                                   EscapeResult *result, EscapeVariant variant) {
    vst1q_u32(result->counts + at, q->steps);
    if (variant_has_sizes(variant)) {
        vst1q_u32(result->sizes + at, q->sizes);
    }
    if (!vmaxvq_u32(q->live)) {
        return count;
    }
    uint32x4_t ids = (uint32x4_t){0, 1, 2, 3} + (uint32_t)at;
    return keep_live(q, ids << TAG_SHIFT, lanes, count, variant);
}

KERNEL_PART void begin_as(const EscapeGrid *shared_grid, uint32_t steps, Lanes *lanes,
                          EscapeResult *result, EscapeVariant variant) {
    const EscapeGrid grid = *shared_grid; // A copy, which the compiler knows that no store changes.
    size_t count = 0;
    for (int row = 0, at = 0; row < grid.height; row++) {
        for (int column = 0; column < grid.width; column += 8, at += 8) {
            if (is_settled(lanes, at, variant)) {
                continue;
            }
            Quartet a = from_grid(&grid, column, row, variant);
            Quartet b = from_grid(&grid, column + 4, row, variant);
            for (uint32_t n = 0; n < steps && vmaxvq_u32(a.live | b.live); n++) {
                step(&a, &grid, variant);
                step(&b, &grid, variant);
            }
            count = end_first_round(&a, at, lanes, count, result, variant);
            count = end_first_round(&b, at + 4, lanes, count, result, variant);
        }
    }
    lanes->live = count;
}

KERNEL_PART Quartet from_lanes(const EscapeGrid *grid, const Lanes *lanes, size_t at,
                               EscapeVariant variant) {
    bool shared = variant == VARIANT_JULIA;
    Quartet q = {.live = vdupq_n_u32(UINT32_MAX)};
    for (int i = 0; i < 2; i++, at += 2) {
        q.x[i] = vld1q_f64(lanes->x + at);
        q.y[i] = vld1q_f64(lanes->y + at);
        q.c_re[i] = shared ? vdupq_n_f64(grid->c_re) : vld1q_f64(lanes->c_re + at);
        q.c_im[i] = shared ? vdupq_n_f64(grid->c_im) : vld1q_f64(lanes->c_im + at);
    }
    return q;
}

// Of the `at` points before these, `count` were kept and the others escaped.
KERNEL_PART size_t end_round(const Quartet *q, size_t at, Lanes *lanes, size_t count,
                             EscapeVariant variant) {
    uint32x4_t tags = vld1q_u32(lanes->tags + at);
    size_t escaped = at - count;
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
        lanes->escaped_tags[escaped] = tags[i] | q->steps[i];
        if (variant_has_sizes(variant)) {
            lanes->escaped_sizes[escaped] = q->sizes[i];
        }
        escaped += ~q->live[i] & 1;
    }
    return keep_live(q, tags, lanes, count, variant);
}

KERNEL_PART void advance_as(const EscapeGrid *shared_grid, uint32_t steps, Lanes *lanes,
                            EscapeVariant variant) {
    const EscapeGrid grid = *shared_grid;
    size_t count = 0, at = 0;
    for (size_t end = lanes->live; at < end; at += 8) {
        Quartet a = from_lanes(&grid, lanes, at, variant);
        Quartet b = from_lanes(&grid, lanes, at + 4, variant);
        for (uint32_t n = 0; n < steps; n++) {
            step(&a, &grid, variant);
            step(&b, &grid, variant);
        }
        count = end_round(&a, at, lanes, count, variant);
        count = end_round(&b, at + 4, lanes, count, variant);
    }
    lanes->live = count;
}

ESCAPE_DEFINE_KERNELS(ESCAPE_NEON)
