#include "core/raster/kernels/pixels_avx512.h"

static inline void store_columns(int32_t *out, __m512d columns, int x, int left, int right) {
    columns = _mm512_max_pd(columns, _mm512_set1_pd(x + left));
    columns = _mm512_min_pd(columns, _mm512_set1_pd(x + right));
    _mm256_storeu_epi32(out, _mm256_sub_epi32(_mm512_cvttpd_epi32(columns), _mm256_set1_epi32(x)));
}

static void spans(Spans *out, const Slab *slabs, int x, int y, int left, int right) {
    const Slab a = slabs[0], b = slabs[1];
    __m512d rows = _mm512_setr_pd(0, 1, 2, 3, 4, 5, 6, 7) + (double)y;
    for (int row = 0; row < STRIP_ROWS; row += 8, rows += 8.0) {
        __m512d first = rows * a.slope, second = rows * b.slope;
        store_columns(out->left + row, _mm512_max_pd(first + a.low, second + b.low), x, left,
                      right);
        store_columns(out->right + row, _mm512_min_pd(first + a.high, second + b.high), x, left,
                      right);
    }
}

// The bits of the block at `x` from each of 16 columns on. A shift by more than 31 gives 0.
static inline Pixels bits_from(const int32_t *columns, int x) {
    Pixels shift = _mm512_sub_epi32(load16(columns), splat16(x));
    return _mm512_sllv_epi32(splat16(~0U), _mm512_max_epi32(shift, _mm512_setzero_si512()));
}

static int find_runs(Run *out, const Spans *inside, const Cover *cover, RowSet rows, int left,
                     int right) {
    const Pixels row_places = _mm512_slli_epi32(lane_numbers16(), RUN_SHIFT + PANE_SHIFT - 4);
    int count = 0;
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        for (int row = 0; row < STRIP_ROWS; row += 16) {
            Pixels covered = _mm512_cvtepu16_epi32(_mm256_loadu_epi16(&cover->blocks[block][row]));
            Pixels masks = bits_from(inside->left + row, block * BLOCK) &
                           ~bits_from(inside->right + row, block * BLOCK) & ~covered &
                           splat16(0xFFFF);
            __mmask16 found = _mm512_mask_test_epi32_mask((__mmask16)(rows >> row), masks, masks);
            Pixels runs = masks | row_places | splat16((row * PANE_BLOCKS + block) << RUN_SHIFT);
            store16(out + count, _mm512_maskz_compress_epi32(found, runs));
            count += __builtin_popcount(found);
        }
    }
    return count;
}

static int list_places(Place *out, const Run *runs, int count) {
    const Place *start = out;
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        Pixels places = _mm512_slli_epi32(_mm512_srli_epi32(splat16(run), RUN_SHIFT), 4);
        store16(out, _mm512_maskz_compress_epi32((__mmask16)run, places | lane_numbers16()));
        out += __builtin_popcount(run_mask(run));
    }
    return (int)(out - start);
}

static inline Pixels coordinates(const Sampler *sampler, const Gradient *gradient, Pixels places) {
    __m512 x = _mm512_cvtepi32_ps(
        _mm512_sub_epi32(places & splat16(PANE_WIDTH - 1), splat16(sampler->left)));
    __m512 y = _mm512_cvtepi32_ps(
        _mm512_sub_epi32(_mm512_srli_epi32(places, PANE_SHIFT), splat16(sampler->top)));
    __m512 at = _mm512_max_ps(x * gradient->per_x + y * gradient->per_y + gradient->base,
                              _mm512_setzero_ps());
    return _mm512_cvttps_epi32(_mm512_min_ps(at, _mm512_set1_ps(gradient->most)));
}

// Rows and strides are below 32768, so multiplying halves will do.
static inline Pixels offsets_of(const Sampler *sampler, Pixels columns, Pixels rows) {
    return _mm512_add_epi32(_mm512_madd_epi16(rows, splat16(sampler->stride)),
                            _mm512_add_epi32(columns, splat16(sampler->origin)));
}

static void nearest(uint32_t *items, int count, const Sampler *sampler) {
    const Sampler s = *sampler;
    for (int i = 0; i < count; i += BLOCK) {
        Pixels places = load16(items + i);
        Pixels offsets =
            offsets_of(&s, coordinates(&s, &s.u, places), coordinates(&s, &s.v, places));
        store16(items + i, _mm512_i32gather_epi32(offsets, s.texels, 4));
    }
}

// Splits coordinates into the first texel of a pair that lies inside the source, and its weights.
static inline Pixels split(const Gradient *gradient, Pixels at, Pixels *weights) {
    Pixels last_pair = splat16((int)gradient->most / WEIGHT_ONE - 1);
    Pixels first = _mm512_min_epi32(_mm512_srli_epi32(at, WEIGHT_BITS), last_pair);
    *weights = weight_pairs16(_mm512_sub_epi32(at, _mm512_slli_epi32(first, WEIGHT_BITS)));
    return first;
}

// Two pairs of neighbouring texels. Plain loads are twice as fast as a gather on some CPUs.
static inline __m128i load_pairs(const Pixel *texels, const uint32_t *offsets) {
    __m128 low = _mm_castsi128_ps(_mm_loadu_si64(texels + offsets[0]));
    return _mm_castps_si128(_mm_loadh_pi(low, (const __m64 *)(texels + offsets[1])));
}

// The pairs of the first two pixels in every four, mixed into signed channels times WEIGHT_ONE.
static inline Pixels mix_pairs(const Pixel *texels, const uint32_t *offsets, Pixels weights) {
    const Pixels by_channel = _mm512_set4_epi32(0x0F0B0E0A, 0x0D090C08, 0x07030602, 0x05010400);
    __m256i low = _mm256_set_m128i(load_pairs(texels, offsets + 4), load_pairs(texels, offsets));
    __m256i high =
        _mm256_set_m128i(load_pairs(texels, offsets + 12), load_pairs(texels, offsets + 8));
    Pixels pairs = toggle_sign16(_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1));
    return _mm512_maddubs_epi16(weights, _mm512_shuffle_epi8(pairs, by_channel));
}

static inline Pixels mix_across(const Pixel *texels, const uint32_t *offsets, Pixels weights) {
    return pack_weighted16(mix_pairs(texels, offsets, _mm512_unpacklo_epi32(weights, weights)),
                           mix_pairs(texels, offsets + 2, _mm512_unpackhi_epi32(weights, weights)));
}

// Offsets are worked out a batch ahead, so that loading texels never waits for them.
static void bilinear(uint32_t *items, int count, const Sampler *sampler) {
    enum { BATCH = 16 };
    const Sampler s = *sampler;
    for (; count > 0; count -= BATCH * BLOCK, items += BATCH * BLOCK) {
        int blocks = count < BATCH * BLOCK ? whole_blocks(count) : BATCH;
        Pixels across[BATCH], down[BATCH];
        for (int i = 0; i < blocks; i++) {
            Pixels places = load16(items + i * BLOCK);
            Pixels columns = split(&s.u, coordinates(&s, &s.u, places), &across[i]);
            Pixels rows = split(&s.v, coordinates(&s, &s.v, places), &down[i]);
            store16(items + i * BLOCK, offsets_of(&s, columns, rows));
        }
        for (int i = 0; i < blocks; i++) {
            uint32_t *offsets = items + i * BLOCK;
            store16(offsets, mix16(mix_across(s.texels, offsets, across[i]),
                                   mix_across(s.texels + s.stride, offsets, across[i]), down[i]));
        }
    }
}

static void hide(Cover *cover, const Run *runs, int count, const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        unsigned solid = _mm512_cmpge_epu32_mask(load16(pixels), splat16(COLOR_BLACK));
        cover->blocks[run_block(run)][run_row(run)] |= (uint16_t)_pdep_u32(solid, run_mask(run));
        pixels += __builtin_popcount(run_mask(run));
    }
}

static void lay(const Surface *surface, const Run *runs, int count, const Pixel *pixels) {
    const Surface to = *surface;
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        __mmask16 mask = (__mmask16)run;
        Pixel *block = surface_block(&to, run);
        Pixels source = _mm512_maskz_expand_epi32(mask, load16(pixels));
        _mm512_mask_storeu_epi32(block, mask,
                                 over16(source, _mm512_maskz_loadu_epi32(mask, block)));
        pixels += __builtin_popcount(run_mask(run));
    }
}

const TurnKernels TURN_AVX512 = {spans, find_runs, list_places, nearest, bilinear, hide, lay};
