// The scaling kernels, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

static void mix(Pixel *out, int count, const Pixel *a, const Pixel *b, const uint8_t *weights) {
    for (int i = 0; i < count; i += LANES) {
        store(out + i, vector_mix(load(a + i), load(b + i), weight_pairs(widen(weights + i))));
    }
}

static void mix_evenly(Pixel *out, int count, const Pixel *a, const Pixel *b, int weight) {
    Vector pairs = weight_pairs(splat(weight));
    for (int i = 0; i < count; i += LANES) {
        store(out + i, vector_mix(load(a + i), load(b + i), pairs));
    }
}

static void accumulate(uint32_t *sums, int count, const Pixel *pixels, int weight) {
    for (int i = 0; i < count; i += LANES / 4, sums += LANES) {
        store(sums, V(add_epi32)(load(sums), V(madd_epi16)(widen(pixels + i), splat(weight))));
    }
}

// Stretching goes down one vector of columns at a time, so that all it knows about them stays in
// registers, and keeps channels in 16 bits from the texels to the blend.

// Channels of 16 bits: those of the first two pixels in every four, and those of the other two.
typedef struct Unpacked {
    Vector low, high;
} Unpacked;

static inline Unpacked unpack(Vector low_bytes, Vector high_bytes) {
    return (Unpacked){V(unpacklo_epi8)(low_bytes, high_bytes),
                      V(unpackhi_epi8)(low_bytes, high_bytes)};
}

// pixel_mix of unpacked channels, by weights times 256.
static inline Vector mix_words(Vector a, Vector b, Vector weights) {
    return V(add_epi16)(a, V(mulhrs_epi16)(V(sub_epi16)(b, a), weights));
}

// A fraction of 32768 whose rounded product with any channel is exactly color_scale by `factor`. It
// is the nearest one, or else a neighbour.
static inline uint64_t exact_fraction(unsigned factor) {
    static const int8_t NUDGES[256] = {
        [11] = -1, [19] = -1, [23] = -1,  [29] = -1, [41] = -1, [43] = -1, [47] = -1, [59] = -1,
        [61] = -1, [67] = -1, [103] = -1, [152] = 1, [188] = 1, [194] = 1, [196] = 1, [208] = 1,
        [212] = 1, [214] = 1, [226] = 1,  [232] = 1, [236] = 1, [244] = 1, [255] = -1};
    return (factor * 257 + 1) / 2 + (unsigned)NUDGES[factor];
}

static inline Vector tint_fractions(Pixel tint) {
    uint64_t fractions = 0;
    for (int i = 0; i < 4; i++) {
        fractions |= exact_fraction(color_channel(tint, i)) << (16 * i);
    }
    return repeat_halves(fractions, fractions);
}

// The texels of two neighbouring pixels lie in one window of STRETCH_WINDOW, from which `order`
// pairs their channels. The weights are the signed factor and can be 128, so they are negated.
static inline Vector sample_windows(Vector windows, Vector order, Vector weights) {
    Vector sums = V(maddubs_epi16)(V(shuffle_epi8)(windows, order), weights);
    return V(mulhrs_epi16)(sums, V(set1_epi16)(-(1 << (15 - WEIGHT_BITS))));
}

static inline Vector lowest_byte_four_times(Vector lanes) {
    return shuffle_bytes(lanes, 0x0404040400000000, 0x0C0C0C0C08080808);
}

// Samples every line at the columns from `x`.
static inline void sample_lines(Unpacked *restrict out, const StretchedRows *s, int x) {
    Vector columns = V(min_epi32)(V(add_epi32)(lane_numbers(), splat(s->left + x)),
                                  splat(s->left + s->width - 1));
    Floats at = V(max_ps)(V(cvtepi32_ps)(columns) * s->u.per_x + s->u.base, all(0));
    Vector fine = V(cvttps_epi32)(V(min_ps)(at, all(s->u.most)));
    Vector first = V(srli_epi32)(fine, WEIGHT_BITS);
    Vector neighbour = shuffle_bytes(first, 0x0302010007060504, 0x0B0A09080F0E0D0C);
    Vector start =
        V(min_epi32)(V(min_epi32)(first, neighbour), splat(s->last_texel + 1 - STRETCH_WINDOW));
    Vector bytes =
        lowest_byte_four_times(V(slli_epi32)(V(sub_epi32)(first, start), 2)) | splat(0x03020100);
    Unpacked order = unpack(bytes, V(add_epi32)(bytes, splat(0x04040404)));
    Vector weight = fine & splat(WEIGHT_ONE - 1);
    Unpacked weights = unpack(lowest_byte_four_times(V(sub_epi32)(weight, splat(WEIGHT_ONE))),
                              lowest_byte_four_times(V(sub_epi32)(splat(0), weight)));
    int32_t starts[LANES];
    store(starts, V(add_epi32)(start, splat(s->origin)));
    for (int i = 0; i < s->line_count; i++) {
        const Pixel *line = s->texels + (ptrdiff_t)i * s->stride;
        out[i].low = sample_windows(load_fours(line, starts), order.low, weights.low);
        out[i].high = sample_windows(load_fours(line, starts + 2), order.high, weights.high);
    }
    out[s->line_count] = (Unpacked){0}; // A row at the last line mixes this in, with no weight.
}

// What mix_lines needs to know about a row.
typedef struct RowPlan {
    Pixel *to;
    const Unpacked *line;
    uint32_t weights; // For mix_words, twice.
} RowPlan;

typedef struct StretchPlan {
    Vector tint;
    RowPlan rows[STRIP_ROWS], *end;
} StretchPlan;

// Mixes the sampled lines into `count` columns of every row, from `x`.
__attribute__((always_inline)) static inline void mix_lines(const StretchPlan *plan, int x,
                                                            int count, BlendOp op, bool is_plain) {
    const Vector tint = plan->tint;
    for (const RowPlan *row = plan->rows, *end = plan->end; row < end; row++) {
        Vector low = row->line->low, high = row->line->high;
        if (!is_plain) {
            low = V(mulhrs_epi16)(mix_words(low, row->line[1].low, splat(row->weights)), tint);
            high = V(mulhrs_epi16)(mix_words(high, row->line[1].high, splat(row->weights)), tint);
        }
        Vector pixels = V(packus_epi16)(low, high);
        Pixel *to = row->to + x;
        if (op != OP_COPY) {
            Vector under = count < LANES ? load_first(to, count) : load(to);
            pixels = vector_blend((Blend)op, pixels, under);
        }
        if (count < LANES) {
            store_first(to, count, pixels);
        } else {
            store(to, pixels);
        }
    }
}

// Each call of mix_lines becomes a loop of its own.
__attribute__((always_inline)) static inline void stretch_by(const StretchedRows *wanted,
                                                             BlendOp op) {
    const StretchedRows s = *wanted;
    Unpacked lines[STRETCH_LINES + 1];
    StretchPlan plan;
    plan.tint = tint_fractions(s.tint);
    plan.end = plan.rows;
    for (RowSet rows = s.rows; rows;) {
        int row = row_take(&rows), place = s.places[row];
        *plan.end++ = (RowPlan){s.to + (size_t)row * s.to_stride, &lines[place >> WEIGHT_BITS],
                                (uint32_t)(place & (WEIGHT_ONE - 1)) * 0x01000100};
    }
    for (int x = 0; x < s.width; x += LANES) {
        sample_lines(lines, &s, x);
        if (s.width - x < LANES) {
            mix_lines(&plan, x, s.width - x, op, false);
        } else if (s.is_aligned && s.tint == COLOR_WHITE) {
            mix_lines(&plan, x, LANES, op, true);
        } else {
            mix_lines(&plan, x, LANES, op, false);
        }
    }
}

static void stretch(const StretchedRows *rows) {
    if (rows->op == OP_COPY) {
        stretch_by(rows, OP_COPY);
    } else if (rows->op == (BlendOp)BLEND_ADD) {
        stretch_by(rows, (BlendOp)BLEND_ADD);
    } else if (rows->op == (BlendOp)BLEND_NORMAL) {
        stretch_by(rows, (BlendOp)BLEND_NORMAL);
    } else {
        stretch_by(rows, rows->op);
    }
}
