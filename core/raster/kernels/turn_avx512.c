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

static inline Pixels coordinates(const Gradient *gradient, Pixels places) {
    __m512 x = _mm512_cvtepi32_ps(places & splat16(PANE_WIDTH - 1));
    __m512 y = _mm512_cvtepi32_ps(_mm512_srli_epi32(places, PANE_SHIFT));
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
        Pixels offsets = offsets_of(&s, coordinates(&s.u, places), coordinates(&s.v, places));
        store16(items + i, _mm512_i32gather_epi32(offsets, s.texels, 4));
    }
}

// Eight pairs of neighbouring texels, each mixed into four signed channels times WEIGHT_ONE.
static inline Pixels mix_across(const Pixel *texels, Pixels offsets, Pixels weights) {
    const Pixels by_channel = _mm512_set4_epi32(0x0F0B0E0A, 0x0D090C08, 0x07030602, 0x05010400);
    Pixels pairs = _mm512_i64gather_epi64(offsets, texels, 4);
    return _mm512_maddubs_epi16(weights, _mm512_shuffle_epi8(toggle_sign16(pairs), by_channel));
}

static inline Pixels low_half(Pixels a, Pixels b) {
    return _mm512_unpacklo_epi32(a, b);
}

static inline Pixels high_half(Pixels a, Pixels b) {
    return _mm512_unpackhi_epi32(a, b);
}

// Where sixteen pixels lie among the texels.
typedef struct Taps {
    Pixels above, below; // The offsets of two pairs.
    Pixels across, down; // Weights, as mix_across and a rounding multiplication want them.
} Taps;

static inline Pixels sample_half(const Pixel *texels, const Taps *taps,
                                 Pixels (*half)(Pixels, Pixels)) {
    Pixels across = half(taps->across, taps->across), zero = _mm512_setzero_si512();
    Pixels top = mix_across(texels, half(taps->above, zero), across);
    Pixels rise = _mm512_sub_epi16(mix_across(texels, half(taps->below, zero), across), top);
    return _mm512_add_epi16(top, _mm512_mulhrs_epi16(rise, half(taps->down, taps->down)));
}

static void bilinear(uint32_t *items, int count, const Sampler *sampler) {
    const Sampler s = *sampler;
    const Pixels last_pair = splat16((int)s.u.most / WEIGHT_ONE - 1);
    for (int i = 0; i < count; i += BLOCK) {
        Pixels places = load16(items + i);
        Pixels u = coordinates(&s.u, places), v = coordinates(&s.v, places);
        Pixels columns = _mm512_min_epi32(_mm512_srli_epi32(u, WEIGHT_BITS), last_pair);
        Pixels down = v & splat16(WEIGHT_ONE - 1);
        Taps taps = {
            .above = offsets_of(&s, columns, _mm512_srli_epi32(v, WEIGHT_BITS)),
            .across = weight_pairs16(_mm512_sub_epi32(u, _mm512_slli_epi32(columns, WEIGHT_BITS))),
            .down = _mm512_slli_epi32(down, 8) | _mm512_slli_epi32(down, 24),
        };
        taps.below = _mm512_mask_add_epi32(taps.above, _mm512_test_epi32_mask(down, down),
                                           taps.above, splat16(s.stride));
        store16(items + i, pack_weighted16(sample_half(s.texels, &taps, low_half),
                                           sample_half(s.texels, &taps, high_half)));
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

static void lay(Pixel *to, size_t stride, int top, const Run *runs, int count,
                const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        Run run = runs[i];
        __mmask16 mask = (__mmask16)run;
        Pixel *block = to + (run_row(run) - top) * stride + run_block(run) * BLOCK;
        Pixels source = _mm512_maskz_expand_epi32(mask, load16(pixels));
        _mm512_mask_storeu_epi32(block, mask,
                                 over16(source, _mm512_maskz_loadu_epi32(mask, block)));
        pixels += __builtin_popcount(run_mask(run));
    }
}

const TurnKernels TURN_AVX512 = {spans, find_runs, list_places, nearest, bilinear, hide, lay};
