// A turned style is sampled only where it shows: its open pixels are packed into one list, so that
// every lane of the dear work is used, and spread out again when they are blended.
#include "core/raster/texture.h"

#include <math.h>
#include <string.h>

// Every slab of an upright style: its box alone bounds it.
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
        float at = gradient_at(&gradient, (int)(places[i] % BUCKET_WIDTH) - box.x,
                               (int)(places[i] / BUCKET_WIDTH) - box.y);
        int laps = (int)(at * per_period) - (at < 0);
        int fine = (int)(at - (float)laps * period);
        int first = (unsigned)(fine >> shift) < (unsigned)axis.period ? fine >> shift : 0;
        int second = first + 1 < axis.period ? first + 1 : 0;
        out->offsets[0][i] = first < axis.count ? first * stride : CLEAR_OFFSET;
        out->offsets[1][i] = second < axis.count ? second * stride : CLEAR_OFFSET;
        out->weights[i] = (uint8_t)(fine & (unit - 1));
    }
}

static void sample_pattern(Painter *painter, const DrawStyle *style, IntRect box, uint32_t *items,
                           int count) {
    const ScaleKernels *scale = painter->kernels->scale;
    TexelView texture = texture_of(painter, style);
    int length = (style->source.height - 1) * texture.stride + style->source.width;
    int padded = whole_blocks(count) * BLOCK;
    Wrapped u, v;
    wrap(&u, items, padded, axis_u(style), box, 1);
    wrap(&v, items, padded, axis_v(style), box, texture.stride);
    Pixel *corners[] = {items, painter->stretched[0], painter->stretched[1], painter->stretched[2]};
    for (int corner = 0; corner < (style->nearest ? 1 : 4); corner++) {
        for (int i = 0; i < padded; i++) {
            int32_t offset = u.offsets[corner % 2][i] + v.offsets[corner / 2][i];
            painter->offsets[0][i] = offset < 0 ? -1 : offset;
        }
        scale->pick(corners[corner], count, texture.texels + texture.origin, length,
                    painter->offsets[0]);
    }
    if (!style->nearest) {
        scale->mix(corners[0], count, corners[0], corners[1], u.weights);
        scale->mix(corners[2], count, corners[2], corners[3], u.weights);
        scale->mix(items, count, corners[0], corners[2], v.weights);
    }
}

static void sample_quad(const Painter *painter, const DrawStyle *style, IntRect box,
                        uint32_t *items, int count) {
    TexelView texture = texture_of(painter, style);
    Sampler sampler = {texture.texels, texture.origin,         texture.stride,        box.x,
                       box.y,          axis_u(style).gradient, axis_v(style).gradient};
    bool has_pairs = style->source.width > 1 && style->source.height > 1;
    const TurnKernels *turn = has_pairs ? painter->kernels->turn : &TURN_SCALAR;
    (style->nearest ? turn->nearest : turn->bilinear)(items, count, &sampler);
}

void sample_places(Painter *painter, const DrawStyle *style, IntRect box, uint32_t *items,
                   int count) {
    if (style->finish & FINISH_AVERAGED) {
        sample_shrunk(painter, style, box, items, count);
    } else if (style->period_x) {
        for (int i = 0; i < count; i += BATCH) {
            sample_pattern(painter, style, box, items + i, maths_min_int(count - i, BATCH));
        }
    } else {
        sample_quad(painter, style, box, items, count);
    }
}

// Moves the edge at `*column` + `slope` y out by half a pixel, and returns how far inside that the
// pixels of a box at `corner` are. `side` is 1 if the inside is to the right, and else -1.
static Gradient widen_edge(double *column, double slope, double side, Point corner) {
    double pixel = side * sqrt(1 + slope * slope), unit = WEIGHT_ONE / pixel;
    *column -= pixel / 2;
    double base = (corner.x + 1 - *column - slope * corner.y) * unit + 0.5;
    return (Gradient){(float)unit, (float)(-slope * unit), (float)maths_clamp(base, -1e30, 1e30),
                      WEIGHT_ONE};
}

// `slabs` receives the style's, grown to hold the fringe.
static Fringe fringe_of(const DrawStyle *style, IntRect box, IntRect bucket, Slab *slabs) {
    const Gradient sharp = {.base = WEIGHT_ONE, .most = WEIGHT_ONE};
    Point corner = {bucket.x + box.x, bucket.y + box.y};
    Fringe fringe = {.left = box.x, .top = box.y};
    for (int i = 0; i < 2; i++) {
        Slab *slab = &slabs[i];
        unsigned smooth = style->finish >> (2 * i);
        *slab = style->slabs[i];
        fringe.depths[i][0] = smooth & 1 ? widen_edge(&slab->low, slab->slope, 1, corner) : sharp;
        fringe.depths[i][1] = smooth & 2 ? widen_edge(&slab->high, slab->slope, -1, corner) : sharp;
    }
    return fringe;
}

static void sample_smoothly(Painter *painter, const DrawStyle *style, IntRect box,
                            const Fringe *fringe, uint32_t *items, int count) {
    for (int i = 0; i < count; i += BUCKET_WIDTH) {
        int batch = maths_min_int(count - i, BUCKET_WIDTH);
        memcpy(painter->row, items + i, (size_t)whole_blocks(batch) * BLOCK * sizeof *items);
        sample_places(painter, style, box, items + i, batch);
        painter->kernels->turn->smooth(items + i, batch, painter->row, fringe);
    }
}

void scatter_sample(Painter *painter, const DrawStyle *style, IntRect box, IntRect part,
                    IntRect bucket, const Cover *cover, Scatter *out) {
    const TurnKernels *turn = painter->kernels->turn;
    int right = part.x + part.width;
    const Slab *slabs = style->kind == STYLE_TURNED ? style->slabs : UNBOUNDED;
    bool is_smooth = style->finish & FINISH_SMOOTH;
    Slab widened[2];
    Fringe fringe;
    if (is_smooth) {
        fringe = fringe_of(style, box, bucket, widened);
        slabs = widened;
    }
    turn->spans(&painter->spans, slabs, bucket.x, bucket.y, part.x, right);
    out->run_count = turn->find_runs(out->runs, &painter->spans, cover,
                                     row_range(part.y, part.height), part.x, right);
    out->pixel_count = turn->list_places(out->pixels, out->runs, out->run_count);
    if (!out->pixel_count) {
        return;
    }
    for (int i = 0; i < BLOCK; i++) {
        out->pixels[out->pixel_count + i] = out->pixels[0];
    }
    if (is_smooth) {
        sample_smoothly(painter, style, box, &fringe, out->pixels, out->pixel_count);
    } else {
        sample_places(painter, style, box, out->pixels, out->pixel_count);
    }
    painter_tint(painter, style, out->pixels, out->pixel_count);
}
