#include "core/raster/kernels/pixels_avx2.h"

// AVX2 can neither compress nor expand lanes, so for each mask of 8 bits these tables hold the
// permutation that does it, a byte for each lane.
#define RANK(mask, lane) __builtin_popcount((mask) & ((1 << (lane)) - 1))
#define COMPRESS(mask, lane) ((uint64_t)((mask) >> (lane)&1) * (lane) << 8 * RANK(mask, lane))
#define EXPAND(mask, lane) ((uint64_t)RANK(mask, lane) << 8 * (lane))
#define ENTRY(F, m) (F(m, 1) | F(m, 2) | F(m, 3) | F(m, 4) | F(m, 5) | F(m, 6) | F(m, 7))
#define ENTRIES4(F, m) ENTRY(F, m), ENTRY(F, (m) + 1), ENTRY(F, (m) + 2), ENTRY(F, (m) + 3)
#define ENTRIES16(F, m) \
    ENTRIES4(F, m), ENTRIES4(F, (m) + 4), ENTRIES4(F, (m) + 8), ENTRIES4(F, (m) + 12)
#define ENTRIES64(F, m) \
    ENTRIES16(F, m), ENTRIES16(F, (m) + 16), ENTRIES16(F, (m) + 32), ENTRIES16(F, (m) + 48)
#define TABLE(F) ENTRIES64(F, 0), ENTRIES64(F, 64), ENTRIES64(F, 128), ENTRIES64(F, 192)

static const uint64_t COMPRESSIONS[256] = {TABLE(COMPRESS)};
static const uint64_t EXPANSIONS[256] = {TABLE(EXPAND)};

// Moves `*pixels` past the ones that it takes. Lanes outside the mask hold anything.
static inline Pixels expand8(const Pixel **pixels, unsigned mask) {
    Pixels packed = load8(*pixels);
    *pixels += __builtin_popcount(mask);
    return _mm256_permutevar8x32_epi32(packed, widen8(&EXPANSIONS[mask]));
}

static inline void store_columns(int32_t *out, __m256d columns, int x, int left, int right) {
    columns = _mm256_max_pd(columns, _mm256_set1_pd(x + left));
    columns = _mm256_min_pd(columns, _mm256_set1_pd(x + right));
    _mm_storeu_si128((__m128i *)out,
                     _mm_sub_epi32(_mm256_cvttpd_epi32(columns), _mm_set1_epi32(x)));
}

static void spans(Spans *out, const Slab *slabs, int x, int y, int left, int right) {
    const Slab a = slabs[0], b = slabs[1];
    __m256d rows = _mm256_setr_pd(0, 1, 2, 3) + (double)y;
    for (int row = 0; row < STRIP_ROWS; row += 4, rows += 4.0) {
        __m256d first = rows * a.slope, second = rows * b.slope;
        store_columns(out->left + row, _mm256_max_pd(first + a.low, second + b.low), x, left,
                      right);
        store_columns(out->right + row, _mm256_min_pd(first + a.high, second + b.high), x, left,
                      right);
    }
}

static inline Pixels bits_from(const int32_t *columns, int x) {
    Pixels shift = _mm256_sub_epi32(load8(columns), splat8(x));
    return _mm256_sllv_epi32(splat8(~0U), _mm256_max_epi32(shift, _mm256_setzero_si256()));
}

static int find_runs(Run *out, const Spans *inside, const Cover *cover, RowSet rows, int left,
                     int right) {
    const Pixels row_places = _mm256_slli_epi32(lane_numbers8(), RUN_SHIFT + PANE_SHIFT - 4);
    int first = __builtin_ctzll(rows) & -8, end = STRIP_ROWS - __builtin_clzll(rows), count = 0;
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        for (int row = first; row < end; row += 8) {
            __m128i covered = _mm_loadu_si128((const __m128i *)&cover->blocks[block][row]);
            Pixels masks = bits_from(inside->left + row, block * BLOCK) &
                           ~bits_from(inside->right + row, block * BLOCK) &
                           _mm256_cvtepu16_epi32(~covered);
            unsigned found = signs8(_mm256_cmpgt_epi32(masks, splat8(0))) & (unsigned)(rows >> row);
            Pixels runs = masks | row_places | splat8((row * PANE_BLOCKS + block) << RUN_SHIFT);
            store8(out + count, _mm256_permutevar8x32_epi32(runs, widen8(&COMPRESSIONS[found])));
            count += __builtin_popcount(found);
        }
    }
    return count;
}

static int list_places(Place *out, const Run *runs, int count) {
    const Place *start = out;
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        for (unsigned half = 0; half < BLOCK; half += 8) {
            unsigned mask = run >> half & 0xFF;
            store8(out, splat8((run >> RUN_SHIFT) * BLOCK + half) | widen8(&COMPRESSIONS[mask]));
            out += __builtin_popcount(mask);
        }
    }
    return (int)(out - start);
}

static inline Pixels coordinates(const Sampler *sampler, const Gradient *gradient, Pixels places) {
    __m256 x = _mm256_cvtepi32_ps(
        _mm256_sub_epi32(places & splat8(PANE_WIDTH - 1), splat8(sampler->left)));
    __m256 y = _mm256_cvtepi32_ps(
        _mm256_sub_epi32(_mm256_srli_epi32(places, PANE_SHIFT), splat8(sampler->top)));
    __m256 at = _mm256_max_ps(x * gradient->per_x + y * gradient->per_y + gradient->base,
                              _mm256_setzero_ps());
    return _mm256_cvttps_epi32(_mm256_min_ps(at, _mm256_set1_ps(gradient->most)));
}

static inline Pixels offsets_of(const Sampler *sampler, Pixels columns, Pixels rows) {
    return _mm256_add_epi32(_mm256_madd_epi16(rows, splat8(sampler->stride)),
                            _mm256_add_epi32(columns, splat8(sampler->origin)));
}

static void nearest(uint32_t *items, int count, const Sampler *sampler) {
    const Sampler s = *sampler;
    for (int i = 0; i < count; i += 8) {
        Pixels places = load8(items + i);
        Pixels offsets =
            offsets_of(&s, coordinates(&s, &s.u, places), coordinates(&s, &s.v, places));
        store8(items + i, _mm256_i32gather_epi32((const int *)s.texels, offsets, 4));
    }
}

static inline Pixels split(const Gradient *gradient, Pixels at, Pixels *weights) {
    Pixels last_pair = splat8((int)gradient->most / WEIGHT_ONE - 1);
    Pixels first = _mm256_min_epi32(_mm256_srli_epi32(at, WEIGHT_BITS), last_pair);
    *weights = weight_pairs8(_mm256_sub_epi32(at, _mm256_slli_epi32(first, WEIGHT_BITS)));
    return first;
}

static inline Pixels load_pair(const Pixel *texels, uint32_t offset) {
    return _mm256_broadcastq_epi64(_mm_loadu_si64(texels + offset));
}

static inline Pixels mix_pairs(const Pixel *texels, const uint32_t *offsets, Pixels weights) {
    const __m128i by_channel = _mm_set_epi32(0x0F0B0E0A, 0x0D090C08, 0x07030602, 0x05010400);
    Pixels low =
        _mm256_blend_epi32(load_pair(texels, offsets[0]), load_pair(texels, offsets[1]), 0x0C);
    Pixels high =
        _mm256_blend_epi32(load_pair(texels, offsets[4]), load_pair(texels, offsets[5]), 0xC0);
    Pixels pairs = toggle_sign8(_mm256_blend_epi32(low, high, 0xF0));
    return _mm256_maddubs_epi16(
        weights, _mm256_shuffle_epi8(pairs, _mm256_broadcastsi128_si256(by_channel)));
}

static inline Pixels mix_across(const Pixel *texels, const uint32_t *offsets, Pixels weights) {
    return pack_weighted8(mix_pairs(texels, offsets, _mm256_unpacklo_epi32(weights, weights)),
                          mix_pairs(texels, offsets + 2, _mm256_unpackhi_epi32(weights, weights)));
}

static void bilinear(uint32_t *items, int count, const Sampler *sampler) {
    enum { BATCH = 256 };
    const Sampler s = *sampler;
    for (; count > 0; count -= BATCH, items += BATCH) {
        int end = count < BATCH ? count : BATCH;
        Pixels across[BATCH / 8], down[BATCH / 8];
        for (int i = 0; i < end; i += 8) {
            Pixels places = load8(items + i);
            Pixels columns = split(&s.u, coordinates(&s, &s.u, places), &across[i / 8]);
            Pixels rows = split(&s.v, coordinates(&s, &s.v, places), &down[i / 8]);
            store8(items + i, offsets_of(&s, columns, rows));
        }
        for (int i = 0; i < end; i += 8) {
            Pixels top = mix_across(s.texels, items + i, across[i / 8]);
            Pixels bottom = mix_across(s.texels + s.stride, items + i, across[i / 8]);
            store8(items + i, mix8(top, bottom, down[i / 8]));
        }
    }
}

static void hide(Cover *cover, const Run *runs, int count, const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        unsigned solid = opaque8(expand8(&pixels, run & 0xFF));
        solid |= opaque8(expand8(&pixels, run >> 8 & 0xFF)) << 8;
        cover->blocks[run_block(run)][run_row(run)] |= (uint16_t)(solid & run);
    }
}

// Masked stores are slow on some CPUs, so they are kept for the block at the right edge.
static void lay(const Surface *surface, const Run *runs, int count, const Pixel *pixels) {
    const Surface to = *surface;
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        int *block = (int *)surface_block(&to, run);
        bool whole = (int)run_block(run) < to.width / BLOCK;
        for (int half = 0; half < BLOCK; half += 8, block += 8) {
            Pixels lanes = lanes_of8(run >> half);
            Pixels source = expand8(&pixels, run >> half & 0xFF) & lanes;
            if (whole) {
                store8(block, over8(source, load8(block)));
            } else {
                _mm256_maskstore_epi32(block, lanes,
                                       over8(source, _mm256_maskload_epi32(block, lanes)));
            }
        }
    }
}

const TurnKernels TURN_AVX2 = {spans, find_runs, list_places, nearest, bilinear, hide, lay};
