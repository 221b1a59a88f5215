#include "core/raster/kernels/kernels.h"

enum { HALF_WEIGHT = 1 << (BLUR_WEIGHT_BITS - 1) };

static void spread(BlurCell *out, const BlurLines *lines) {
    for (int i = 0; i < lines->length; i++) {
        for (int k = 0; k < BLUR_CHANNELS; k++) {
            Pixel pixel = lines->pixels[i * lines->along + k / 4 * lines->across];
            out[i].channels[k] = color_channel(pixel, k % 4) << 8;
        }
    }
}

static void box(BlurCell *cells, int count, BoxFilter filter) {
    int width = 2 * (int)filter.radius + 1;
    uint32_t sums[BLUR_CHANNELS] = {0};
    for (int i = 1; i <= width; i++) {
        for (int k = 0; k < BLUR_CHANNELS; k++) {
            sums[k] += cells[i].channels[k];
        }
    }
    for (int i = 0; i < count; i++) {
        for (int k = 0; k < BLUR_CHANNELS; k++) {
            uint32_t before = cells[i].channels[k], after = cells[i + width + 1].channels[k];
            cells[i].channels[k] =
                (sums[k] * filter.weight + (before + after) * filter.end_weight + HALF_WEIGHT) >>
                BLUR_WEIGHT_BITS;
            sums[k] += after - cells[i + 1].channels[k];
        }
    }
}

static void gather(const BlurLines *lines, const BlurCell *cells) {
    for (int i = 0; i < lines->length; i++) {
        for (int line = 0; line < BLUR_LINES; line++) {
            Pixel pixel = 0;
            for (int k = 0; k < 4; k++) {
                pixel |= (cells[i].channels[4 * line + k] + 128) >> 8 << (8 * k);
            }
            lines->pixels[i * lines->along + line * lines->across] = pixel;
        }
    }
}

const BlurKernels BLUR_SCALAR = {spread, box, gather};
