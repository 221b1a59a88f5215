#include "core/raster/kernels/scale_vector.h"

static void pick(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets) {
    SCALE_SCALAR.pick(out, count, texels, length, offsets); // NEON has no gather.
}

// A pixel's four sums fill two vectors.
static inline void weigh(Doubles *channels, const uint32_t *sums, int weight) {
    Vector four = load(sums);
    channels[0] += vcvtq_f64_u64(vmovl_u32(vget_low_u32(four))) * (double)weight;
    channels[1] += vcvtq_f64_u64(vmovl_high_u32(four)) * (double)weight;
}

static void average(Pixel *out, const uint32_t *sums, Shrink shrink, int total) {
    double share = 1 / ((double)shrink.from * total);
    int unused = shrink.to;
    for (int x = 0; x < shrink.to; x++) {
        Doubles channels[2] = {0};
        int wanted = shrink.from;
        for (; wanted > unused; wanted -= unused, unused = shrink.to, sums += 4) {
            weigh(channels, sums, unused);
        }
        weigh(channels, sums, wanted);
        unused -= wanted;
        Vector whole = vuzp1q_u32((Vector)vcvtq_u64_f64(channels[0] * share + 0.5),
                                  (Vector)vcvtq_u64_f64(channels[1] * share + 0.5));
        out[x] = shuffle_bytes(whole, 0x0C080400, 0)[0];
    }
}

const ScaleKernels SCALE_NEON = {pick, mix, mix_evenly, accumulate, average, stretch};
