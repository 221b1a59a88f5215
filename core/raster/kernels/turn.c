#include "core/raster/kernels/pixels.h"

static void spans(Spans *out, const Slab *slabs, int x, int y, int left, int right) {
    for (int row = 0; row < STRIP_ROWS; row++) {
        double first = slabs[0].slope * (y + row), second = slabs[1].slope * (y + row);
        double low = maths_max(slabs[0].low + first, slabs[1].low + second);
        double high = maths_min(slabs[0].high + first, slabs[1].high + second);
        out->left[row] = (int)maths_clamp(low, x + left, x + right) - x;
        out->right[row] = (int)maths_clamp(high, x + left, x + right) - x;
    }
}

static int find_runs(PixelRun *out, const Spans *inside, const Cover *cover, RowSet rows, int left,
                     int right) {
    int count = 0;
    for (int block = left / BLOCK; block * BLOCK < right; block++) {
        for (RowSet rest = rows; rest;) {
            int row = row_take(&rest);
            unsigned mask = block_mask(block * BLOCK, inside->left[row], inside->right[row]) &
                            ~(unsigned)cover->blocks[block][row];
            out[count] = (PixelRun)(row * BUCKET_BLOCKS + block) << RUN_SHIFT | mask;
            count += mask != 0;
        }
    }
    return count;
}

static int list_places(Place *out, const PixelRun *runs, int count) {
    int total = 0;
    for (int i = 0; i < count; i++) {
        for (unsigned mask = run_mask(runs[i]); mask; mask &= mask - 1) {
            out[total++] = (runs[i] >> RUN_SHIFT) * BLOCK + (unsigned)__builtin_ctz(mask);
        }
    }
    return total;
}

static inline int coordinate(const Sampler *sampler, const Gradient *gradient, Place place) {
    return gradient_clamped(gradient, (int)(place % BUCKET_WIDTH) - sampler->left,
                            (int)(place / BUCKET_WIDTH) - sampler->top);
}

static void nearest(uint32_t *items, int count, const Sampler *sampler) {
    const Sampler s = *sampler;
    for (int i = 0; i < count; i++) {
        int u = coordinate(&s, &s.u, items[i]), v = coordinate(&s, &s.v, items[i]);
        items[i] = s.texels[s.origin + v * s.stride + u];
    }
}

// The four channels 16 bits apart, so that one multiplication weighs them all.
static inline uint64_t spread(Pixel pixel) {
    return even_channels(pixel) | (uint64_t)odd_channels(pixel) << 32;
}

// pixel_mix, on spread pixels.
static inline uint64_t spread_mix(uint64_t a, uint64_t b, unsigned weight) {
    const uint64_t each = 0x0001000100010001;
    return (a * WEIGHT_ONE + (b - a) * weight + each * WEIGHT_ONE / 2) >> WEIGHT_BITS & each * 255;
}

// A texel whose weight is 0 is not read, as it may lie outside the source.
static void bilinear(uint32_t *items, int count, const Sampler *sampler) {
    const Sampler s = *sampler;
    for (int i = 0; i < count; i++) {
        int u = coordinate(&s, &s.u, items[i]), v = coordinate(&s, &s.v, items[i]);
        unsigned across = (unsigned)u % WEIGHT_ONE, down = (unsigned)v % WEIGHT_ONE;
        const Pixel *above =
            s.texels + (s.origin + (v >> WEIGHT_BITS) * s.stride + (u >> WEIGHT_BITS));
        const Pixel *below = above + (down != 0) * s.stride;
        uint64_t mixed =
            spread_mix(spread_mix(spread(above[0]), spread(above[across != 0]), across),
                       spread_mix(spread(below[0]), spread(below[across != 0]), across), down);
        items[i] = (Pixel)(mixed | mixed >> 24);
    }
}

static int slab_coverage(const Gradient *depths, int x, int y) {
    int both = gradient_clamped(&depths[0], x, y) + gradient_clamped(&depths[1], x, y);
    return maths_max_int(both - WEIGHT_ONE, 0);
}

static void smooth(Pixel *pixels, int count, const Place *places, const Fringe *fringe) {
    for (int i = 0; i < count; i++) {
        int x = (int)(places[i] % BUCKET_WIDTH) - fringe->left;
        int y = (int)(places[i] / BUCKET_WIDTH) - fringe->top;
        int area = slab_coverage(fringe->depths[0], x, y) * slab_coverage(fringe->depths[1], x, y);
        pixels[i] = pixel_mix(COLOR_CLEAR, pixels[i], (unsigned)area >> WEIGHT_BITS);
    }
}

static void hide(Cover *cover, const PixelRun *runs, int count, const Pixel *pixels) {
    for (int i = 0; i < count; i++) {
        unsigned solid = 0;
        for (unsigned mask = run_mask(runs[i]); mask; mask &= mask - 1) {
            solid |= *pixels++ >= COLOR_BLACK ? mask & -mask : 0;
        }
        cover->blocks[run_block(runs[i])][run_row(runs[i])] |= (uint16_t)solid;
    }
}

static void lay(const Surface *surface, const PixelRun *runs, int count, const Pixel *pixels) {
    const Surface to = *surface;
    for (int i = 0; i < count; i++) {
        Pixel *block = surface_block(&to, runs[i]);
        for (unsigned mask = run_mask(runs[i]); mask; mask &= mask - 1) {
            Pixel *under = &block[__builtin_ctz(mask)];
            *under = pixel_blend(to.blend, *pixels++, *under);
        }
    }
}

const TurnKernels TURN_SCALAR = {spans,    find_runs, list_places, nearest,
                                 bilinear, smooth,    hide,        lay};
