// The turning kernels, for any width of vector.
#pragma once

#include "core/raster/kernels/vector.h"

// These are the instruction set's own.
static inline Vector compress(Vector lanes, unsigned mask); // The chosen ones move to the front.
static inline Vector widen_blocks(const uint16_t *blocks);
// Each 64 bits are the two texels at an offset; the offsets are the first two in every four.
static inline Vector load_pairs(const Pixel *texels, const uint32_t *offsets);

static inline void bump_columns(int32_t *out, Doubles columns, int x, int left, int right) {
    columns = V(min_pd)(V(max_pd)(columns, V(set1_pd)(x + left)), V(set1_pd)(x + right));
    store_truncated(out, columns - (double)x);
}

static void spans(Spans *out, const Slab *slabs, int x, int y, int left, int right) {
    const Slab a = slabs[0], b = slabs[1];
    Doubles rows = (Doubles)load((const double[]){0, 1, 2, 3, 4, 5, 6, 7}) + (double)y;
    for (int row = 0; row < STRIP_ROWS; row += LANES / 2, rows += LANES / 2.0) {
        Doubles first = rows * a.slope, second = rows * b.slope;
        bump_columns(out->left + row, V(max_pd)(first + a.low, second + b.low), x, left, right);
        bump_columns(out->right + row, V(min_pd)(first + a.high, second + b.high), x, left, right);
    }
}

// The bits of the block at `x` from each of these columns on. A shift by more than 31 gives 0.
static inline Vector bits_from(const int32_t *columns, int x) {
    return V(sllv_epi32)(splat(~0U), V(max_epi32)(V(sub_epi32)(load(columns), splat(x)), splat(0)));
}

static int find_runs(PixelRun *out, const Spans *inside, const Cover *cover, RowSet rows, int left,
                     int right) {
    const Vector row_places = V(mullo_epi32)(lane_numbers(), splat(BUCKET_BLOCKS << RUN_SHIFT));
    int first = __builtin_ctzll(rows) & -LANES, end = STRIP_ROWS - __builtin_clzll(rows), count = 0;
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        for (int row = first; row < end; row += LANES) {
            Vector masks = bits_from(inside->left + row, block * BLOCK) &
                           ~bits_from(inside->right + row, block * BLOCK) &
                           ~widen_blocks(&cover->blocks[block][row]) & splat(UINT16_MAX);
            unsigned found = lanes_greater(masks, splat(0)) & (unsigned)(rows >> row);
            Vector runs = masks | row_places | splat((row * BUCKET_BLOCKS + block) << RUN_SHIFT);
            store(out + count, compress(runs, found));
            count += __builtin_popcount(found);
        }
    }
    return count;
}

static int list_places(Place *out, const PixelRun *runs, int count) {
    const Place *start = out;
    for (int i = 0; i < count; i++) {
        PixelRun run = runs[i];
        Vector block = V(slli_epi32)(V(srli_epi32)(splat(run), RUN_SHIFT), __builtin_ctz(BLOCK));
        for (int x = 0; x < BLOCK; x += LANES) {
            unsigned mask = run >> x & first_lanes(LANES);
            store(out, block | splat(x) | compress(lane_numbers(), mask));
            out += __builtin_popcount(mask);
        }
    }
    return (int)(out - start);
}

static inline Vector gradient_lanes(const Gradient *gradient, Vector places, int left, int top) {
    Floats x = V(cvtepi32_ps)(V(sub_epi32)(places & splat(BUCKET_WIDTH - 1), splat(left)));
    Floats y = V(cvtepi32_ps)(V(sub_epi32)(V(srli_epi32)(places, BUCKET_SHIFT), splat(top)));
    Floats at =
        V(max_ps)(x * gradient->per_x + y * gradient->per_y + gradient->base, V(set1_ps)(0));
    return V(cvttps_epi32)(V(min_ps)(at, V(set1_ps)(gradient->most)));
}

static inline Vector coordinates(const Sampler *sampler, const Gradient *gradient, Vector places) {
    return gradient_lanes(gradient, places, sampler->left, sampler->top);
}

// Rows and strides are below 32768, so multiplying halves will do.
static inline Vector offsets_of(const Sampler *sampler, Vector columns, Vector rows) {
    return V(add_epi32)(V(madd_epi16)(rows, splat(sampler->stride)),
                        V(add_epi32)(columns, splat(sampler->origin)));
}

// Both samplers work out offsets first, and then load texels one by one: on AMD's CPUs that is
// twice as fast as a gather.
static void nearest(uint32_t *items, int count, const Sampler *sampler) {
    const Sampler s = *sampler;
    for (int i = 0; i < count; i += LANES) {
        Vector places = load(items + i);
        store(items + i,
              offsets_of(&s, coordinates(&s, &s.u, places), coordinates(&s, &s.v, places)));
    }
    for (int i = 0; i < count; i += LANES) {
        for (int lane = 0; lane < LANES; lane++) {
            items[i + lane] = s.texels[items[i + lane]];
        }
    }
}

// Splits coordinates into the first texel of a pair that lies inside the source, and its weights.
static inline Vector split(const Gradient *gradient, Vector at, Vector *weights) {
    Vector last_pair = splat((int)gradient->most / WEIGHT_ONE - 1);
    Vector first = V(min_epi32)(V(srli_epi32)(at, WEIGHT_BITS), last_pair);
    *weights = weight_pairs(V(sub_epi32)(at, V(slli_epi32)(first, WEIGHT_BITS)));
    return first;
}

static inline Vector paired_channels(const Pixel *texels, const uint32_t *offsets) {
    return shuffle_bytes(toggle_sign(load_pairs(texels, offsets)), 0x0703060205010400,
                         0x0F0B0E0A0D090C08);
}

static inline Vector mix_across(const Pixel *texels, const uint32_t *offsets, Vector weights) {
    return mix_paired(paired_channels(texels, offsets), paired_channels(texels, offsets + 2),
                      weights);
}

static void bilinear(uint32_t *items, int count, const Sampler *sampler) {
    enum { BATCH = 256 };
    const Sampler s = *sampler;
    for (int start = 0; start < count; start += BATCH) {
        int vectors = ((count - start < BATCH ? count - start : BATCH) + LANES - 1) / LANES;
        Vector across[BATCH / LANES], down[BATCH / LANES];
        for (int i = 0; i < vectors; i++) {
            Vector places = load(items + start + i * LANES);
            Vector columns = split(&s.u, coordinates(&s, &s.u, places), &across[i]);
            Vector rows = split(&s.v, coordinates(&s, &s.v, places), &down[i]);
            store(items + start + i * LANES, offsets_of(&s, columns, rows));
        }
        for (int i = 0; i < vectors; i++) {
            uint32_t *offsets = items + start + i * LANES;
            store(offsets,
                  vector_mix(mix_across(s.texels, offsets, across[i]),
                             mix_across(s.texels + s.stride, offsets, across[i]), down[i]));
        }
    }
}

static inline Vector slab_coverage(const Fringe *fringe, int slab, Vector places) {
    const Gradient *depths = fringe->depths[slab];
    Vector both = V(add_epi32)(gradient_lanes(&depths[0], places, fringe->left, fringe->top),
                               gradient_lanes(&depths[1], places, fringe->left, fringe->top));
    return V(subs_epu16)(both, splat(WEIGHT_ONE));
}

static void smooth(Pixel *pixels, int count, const Place *places, const Fringe *fringe) {
    const Fringe f = *fringe;
    for (int i = 0; i < count; i += LANES) {
        Vector at = load(places + i);
        Vector area = V(madd_epi16)(slab_coverage(&f, 0, at), slab_coverage(&f, 1, at));
        Vector weights = weight_pairs(V(srli_epi32)(area, WEIGHT_BITS));
        store(pixels + i, vector_mix(splat(COLOR_CLEAR), load(pixels + i), weights));
    }
}
