// A generated texture exists only while a band needs it, so it has no mipmap. Where it is shrunk,
// each pixel averages the texels under it.
#include "core/draw/filter/footprint.h"
#include "core/raster/texture.h"

// Along a longer stretch than this, one texel stands for its neighbours.
enum { MOST_TAPS = 32 };

typedef struct Taps {
    int count, length;
    int texels[2 * MOST_TAPS], weights[2 * MOST_TAPS];
} Taps;

double axis_box(const Axis *axis) {
    double step = maths_min(sqrt(axis->per_x * axis->per_x + axis->per_y * axis->per_y), 0x1p30);
    return filter_width(step, step);
}

static void find_taps(Taps *taps, const Axis *axis, double width, int x, int y) {
    Footprint footprint = footprint_around(axis_at(axis, x, y), width, axis->count, axis->period);
    taps->count = 0;
    taps->length = footprint.length;
    for (const Stretch *part = footprint.inked; part != footprint.inked + 2; part++) {
        int first = part->from / TEXEL_ONE, end = (part->to + TEXEL_ONE - 1) / TEXEL_ONE;
        // An odd stride does not keep step with stripes or checks.
        int stride = (end - first + MOST_TAPS - 1) / MOST_TAPS | 1;
        for (int at = first; at < end; at += stride, taps->count++) {
            taps->texels[taps->count] = maths_min_int(at + stride / 2, end - 1);
            taps->weights[taps->count] = stretch_share(*part, at, stride);
        }
    }
}

static Pixel average(const TexelView *texture, const Taps *across, const Taps *down) {
    double sums[4] = {0};
    for (int j = 0; j < down->count; j++) {
        int row = texture->origin + down->texels[j] * texture->stride;
        uint64_t even = 0, odd = 0; // Two channels each, 32 bits apart.
        for (int i = 0; i < across->count; i++) {
            uint64_t texel = texture->texels[row + across->texels[i]];
            texel |= texel >> 16 << 32;
            even += (texel & 0xFF000000FF) * (uint64_t)across->weights[i];
            odd += (texel >> 8 & 0xFF000000FF) * (uint64_t)across->weights[i];
        }
        const uint32_t channels[] = {(uint32_t)even, (uint32_t)odd, even >> 32, odd >> 32};
        for (int i = 0; i < 4; i++) {
            sums[i] += (double)channels[i] * down->weights[j];
        }
    }
    double share = 1 / ((double)across->length * down->length);
    Pixel pixel = 0;
    for (int i = 0; i < 4; i++) {
        pixel |= (Pixel)(sums[i] * share + 0.5) << (8 * i);
    }
    return pixel;
}

void sample_shrunk(Painter *painter, const DrawStyle *style, IntRect box, uint32_t *items,
                   int count) {
    TexelView texture = texture_of(painter, style);
    Axis u = axis_u(style), v = axis_v(style);
    double width = axis_box(&u), height = axis_box(&v);
    for (int i = 0; i < count && !painter->halted; i++) {
        int x = (int)(items[i] % BUCKET_WIDTH) - box.x, y = (int)(items[i] / BUCKET_WIDTH) - box.y;
        Taps across, down;
        find_taps(&across, &u, width, x, y);
        find_taps(&down, &v, height, x, y);
        items[i] = average(&texture, &across, &down);
        painter_spend(painter, (int64_t)across.count * down.count);
    }
}
