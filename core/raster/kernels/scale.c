#include "core/raster/kernels/pixels.h"

static void pick(Pixel *out, int count, const Pixel *texels, int length, const int32_t *offsets) {
    (void)length;
    for (int i = 0; i < count; i++) {
        out[i] = offsets[i] < 0 ? COLOR_CLEAR : texels[offsets[i]];
    }
}

static void mix(Pixel *out, int count, const Pixel *a, const Pixel *b, const uint8_t *weights) {
    for (int i = 0; i < count; i++) {
        out[i] = pixel_mix(a[i], b[i], weights[i]);
    }
}

static void mix_evenly(Pixel *out, int count, const Pixel *a, const Pixel *b, int weight) {
    for (int i = 0; i < count; i++) {
        out[i] = pixel_mix(a[i], b[i], (unsigned)weight);
    }
}

static void accumulate(uint32_t *sums, int count, const Pixel *pixels, int weight) {
    for (int i = 0; i < count; i++) {
        for (int channel = 0; channel < 4; channel++) {
            sums[4 * i + channel] += color_channel(pixels[i], channel) * (unsigned)weight;
        }
    }
}

// The weighted sums need 38 bits, and are exact in doubles.
static void average(Pixel *out, const uint32_t *sums, Shrink shrink, int total) {
    double share = 1 / ((double)shrink.from * total);
    int unused = shrink.to; // Of the pixel at `sums`.
    for (int x = 0; x < shrink.to; x++) {
        double channels[4] = {0};
        for (int wanted = shrink.from; wanted > 0;) {
            int weight = wanted < unused ? wanted : unused;
            for (int i = 0; i < 4; i++) {
                channels[i] += (double)(int32_t)sums[i] * weight;
            }
            wanted -= weight;
            unused -= weight;
            if (!unused) {
                sums += 4;
                unused = shrink.to;
            }
        }
        out[x] = 0;
        for (int i = 0; i < 4; i++) {
            out[x] |= (Pixel)(channels[i] * share + 0.5) << (8 * i);
        }
    }
}

static inline Pixel sample_line(const Pixel *texels, int origin, int fine) {
    unsigned weight = fine & (WEIGHT_ONE - 1);
    const Pixel *line = texels + (origin + (fine >> WEIGHT_BITS));
    return pixel_mix(line[0], line[weight != 0], weight);
}

static void stretch(const StretchedRows *s) {
    for (int x = 0; x < s->width; x++) {
        int fine = gradient_clamped(&s->u, s->left + x, 0);
        Pixel lines[STRETCH_LINES];
        for (int i = 0; i < s->line_count; i++) {
            lines[i] = sample_line(s->texels, s->origin + i * s->stride, fine);
        }
        for (RowSet rows = s->rows; rows;) {
            int row = row_take(&rows);
            Pixel *to = s->to + (size_t)row * s->to_stride + x;
            Pixel source = sample_line(lines, 0, s->places[row]);
            source = s->tint == COLOR_WHITE ? source : color_multiply(source, s->tint);
            *to = s->op == OP_COPY ? source : pixel_blend((Blend)s->op, source, *to);
        }
    }
}

const ScaleKernels SCALE_SCALAR = {pick, mix, mix_evenly, accumulate, average, stretch};
