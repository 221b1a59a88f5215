#include "core/raster/kernels/turn_vector.h"

static inline Vector compress(Vector lanes, unsigned mask) {
    return _mm512_maskz_compress_epi32((__mmask16)mask, lanes);
}

static inline Vector widen_blocks(const uint16_t *blocks) {
    return _mm512_cvtepu16_epi32(_mm256_loadu_si256((const __m256i *)blocks));
}

static inline Vector load_pairs(const Pixel *texels, const uint32_t *offsets) {
    Vector pairs = _mm512_broadcastq_epi64(_mm_loadu_si64(texels + offsets[0]));
    for (int i = 1; i < 8; i++) {
        pairs = _mm512_mask_broadcastq_epi64(pairs, (__mmask8)(1 << i),
                                             _mm_loadu_si64(texels + offsets[i / 2 * 4 + i % 2]));
    }
    return pairs;
}

static void hide(Cover *cover, const PixelRun *runs, int count, const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        PixelRun run = runs[i];
        unsigned solid = _pdep_u32(lanes_opaque(load(pixels)), run_mask(run));
        cover->blocks[run_block(run)][run_row(run)] |= (uint16_t)solid;
        pixels += __builtin_popcount(run_mask(run));
    }
}

static void lay(const Surface *surface, const PixelRun *runs, int count, const Pixel *pixels) {
    const Surface to = *surface;
    for (int i = 0; i < count; i++) {
        __mmask16 mask = (__mmask16)runs[i];
        Pixel *block = surface_block(&to, runs[i]);
        Vector source = _mm512_maskz_expand_epi32(mask, load(pixels));
        _mm512_mask_storeu_epi32(
            block, mask, vector_blend(to.blend, source, _mm512_maskz_loadu_epi32(mask, block)));
        pixels += __builtin_popcount(mask);
    }
}

const TurnKernels TURN_AVX512 = {spans,    find_runs, list_places, nearest,
                                 bilinear, smooth,    hide,        lay};
