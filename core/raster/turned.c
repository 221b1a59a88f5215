// A turned look is sampled only where it shows: its open pixels are packed into one list, so that
// every lane of the dear work is used, and spread out again when they are blended.
#include "core/raster/kernels/pixels.h"
#include "core/raster/texture.h"

// `base` is for the pane's top left. Clamping keeps a float's sums finite.
static Gradient gradient_of(Axis axis, double per_x, double per_y, double base) {
    const double farthest = 1e30;
    double unit = axis.nearest ? 1 : WEIGHT_ONE, bias = axis.nearest ? 0 : (WEIGHT_ONE - 1) / 2.0;
    return (Gradient){
        .per_x = (float)maths_clamp(per_x * unit, -farthest, farthest),
        .per_y = (float)maths_clamp(per_y * unit, -farthest, farthest),
        .base = (float)maths_clamp(base * unit - bias, -farthest, farthest),
        .most = (float)((axis.count - 1) * unit),
    };
}

static void sample_patch(const Painter *painter, const Look *look, IntRect box, uint32_t *items,
                         int count) {
    Texture texture = texture_of(painter, look);
    const Affine *m = &look->to_texel;
    Point base = affine_apply(m, (Point){-box.x, -box.y});
    Sampler sampler = {texture.texels, texture.origin, texture.stride,
                       gradient_of(axis_u(look), m->a, m->c, base.x),
                       gradient_of(axis_v(look), m->b, m->d, base.y)};
    for (int i = 0; i < BLOCK; i++) {
        items[count + i] = items[0];
    }
    const TurnKernels *turn = look->source.width > 1 ? painter->kernels->turn : &TURN_SCALAR;
    (look->nearest ? turn->nearest : turn->bilinear)(items, count, &sampler);
}

static Pixel mix_line(const Texture *texture, Tap u, int v) {
    if (v < 0) {
        return COLOR_CLEAR;
    }
    int line = texture->origin + v * texture->stride;
    return pixel_mix(u.first < 0 ? COLOR_CLEAR : texture->texels[line + u.first],
                     u.second < 0 ? COLOR_CLEAR : texture->texels[line + u.second],
                     (unsigned)u.weight);
}

static void sample_pattern(const Painter *painter, const Look *look, IntRect box, uint32_t *items,
                           int count) {
    Texture texture = texture_of(painter, look);
    for (int i = 0; i < count; i++) {
        int x = (int)(items[i] % PANE_WIDTH) - box.x, y = (int)(items[i] / PANE_WIDTH) - box.y;
        Tap u = tap_u(look, x, y), v = tap_v(look, x, y);
        items[i] = pixel_mix(mix_line(&texture, u, v.first), mix_line(&texture, u, v.second),
                             (unsigned)v.weight);
    }
}

void scatter_sample(Painter *painter, const Look *look, IntRect box, IntRect part, IntRect pane,
                    const Cover *cover, Scatter *out) {
    const TurnKernels *turn = painter->kernels->turn;
    int right = part.x + part.width;
    turn->spans(&painter->spans, look->slabs, pane.x, pane.y, part.x, right);
    out->run_count = turn->find_runs(out->runs, &painter->spans, cover,
                                     row_range(part.y, part.height), part.x, right);
    out->pixel_count = turn->list_places(out->pixels, out->runs, out->run_count);
    if (out->pixel_count) {
        (look->period_x ? sample_pattern : sample_patch)(painter, look, box, out->pixels,
                                                         out->pixel_count);
        painter_tint(painter, look, out->pixels, out->pixel_count);
    }
}
