// Makes styles of quads and patterns.
#include "core/draw/list/sampling.h"

#include "core/base/hash.h"
#include "core/draw/ink.h"

#include <assert.h>
#include <math.h>

// Nearest sampling looks this far up and left of a pixel's centre. A centre that is exactly
// between two texels then takes the same one all across a picture, whatever the rounding.
static const double TIE_BREAK = 0x1p-20;
static const double MAX_PERIOD = 1 << 22;

// An AxisMap as it falls on one axis of the canvas.
typedef struct AxisSpan {
    int first, count;   // Pixels.
    double start, step; // In texels, for the centre of the first pixel and for each further one.
} AxisSpan;

static AxisMap map_once(double from, double length, int texels, bool flip) {
    double to = from + length;
    return (AxisMap){from, to, flip ? to : from, flip ? -texels : texels, length, 0};
}

static AxisMap map_repeated(AxisMap once, double period, double phase, double from, double length) {
    double texels = fabs(once.texels);
    double whole =
        maths_clamp(floor(period * texels / fabs(once.length) + 0.5), texels, MAX_PERIOD);
    return (AxisMap){.from = from,
                     .to = from + length,
                     .zero = from + fmod(phase - from, period) + once.zero,
                     .texels = copysign(whole, once.texels * once.length),
                     .length = period,
                     .period = (int)whole};
}

// False if it covers no pixel of the `size` that there are.
static bool place_span(const AxisMap *map, double scale, double shift, int size, AxisSpan *span) {
    double from = canvas_snap(map->from * scale + shift), to = canvas_snap(map->to * scale + shift);
    int first = canvas_floor(maths_min(from, to) + 0.5, size);
    int end = canvas_floor(maths_max(from, to) + 0.5, size);
    double step = map->texels / (map->length * scale);
    double start = (first + 0.5 - canvas_snap(map->zero * scale + shift)) * step;
    *span = (AxisSpan){first, end - first, start, step};
    return first < end && first < size && end > 0 && isfinite(start + (to - from));
}

// Bilinear sampling of such a span gives the texels themselves.
static bool hits_texel_centres(const AxisSpan *span) {
    return fabs(span->step) == 1 && fabs(span->start) < MAX_PERIOD &&
           fabs(span->start - (int)span->start) == 0.5;
}

// `u` and `v` lie along the texture's own x and y.
static DrawStyle start_style(const Sampling *sampling, StyleKind kind, IntRect box, int period_u,
                             int period_v) {
    return (DrawStyle){
        .content = sampling->content,
        .source = sampling->source,
        .width = box.width,
        .height = box.height,
        .period_x = period_u,
        .period_y = period_v,
        .tint = sampling->tint,
        .kind = (uint8_t)kind,
        .blend = (uint8_t)sampling->paint->blend,
        .nearest = sampling->nearest,
        .finish = sampling->finish,
        .image = sampling->image,
        .generated = sampling->generated,
    };
}

// `across` and `down` run that way on the canvas. `crossed` says that `across` is the texture's y.
static void add_upright(DrawList *list, const Sampling *sampling, const Affine *m, AxisMap across,
                        AxisMap down, bool crossed) {
    AxisSpan x, y;
    if (!place_span(&across, m->a + m->c, m->e, list->layout.canvas.width, &x) ||
        !place_span(&down, m->b + m->d, m->f, list->layout.canvas.height, &y)) {
        return;
    }
    bool nearest = sampling->nearest || (hits_texel_centres(&x) && hits_texel_centres(&y));
    if (nearest) {
        x.start -= TIE_BREAK * x.step;
        y.start -= TIE_BREAK * y.step;
    }
    IntRect box = {x.first, y.first, x.count, y.count};
    DrawStyle style =
        start_style(sampling, STYLE_UPRIGHT, box, crossed ? down.period : across.period,
                    crossed ? across.period : down.period);
    style.to_texel = crossed ? (Affine){.b = x.step, .c = y.step, .e = y.start, .f = x.start}
                             : (Affine){.a = x.step, .d = y.step, .e = x.start, .f = y.start};
    style.nearest = nearest;
    ops_add_style(list, &style, box);
}

// The pixels at whose centres `per_x * x + per_y * y + base` lies between the edges of `map`. Two
// boxes that share an edge work out the very same numbers for it, which is why they leave no seam.
static bool find_slab(const AxisMap *map, double per_x, double per_y, double base, Slab *slab) {
    double least = fabs(per_y) * 0x1p-70; // A level edge is taken as one that hardly slopes.
    per_x = fabs(per_x) < least ? least : per_x;
    double from = (map->from - base - per_y / 2) / per_x + 0.5;
    double to = (map->to - base - per_y / 2) / per_x + 0.5;
    *slab = (Slab){maths_min(from, to), maths_max(from, to), -per_y / per_x};
    return isfinite(from + to + slab->slope);
}

// A style's `to_texel`. `back` is from the canvas to the space of `u` and `v`.
static Affine box_to_texel(Affine back, IntRect box, const AxisMap *u, const AxisMap *v) {
    affine_shift(&back, box.x + 0.5, box.y + 0.5);
    back.e -= u->zero;
    back.f -= v->zero;
    Affine density = {.a = u->texels / u->length, .d = v->texels / v->length};
    return affine_multiply(&density, &back);
}

// `m` is from the space of `u` and `v`, which lie along the texture's x and y, to the canvas.
static void add_turned(DrawList *list, const Sampling *sampling, Affine m, AxisMap u, AxisMap v) {
    Rect bounds = affine_bounds(&m, (Rect){u.from, v.from, u.to - u.from, v.to - v.from});
    double fringe = sampling->finish & FINISH_SMOOTH ? 0.5 : 0;
    Point low = {bounds.x - fringe, bounds.y - fringe};
    Point high = {bounds.x + bounds.width + fringe, bounds.y + bounds.height + fringe};
    IntRect box;
    Affine back;
    if (!canvas_enclose(&list->layout, low, high, &box) || !affine_invert(&m, &back)) {
        return;
    }
    DrawStyle style = start_style(sampling, STYLE_TURNED, box, u.period, v.period);
    if (!find_slab(&u, back.a, back.c, back.e, &style.slabs[0]) ||
        !find_slab(&v, back.b, back.d, back.f, &style.slabs[1])) {
        return;
    }
    style.to_texel = box_to_texel(back, box, &u, &v);
    if (affine_is_finite(&style.to_texel)) {
        list->smooth_count += (style.finish & FINISH_SMOOTH) != 0;
        ops_add_style(list, &style, box);
    }
}

// As add_turned, but the edges are those of `clip`, which is in the paint's own space.
static void add_clipped(DrawList *list, const Sampling *sampling, Affine m, AxisMap u, AxisMap v,
                        const Outline *clip) {
    DrawStyle style = start_style(sampling, STYLE_CLIPPED, (IntRect){0}, 0, 0);
    IntRect box;
    Affine back;
    if (!affine_invert(&m, &back) || !ops_add_edges(list, sampling->paint, clip, &style, &box)) {
        return;
    }
    style.kind = STYLE_CLIPPED;
    style.content = hash_mix(style.content, sampling->content);
    style.finish &= (uint8_t)~FINISH_SMOOTH;
    style.to_texel = box_to_texel(back, box, &u, &v);
    if (!affine_is_finite(&style.to_texel) || !ops_add_style(list, &style, box)) {
        list->edges.count = style.first_edge;
    }
}

// `u` and `v` lie along the x and y of the paint's own space. `clip` may be NULL.
static void add_texture(DrawList *list, const Paint *paint, const Quad *quad, AxisMap u, AxisMap v,
                        const Outline *clip) {
    Sampling sampling = {paint,
                         quad->image,
                         quad->generated,
                         quad->source,
                         .tint = paint_color(paint, COLOR_WHITE),
                         .nearest = paint->nearest};
    if (!sampling.tint || list->failed || int_rect_is_empty(quad->source)) {
        return;
    }
    assert(quad->image ? !quad->generated : quad->generated - 1 < list->generated.count);
    sampling.content =
        quad->image ? quad->image->key : list->generated.items[quad->generated - 1].key;
    Affine m = affine_multiply(&list->layout.to_canvas, &paint->transform);
    if (quad->orient & ORIENT_TRANSPOSE) { // From here on, they lie along the texture's.
        AxisMap across = u;
        u = v;
        v = across;
        m = (Affine){m.c, m.d, m.a, m.b, m.e, m.f};
    }
    if (!sampling_choose(list, &sampling, &m, &u, &v)) {
        return;
    }
    if (clip) {
        add_clipped(list, &sampling, m, u, v, clip);
    } else if (sampling.finish || !is_upright(&m)) {
        add_turned(list, &sampling, m, u, v);
    } else if (m.b == 0 && m.c == 0) {
        add_upright(list, &sampling, &m, u, v, false);
    } else {
        add_upright(list, &sampling, &m, v, u, true);
    }
}

static AxisMap map_across(const Quad *quad) {
    int texels = quad->orient & ORIENT_TRANSPOSE ? quad->source.height : quad->source.width;
    return map_once(quad->box.x, quad->box.width, texels, quad->orient & ORIENT_FLIP_X);
}

static AxisMap map_down(const Quad *quad) {
    int texels = quad->orient & ORIENT_TRANSPOSE ? quad->source.width : quad->source.height;
    return map_once(quad->box.y, quad->box.height, texels, quad->orient & ORIENT_FLIP_Y);
}

// The same numbers as place_span finds, for a transform that neither turns nor shears.
static Corners corners_of(const Layout *layout, const Affine *m, Rect box) {
    const Affine *to = &layout->to_canvas;
    Point scale = {to->a * m->a, to->d * m->d},
          shift = {to->a * m->e + to->e, to->d * m->f + to->f};
    return (Corners){
        {canvas_snap(box.x * scale.x + shift.x), canvas_snap(box.y * scale.y + shift.y)},
        {canvas_snap((box.x + box.width) * scale.x + shift.x),
         canvas_snap((box.y + box.height) * scale.y + shift.y)}};
}

// Whether the quad and the cached one differ only in where they are.
static bool is_like(const CachedQuad *known, const Paint *paint, const Quad *quad) {
    const Paint *a = &known->paint;
    const Quad *b = &known->quad;
    return b->image == quad->image && b->generated == quad->generated &&
           b->source.x == quad->source.x && b->source.y == quad->source.y &&
           b->source.width == quad->source.width && b->source.height == quad->source.height &&
           b->orient == quad->orient && b->box.width == quad->box.width &&
           b->box.height == quad->box.height && a->transform.a == paint->transform.a &&
           a->transform.d == paint->transform.d && a->tint == paint->tint &&
           a->alpha == paint->alpha && a->blend == paint->blend && a->nearest == paint->nearest &&
           a->interlocks == paint->interlocks;
}

// Repeats the cached quad's op, if `corners` are whole pixels away from its own.
static bool repeat_cached(DrawList *list, const CachedQuad *known, Corners corners) {
    Point shift = {corners.from.x - known->corners.from.x, corners.from.y - known->corners.from.y};
    if (!(fabs(shift.x) + fabs(shift.y) < 1 << 30)) {
        return false;
    }
    int x = (int)shift.x, y = (int)shift.y;
    if (x != shift.x || y != shift.y || corners.to.x - known->corners.to.x != shift.x ||
        corners.to.y - known->corners.to.y != shift.y) {
        return false;
    }
    DrawOp op = {int_rect_move(known->op.box, x, y), known->op.style};
    if (!int_rect_is_empty(int_rect_intersect(op.box, list->layout.canvas))) {
        list->failed |= !ARRAY_PUSH(&list->ops, op);
    }
    return true;
}

// Most sprites and tiles are an earlier one at another place, and seeing that takes a third of the
// time of making a style.
void draw_quad(DrawList *list, const Paint *paint, const Quad *quad) {
    bool is_straight = paint->transform.b == 0 && paint->transform.c == 0;
    uint64_t frame = (uint64_t)quad->source.x << 32 ^ (uint64_t)quad->source.y << 4 ^ quad->orient;
    uint16_t *index = &list->recent_quads[recent_slot((uintptr_t)quad->image + frame + paint->tint +
                                                      (paint->transform.a < 0))];
    CachedQuad *known = *index ? &list->cached_quads.items[*index - 1] : NULL;
    Corners corners = corners_of(&list->layout, &paint->transform, quad->box);
    if (is_straight && known && is_like(known, paint, quad) &&
        repeat_cached(list, known, corners)) {
        return;
    }
    uint32_t count = list->ops.count;
    add_texture(list, paint, quad, map_across(quad), map_down(quad), NULL);
    if (!is_straight || list->failed || list->ops.count == count ||
        list->styles.items[list->ops.items[count].style].kind != STYLE_UPRIGHT ||
        !box_is_small(list->ops.items[count].box)) {
        return;
    }
    if (!known && (known = ARRAY_EXTEND(&list->cached_quads, 1))) {
        *index = (uint16_t)list->cached_quads.count;
    }
    if (known) {
        *known = (CachedQuad){*paint, *quad, corners, list->ops.items[count]};
    }
}

void draw_pattern(DrawList *list, const Paint *paint, const Quad *quad, Size period, Point phase,
                  Rect area) {
    if (period.width > 0 && period.height > 0 && quad->box.width != 0 && quad->box.height != 0) {
        add_texture(list, paint, quad,
                    map_repeated(map_across(quad), period.width, phase.x, area.x, area.width),
                    map_repeated(map_down(quad), period.height, phase.y, area.y, area.height),
                    NULL);
    }
}

void draw_quad_clipped(DrawList *list, const Paint *paint, const Quad *quad, const Outline *clip) {
    add_texture(list, paint, quad, map_across(quad), map_down(quad), clip);
}

static AxisMap map_within(AxisMap map, double from, double length) {
    map.from = maths_max(map.from, from);
    map.to = maths_min(map.to, from + length);
    return map;
}

void draw_quad_part(DrawList *list, const Paint *paint, const Quad *quad, Rect window) {
    AxisMap u = map_within(map_across(quad), window.x, window.width);
    AxisMap v = map_within(map_down(quad), window.y, window.height);
    if (u.from < u.to && v.from < v.to) {
        add_texture(list, paint, quad, u, v, NULL);
    }
}
