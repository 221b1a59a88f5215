#include "core/raster/kernels/blend_vector.h"

static inline void each_vector(Blit blit, Vector (*blend)(Vector source, Vector under)) {
    int whole = blit.width & -LANES, rest = blit.width - whole;
    while (blit.rows) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *to = (Pixel *)blit.to + row * blit.to_stride;
        const Pixel *from = (const Pixel *)blit.from + row * blit.from_stride;
        for (int x = 0; x < whole; x += LANES) {
            store(to + x, blend(load(from + x), load(to + x)));
        }
        if (rest) {
            store_first(to + whole, rest,
                        blend(load_first(from + whole, rest), load_first(to + whole, rest)));
        }
    }
}

// The last vector of a row overlaps the one before, because laying an index twice does no harm.
static void lay_indices(const Blit *wanted) {
    int last = wanted->width - (int)sizeof(Vector);
    if (last < 0) {
        BLEND_SCALAR.blit[OP_INDEX](wanted);
        return;
    }
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        uint8_t *to = (uint8_t *)blit.to + row * blit.to_stride;
        const uint8_t *from = (const uint8_t *)blit.from + row * blit.from_stride;
        for (int next = 0; next < blit.width; next += (int)sizeof(Vector)) {
            int x = maths_min_int(next, last);
            uint8x16_t indices = vld1q_u8(from + x);
            vst1q_u8(to + x, vbslq_u8(vceqzq_u8(indices), vld1q_u8(to + x), indices));
        }
    }
}

static void stencil(const Blit *wanted, Pixel color) {
    for (Blit blit = *wanted; blit.rows;) {
        size_t row = (size_t)row_take(&blit.rows);
        Pixel *to = (Pixel *)blit.to + row * blit.to_stride;
        const uint8_t *from = (const uint8_t *)blit.from + row * blit.from_stride;
        for (int x = 0; x < blit.width; x += LANES) {
            lay_over(to + x, blit.width - x, vector_fade(splat(color), widen(from + x)));
        }
    }
}

const BlendKernels BLEND_NEON = BLEND_KERNELS;
