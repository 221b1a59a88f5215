// A turned look is sampled only where it shows: its open pixels are packed into one list, so that
// every lane of the dear work is used, and spread out again when they are blended.
#include "core/raster/texture.h"

#include <math.h>

// Every slab of an upright look: its box alone bounds it.
static const Slab UNBOUNDED[2] = {{-INFINITY, INFINITY, 0}, {-INFINITY, INFINITY, 0}};

enum { BATCH = 256, CLEAR_OFFSET = INT32_MIN / 2 };

// Taps along one axis of a pattern. Offsets are far below 0 for a clear texel.
typedef struct Wrapped {
    int32_t offsets[2][BATCH];
    uint8_t weights[BATCH];
} Wrapped;

// Written without branches, so that compilers turn it into vector code.
static void wrap(Wrapped *restrict out, const Place *restrict places, int count, Axis axis,
                 IntRect box, int stride) {
    int unit = axis.nearest ? 1 : WEIGHT_ONE, shift = axis.nearest ? 0 : WEIGHT_BITS;
    float period = (float)(axis.period * unit), per_period = 1 / period;
    // Whole periods change nothing. Without them a float keeps its digits, and laps fit an int.
    Gradient gradient = {
        .per_x = (float)(fmod(axis.per_x, axis.period) * unit),
        .per_y = (float)(fmod(axis.per_y, axis.period) * unit),
        .base = (float)(fmod(axis.base, axis.period) * unit - (axis.nearest ? 0 : CENTRE_BIAS)),
    };
    for (int i = 0; i < count; i++) {
        float at = gradient_at(&gradient, (int)(places[i] % PANE_WIDTH) - box.x,
                               (int)(places[i] / PANE_WIDTH) - box.y);
        int laps = (int)(at * per_period) - (at < 0);
        int fine = (int)(at - (float)laps * period);
        int first = (unsigned)(fine >> shift) < (unsigned)axis.period ? fine >> shift : 0;
        int second = first + 1 < axis.period ? first + 1 : 0;
        out->offsets[0][i] = first < axis.count ? first * stride : CLEAR_OFFSET;
        out->offsets[1][i] = second < axis.count ? second * stride : CLEAR_OFFSET;
        out->weights[i] = (uint8_t)(fine & (unit - 1));
    }
}

static void sample_pattern(Painter *painter, const Look *look, IntRect box, uint32_t *items,
                           int count) {
    const ScaleKernels *scale = painter->kernels->scale;
    Texture texture = texture_of(painter, look);
    int length = (look->source.height - 1) * texture.stride + look->source.width;
    int padded = whole_blocks(count) * BLOCK;
    Wrapped u, v;
    wrap(&u, items, padded, axis_u(look), box, 1);
    wrap(&v, items, padded, axis_v(look), box, texture.stride);
    Pixel *corners[] = {items, painter->stretched[0], painter->stretched[1], painter->stretched[2]};
    for (int corner = 0; corner < (look->nearest ? 1 : 4); corner++) {
        for (int i = 0; i < padded; i++) {
            int32_t offset = u.offsets[corner % 2][i] + v.offsets[corner / 2][i];
            painter->offsets[0][i] = offset < 0 ? -1 : offset;
        }
        scale->pick(corners[corner], count, texture.texels + texture.origin, length,
                    painter->offsets[0]);
    }
    if (!look->nearest) {
        scale->mix(corners[0], count, corners[0], corners[1], u.weights);
        scale->mix(corners[2], count, corners[2], corners[3], u.weights);
        scale->mix(items, count, corners[0], corners[2], v.weights);
    }
}

static void sample_patch(const Painter *painter, const Look *look, IntRect box, uint32_t *items,
                         int count) {
    Texture texture = texture_of(painter, look);
    Sampler sampler = {texture.texels, texture.origin,        texture.stride,       box.x,
                       box.y,          axis_u(look).gradient, axis_v(look).gradient};
    bool has_pairs = look->source.width > 1 && look->source.height > 1;
    const TurnKernels *turn = has_pairs ? painter->kernels->turn : &TURN_SCALAR;
    (look->nearest ? turn->nearest : turn->bilinear)(items, count, &sampler);
}

static void sample(Painter *painter, const Look *look, IntRect box, uint32_t *items, int count) {
    for (int i = 0; i < BLOCK; i++) {
        items[count + i] = items[0];
    }
    if (look->period_x) {
        for (int i = 0; i < count; i += BATCH) {
            sample_pattern(painter, look, box, items + i, count - i < BATCH ? count - i : BATCH);
        }
    } else {
        sample_patch(painter, look, box, items, count);
    }
    painter_tint(painter, look, items, count);
}

void scatter_sample(Painter *painter, const Look *look, IntRect box, IntRect part, IntRect pane,
                    const Cover *cover, Scatter *out) {
    const TurnKernels *turn = painter->kernels->turn;
    int right = part.x + part.width;
    turn->spans(&painter->spans, look->kind == LOOK_TURNED ? look->slabs : UNBOUNDED, pane.x,
                pane.y, part.x, right);
    out->run_count = turn->find_runs(out->runs, &painter->spans, cover,
                                     row_range(part.y, part.height), part.x, right);
    out->pixel_count = turn->list_places(out->pixels, out->runs, out->run_count);
    if (out->pixel_count) {
        sample(painter, look, box, out->pixels, out->pixel_count);
    }
}
