#include "core/raster/kernels/turn_vector.h"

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

static inline Vector compress(Vector lanes, unsigned mask) {
    return _mm256_permutevar8x32_epi32(lanes, widen(&COMPRESSIONS[mask]));
}

// Moves `*pixels` past the ones that it takes. Lanes outside the mask hold anything.
static inline Vector expand(const Pixel **pixels, uint8_t mask) {
    Vector packed = load(*pixels);
    *pixels += __builtin_popcount(mask);
    return _mm256_permutevar8x32_epi32(packed, widen(&EXPANSIONS[mask]));
}

static inline Vector widen_blocks(const uint16_t *blocks) {
    return _mm256_cvtepu16_epi32(_mm_loadu_si128((const __m128i *)blocks));
}

static inline Vector load_pair(const Pixel *texels, uint32_t offset) {
    return _mm256_broadcastq_epi64(_mm_loadu_si64(texels + offset));
}

static inline Vector load_pairs(const Pixel *texels, const uint32_t *offsets) {
    Vector low =
        _mm256_blend_epi32(load_pair(texels, offsets[0]), load_pair(texels, offsets[1]), 0x0C);
    Vector high =
        _mm256_blend_epi32(load_pair(texels, offsets[4]), load_pair(texels, offsets[5]), 0xC0);
    return _mm256_blend_epi32(low, high, 0xF0);
}

static void hide(Cover *cover, const PixelRun *runs, int count, const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        PixelRun run = runs[i];
        unsigned solid = lanes_opaque(expand(&pixels, (uint8_t)run));
        solid |= lanes_opaque(expand(&pixels, (uint8_t)(run >> LANES))) << LANES;
        cover->blocks[run_block(run)][run_row(run)] |= (uint16_t)(solid & run);
    }
}

// Masked stores are slow on some CPUs, so they are kept for the block at the right edge.
static void lay(const Surface *surface, const PixelRun *runs, int count, const Pixel *pixels) {
    const Vector bits = _mm256_sllv_epi32(splat(1), lane_numbers());
    const Surface to = *surface;
    for (int i = 0; i < count; i++) {
        PixelRun run = runs[i];
        int *block = (int *)surface_block(&to, run);
        bool whole = (int)run_block(run) < to.width / BLOCK;
        for (int x = 0; x < BLOCK; x += LANES) {
            Vector lanes = _mm256_cmpeq_epi32(splat(run >> x) & bits, bits);
            Vector source = expand(&pixels, (uint8_t)(run >> x)) & lanes;
            if (whole) {
                store(block + x, vector_blend(to.blend, source, load(block + x)));
            } else {
                _mm256_maskstore_epi32(
                    block + x, lanes,
                    vector_blend(to.blend, source, _mm256_maskload_epi32(block + x, lanes)));
            }
        }
    }
}

const TurnKernels TURN_AVX2 = {spans, find_runs, list_places, nearest, bilinear, smooth, hide, lay};
