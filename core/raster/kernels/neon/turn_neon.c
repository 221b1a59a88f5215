#include "core/raster/kernels/turn_vector.h"

// NEON can neither compress nor expand lanes, so for each mask of 4 bits these tables hold the
// shuffle of bytes that does it. Expanding clears the lanes outside the mask.
#define BYTES_OF(lane) (0x03020100U + 0x04040404U * (lane))
#define RANK(mask, lane) __builtin_popcount((mask) & ((1 << (lane)) - 1))
#define IS_NTH(mask, lane, n) ((mask) >> (lane)&1 && RANK(mask, lane) == (n))
#define COMPRESS(mask, n) \
    BYTES_OF(IS_NTH(mask, 1, n) + 2 * IS_NTH(mask, 2, n) + 3 * IS_NTH(mask, 3, n))
#define EXPAND(mask, lane) ((mask) >> (lane)&1 ? BYTES_OF(RANK(mask, lane)) : UINT32_MAX)
#define ENTRY(F, m) \
    { F(m, 0), F(m, 1), F(m, 2), F(m, 3) }
#define ENTRIES4(F, m) ENTRY(F, m), ENTRY(F, (m) + 1), ENTRY(F, (m) + 2), ENTRY(F, (m) + 3)
#define TABLE(F) ENTRIES4(F, 0), ENTRIES4(F, 4), ENTRIES4(F, 8), ENTRIES4(F, 12)

static const Vector COMPRESSIONS[16] = {TABLE(COMPRESS)};
static const Vector EXPANSIONS[16] = {TABLE(EXPAND)};

static inline Vector compress(Vector lanes, unsigned mask) {
    return V(shuffle_epi8)(lanes, COMPRESSIONS[mask]);
}

// Takes the mask's lowest four bits, and moves `*pixels` past the ones that they take.
static inline Vector expand(const Pixel **pixels, unsigned mask) {
    Vector packed = load(*pixels);
    *pixels += __builtin_popcount(mask & 15);
    return V(shuffle_epi8)(packed, EXPANSIONS[mask & 15]);
}

static inline Vector widen_blocks(const uint16_t *blocks) {
    return vmovl_u16(vld1_u16(blocks));
}

static inline Vector load_pairs(const Pixel *texels, const uint32_t *offsets) {
    return vcombine_u32(vld1_u32(texels + offsets[0]), vld1_u32(texels + offsets[1]));
}

static void hide(Cover *cover, const PixelRun *runs, int count, const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        PixelRun run = runs[i];
        unsigned solid = 0;
        for (int x = 0; x < BLOCK; x += LANES) {
            solid |= lanes_opaque(expand(&pixels, run >> x)) << x;
        }
        cover->blocks[run_block(run)][run_row(run)] |= (uint16_t)solid;
    }
}

static void lay(const Surface *surface, const PixelRun *runs, int count, const Pixel *pixels) {
    const Surface to = *surface;
    for (int i = 0; i < count; i++) {
        Pixel *block = surface_block(&to, runs[i]);
        int room = to.width - (int)run_block(runs[i]) * BLOCK;
        for (unsigned mask = run_mask(runs[i]); mask; mask >>= LANES, block += LANES) {
            lay_blended(to.blend, block, room, expand(&pixels, mask));
            room -= LANES;
        }
    }
}

const TurnKernels TURN_NEON = {spans, find_runs, list_places, nearest, bilinear, smooth, hide, lay};
