// Makes looks of patches and patterns.
#include "core/draw/commands.h"

#include <assert.h>
#include <math.h>

// Nearest sampling looks this far up and left of a pixel's centre. A centre that is exactly between
// two texels then takes the same one all across a picture, whatever the rounding.
static const double TIE_BREAK = 0x1p-20;
static const double MAX_PERIOD = 1 << 24;

// How a texture lies along one axis of a paint's own space.
typedef struct Lay {
    double from, to; // The edges of what is drawn.
    double zero;     // Where the texels begin.
    double texels;   // This many, negative if flipped, take up `length`.
    double length;
    int period;
} Lay;

// The same along one axis of the canvas.
typedef struct Run {
    int first, count;   // Pixels.
    double start, step; // In texels, for the centre of the first pixel and for each further one.
} Run;

static inline Lay lay_once(double from, double length, int texels, bool flip) {
    double to = from + length;
    return (Lay){from, to, flip ? to : from, flip ? -texels : texels, length, 0};
}

static Lay lay_repeated(Lay once, double period, double phase, double from, double length) {
    double texels = fabs(once.texels);
    double whole =
        maths_clamp(floor(period * texels / fabs(once.length) + 0.5), texels, MAX_PERIOD);
    return (Lay){.from = from,
                 .to = from + length,
                 .zero = from + fmod(phase - from, period) + once.zero,
                 .texels = copysign(whole, once.texels * once.length),
                 .length = period,
                 .period = (int)whole};
}

// False if it covers no pixel of the `size` that there are.
static inline bool place_run(const Lay *lay, double scale, double shift, int size, Run *run) {
    double from = canvas_snap(lay->from * scale + shift), to = canvas_snap(lay->to * scale + shift);
    int first = canvas_floor(maths_min(from, to) + 0.5, size);
    int end = canvas_floor(maths_max(from, to) + 0.5, size);
    double step = lay->texels / (lay->length * scale);
    double start = (first + 0.5 - canvas_snap(lay->zero * scale + shift)) * step;
    *run = (Run){first, end - first, start, step};
    return first < end && first < size && end > 0 && isfinite(start + (to - from));
}

// Bilinear sampling of such a run gives the texels themselves.
static inline bool hits_texel_centres(const Run *run) {
    return fabs(run->step) == 1 && fabs(run->start) < MAX_PERIOD &&
           fabs(run->start - (int)run->start) == 0.5;
}

// `lays` are those along the texture's x and y. Each runs along an axis of the canvas; `crossed`
// says that x runs down it.
static inline void add_upright(DrawList *list, Look *look, const Affine *m, const Lay *lays,
                               bool crossed) {
    Run x, y;
    if (!place_run(&lays[crossed], m->a + m->c, m->e, list->layout.canvas_width, &x) ||
        !place_run(&lays[!crossed], m->b + m->d, m->f, list->layout.canvas_height, &y)) {
        return;
    }
    look->nearest = look->nearest || (hits_texel_centres(&x) && hits_texel_centres(&y));
    if (look->nearest) {
        x.start -= TIE_BREAK * x.step;
        y.start -= TIE_BREAK * y.step;
    }
    look->to_texel = crossed ? (Affine){.b = x.step, .c = y.step, .e = y.start, .f = x.start}
                             : (Affine){.a = x.step, .d = y.step, .e = x.start, .f = y.start};
    look->kind = LOOK_UPRIGHT;
    look->width = x.count;
    look->height = y.count;
    commands_add(list, look, x.first, y.first);
}

// The pixels at whose centres `per_x * x + per_y * y + base` lies between the edges of `lay`. Two
// boxes that share an edge work out the very same numbers for it, which is why they leave no seam.
static bool find_slab(const Lay *lay, double per_x, double per_y, double base, Slab *slab) {
    double least = fabs(per_y) * 0x1p-70; // A level edge is taken as one that hardly slopes.
    per_x = fabs(per_x) < least ? least : per_x;
    double from = (lay->from - base - per_y / 2) / per_x + 0.5;
    double to = (lay->to - base - per_y / 2) / per_x + 0.5;
    *slab = (Slab){maths_min(from, to), maths_max(from, to), -per_y / per_x};
    return isfinite(from + to + slab->slope);
}

// `m` is from the space of `lays` to the canvas.
static void add_turned(DrawList *list, Look *look, const Affine *m, const Lay *lays) {
    const Lay *u = &lays[0], *v = &lays[1];
    Rect bounds = affine_bounds(m, (Rect){u->from, v->from, u->to - u->from, v->to - v->from});
    Point high = {bounds.x + bounds.width, bounds.y + bounds.height};
    IntRect box;
    Affine back;
    if (!canvas_enclose(&list->layout, (Point){bounds.x, bounds.y}, high, &box) ||
        !affine_invert(m, &back) || !find_slab(u, back.a, back.c, back.e, &look->slabs[0]) ||
        !find_slab(v, back.b, back.d, back.f, &look->slabs[1])) {
        return;
    }
    affine_shift(&back, box.x + 0.5, box.y + 0.5);
    back.e -= u->zero;
    back.f -= v->zero;
    Affine density = {.a = u->texels / u->length, .d = v->texels / v->length};
    look->to_texel = affine_multiply(&density, &back);
    look->kind = LOOK_TURNED;
    look->width = box.width;
    look->height = box.height;
    if (affine_is_finite(&look->to_texel)) {
        commands_add(list, look, box.x, box.y);
    }
}

// `across` and `down` are along the x and y of the paint's own space.
static inline void add_texture(DrawList *list, const Paint *paint, const Patch *patch, Lay across,
                               Lay down) {
    Pixel tint = paint_color(paint, COLOR_WHITE);
    if (!tint || list->failed || int_rect_is_empty(patch->source)) {
        return;
    }
    assert(patch->image ? !patch->generated : patch->generated - 1 < list->generated.count);
    // From here on the axes are the texture's.
    bool transposed = patch->orient & ORIENT_TRANSPOSE;
    const Lay lays[] = {transposed ? down : across, transposed ? across : down};
    Affine m = affine_multiply(&list->layout.to_canvas, &paint->transform);
    if (transposed) {
        m = (Affine){m.c, m.d, m.a, m.b, m.e, m.f};
    }
    Look look = {
        .content =
            patch->image ? patch->image->key : list->generated.items[patch->generated - 1].key,
        .source = patch->source,
        .period_x = lays[0].period,
        .period_y = lays[1].period,
        .tint = tint,
        .blend = (uint8_t)paint->blend,
        .nearest = paint->nearest,
        .image = patch->image,
        .generated = patch->generated,
    };
    bool straight = m.b == 0 && m.c == 0;
    if (straight || (m.a == 0 && m.d == 0)) {
        add_upright(list, &look, &m, lays, !straight);
    } else {
        add_turned(list, &look, &m, lays);
    }
}

static inline Lay lay_across(const Patch *patch) {
    int texels = patch->orient & ORIENT_TRANSPOSE ? patch->source.height : patch->source.width;
    return lay_once(patch->box.x, patch->box.width, texels, patch->orient & ORIENT_FLIP_X);
}

static inline Lay lay_down(const Patch *patch) {
    int texels = patch->orient & ORIENT_TRANSPOSE ? patch->source.width : patch->source.height;
    return lay_once(patch->box.y, patch->box.height, texels, patch->orient & ORIENT_FLIP_Y);
}

void draw_patch(DrawList *list, const Paint *paint, const Patch *patch) {
    add_texture(list, paint, patch, lay_across(patch), lay_down(patch));
}

void draw_pattern(DrawList *list, const Paint *paint, const Patch *patch, Size period, Point phase,
                  Rect area) {
    if (period.width > 0 && period.height > 0 && patch->box.width != 0 && patch->box.height != 0) {
        add_texture(list, paint, patch,
                    lay_repeated(lay_across(patch), period.width, phase.x, area.x, area.width),
                    lay_repeated(lay_down(patch), period.height, phase.y, area.y, area.height));
    }
}
