// Makes looks of patches and patterns.
#include "core/draw/request.h"

#include <assert.h>
#include <math.h>

// Nearest sampling looks this far up and left of a pixel's centre. A centre that is exactly between
// two texels then takes the same one all across a picture, whatever the rounding.
static const double TIE_BREAK = 0x1p-20;
static const double MAX_PERIOD = 1 << 22;

// A Lay along one axis of the canvas.
typedef struct Run {
    int first, count;   // Pixels.
    double start, step; // In texels, for the centre of the first pixel and for each further one.
} Run;

static Lay lay_once(double from, double length, int texels, bool flip) {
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
static bool place_run(const Lay *lay, double scale, double shift, int size, Run *run) {
    double from = canvas_snap(lay->from * scale + shift), to = canvas_snap(lay->to * scale + shift);
    int first = canvas_floor(maths_min(from, to) + 0.5, size);
    int end = canvas_floor(maths_max(from, to) + 0.5, size);
    double step = lay->texels / (lay->length * scale);
    double start = (first + 0.5 - canvas_snap(lay->zero * scale + shift)) * step;
    *run = (Run){first, end - first, start, step};
    return first < end && first < size && end > 0 && isfinite(start + (to - from));
}

// Bilinear sampling of such a run gives the texels themselves.
static bool hits_texel_centres(const Run *run) {
    return fabs(run->step) == 1 && fabs(run->start) < MAX_PERIOD &&
           fabs(run->start - (int)run->start) == 0.5;
}

// `u` and `v` lie along the texture's own x and y.
static Look start_look(const Request *request, LookKind kind, IntRect box, int period_u,
                       int period_v) {
    return (Look){
        .content = request->content,
        .source = request->source,
        .width = box.width,
        .height = box.height,
        .period_x = period_u,
        .period_y = period_v,
        .tint = request->tint,
        .kind = (uint8_t)kind,
        .blend = (uint8_t)request->paint->blend,
        .nearest = request->nearest,
        .finish = request->finish,
        .image = request->image,
        .generated = request->generated,
    };
}

// `across` and `down` run so on the canvas. `crossed` says that `across` is the texture's y.
static void add_upright(DrawList *list, const Request *request, const Affine *m, Lay across,
                        Lay down, bool crossed) {
    Run x, y;
    if (!place_run(&across, m->a + m->c, m->e, list->layout.canvas.width, &x) ||
        !place_run(&down, m->b + m->d, m->f, list->layout.canvas.height, &y)) {
        return;
    }
    bool nearest = request->nearest || (hits_texel_centres(&x) && hits_texel_centres(&y));
    if (nearest) {
        x.start -= TIE_BREAK * x.step;
        y.start -= TIE_BREAK * y.step;
    }
    IntRect box = {x.first, y.first, x.count, y.count};
    Look look = start_look(request, LOOK_UPRIGHT, box, crossed ? down.period : across.period,
                           crossed ? across.period : down.period);
    look.to_texel = crossed ? (Affine){.b = x.step, .c = y.step, .e = y.start, .f = x.start}
                            : (Affine){.a = x.step, .d = y.step, .e = x.start, .f = y.start};
    look.nearest = nearest;
    commands_add_look(list, &look, box);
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

// `m` is from the space of `u` and `v`, which lie along the texture's x and y, to the canvas.
static void add_turned(DrawList *list, const Request *request, Affine m, Lay u, Lay v) {
    Rect bounds = affine_bounds(&m, (Rect){u.from, v.from, u.to - u.from, v.to - v.from});
    double fringe = request->finish & FINISH_SMOOTH ? 0.5 : 0;
    Point low = {bounds.x - fringe, bounds.y - fringe};
    Point high = {bounds.x + bounds.width + fringe, bounds.y + bounds.height + fringe};
    IntRect box;
    Affine back;
    if (!canvas_enclose(&list->layout, low, high, &box) || !affine_invert(&m, &back)) {
        return;
    }
    Look look = start_look(request, LOOK_TURNED, box, u.period, v.period);
    if (!find_slab(&u, back.a, back.c, back.e, &look.slabs[0]) ||
        !find_slab(&v, back.b, back.d, back.f, &look.slabs[1])) {
        return;
    }
    affine_shift(&back, box.x + 0.5, box.y + 0.5);
    back.e -= u.zero;
    back.f -= v.zero;
    Affine density = {.a = u.texels / u.length, .d = v.texels / v.length};
    look.to_texel = affine_multiply(&density, &back);
    if (affine_is_finite(&look.to_texel)) {
        list->smooth_count += (look.finish & FINISH_SMOOTH) != 0;
        commands_add_look(list, &look, box);
    }
}

// `u` and `v` lie along the x and y of the paint's own space.
static void add_texture(DrawList *list, const Paint *paint, const Patch *patch, Lay u, Lay v) {
    Request request = {paint,
                       patch->image,
                       patch->generated,
                       patch->source,
                       .tint = paint_color(paint, COLOR_WHITE),
                       .nearest = paint->nearest};
    if (!request.tint || list->failed || int_rect_is_empty(patch->source)) {
        return;
    }
    assert(patch->image ? !patch->generated : patch->generated - 1 < list->generated.count);
    request.content =
        patch->image ? patch->image->key : list->generated.items[patch->generated - 1].key;
    Affine m = affine_multiply(&list->layout.to_canvas, &paint->transform);
    if (patch->orient & ORIENT_TRANSPOSE) { // From here on, they lie along the texture's.
        Lay across = u;
        u = v;
        v = across;
        m = (Affine){m.c, m.d, m.a, m.b, m.e, m.f};
    }
    if (!request_filter(list, &request, &m, &u, &v)) {
        return;
    }
    if (request.finish || !is_upright(&m)) {
        add_turned(list, &request, m, u, v);
    } else if (m.b == 0 && m.c == 0) {
        add_upright(list, &request, &m, u, v, false);
    } else {
        add_upright(list, &request, &m, v, u, true);
    }
}

static Lay lay_across(const Patch *patch) {
    int texels = patch->orient & ORIENT_TRANSPOSE ? patch->source.height : patch->source.width;
    return lay_once(patch->box.x, patch->box.width, texels, patch->orient & ORIENT_FLIP_X);
}

static Lay lay_down(const Patch *patch) {
    int texels = patch->orient & ORIENT_TRANSPOSE ? patch->source.width : patch->source.height;
    return lay_once(patch->box.y, patch->box.height, texels, patch->orient & ORIENT_FLIP_Y);
}

// The same numbers as place_run finds, for a transform that neither turns nor shears.
static Corners corners_of(const Layout *layout, const Affine *m, Rect box) {
    const Affine *to = &layout->to_canvas;
    Point scale = {to->a * m->a, to->d * m->d},
          shift = {to->a * m->e + to->e, to->d * m->f + to->f};
    return (Corners){
        {canvas_snap(box.x * scale.x + shift.x), canvas_snap(box.y * scale.y + shift.y)},
        {canvas_snap((box.x + box.width) * scale.x + shift.x),
         canvas_snap((box.y + box.height) * scale.y + shift.y)}};
}

// Whether they differ only in where they are.
static bool is_like(const Precedent *known, const Paint *paint, const Patch *patch) {
    const Paint *a = &known->paint;
    const Patch *b = &known->patch;
    return b->image == patch->image && b->generated == patch->generated &&
           b->source.x == patch->source.x && b->source.y == patch->source.y &&
           b->source.width == patch->source.width && b->source.height == patch->source.height &&
           b->orient == patch->orient && b->box.width == patch->box.width &&
           b->box.height == patch->box.height && a->transform.a == paint->transform.a &&
           a->transform.d == paint->transform.d && a->tint == paint->tint &&
           a->alpha == paint->alpha && a->blend == paint->blend && a->nearest == paint->nearest &&
           a->interlocks == paint->interlocks;
}

// Repeats the precedent's command, if `corners` are whole pixels away from its own.
static bool follow(DrawList *list, const Precedent *known, Corners corners) {
    Point shift = {corners.from.x - known->corners.from.x, corners.from.y - known->corners.from.y};
    if (!(fabs(shift.x) + fabs(shift.y) < 1 << 30)) {
        return false;
    }
    int x = (int)shift.x, y = (int)shift.y;
    if (x != shift.x || y != shift.y || corners.to.x - known->corners.to.x != shift.x ||
        corners.to.y - known->corners.to.y != shift.y) {
        return false;
    }
    Command command = {int_rect_move(known->command.box, x, y), known->command.look};
    if (!int_rect_is_empty(int_rect_intersect(command.box, list->layout.canvas))) {
        list->failed |= !ARRAY_PUSH(&list->commands, command);
    }
    return true;
}

// Most sprites and tiles are an earlier one at another place, and seeing that takes a third of the
// time of making a look.
void draw_patch(DrawList *list, const Paint *paint, const Patch *patch) {
    bool is_straight = paint->transform.b == 0 && paint->transform.c == 0;
    uint64_t frame =
        (uint64_t)patch->source.x << 32 ^ (uint64_t)patch->source.y << 4 ^ patch->orient;
    uint16_t *index = &list->recent_precedents[recent_slot((uintptr_t)patch->image + frame +
                                                           paint->tint + (paint->transform.a < 0))];
    Precedent *known = *index ? &list->precedents.items[*index - 1] : NULL;
    Corners corners = corners_of(&list->layout, &paint->transform, patch->box);
    if (is_straight && known && is_like(known, paint, patch) && follow(list, known, corners)) {
        return;
    }
    uint32_t count = list->commands.count;
    add_texture(list, paint, patch, lay_across(patch), lay_down(patch));
    if (!is_straight || list->failed || list->commands.count == count ||
        list->looks.items[list->commands.items[count].look].kind != LOOK_UPRIGHT ||
        !box_is_small(list->commands.items[count].box)) {
        return;
    }
    if (!known && (known = ARRAY_EXTEND(&list->precedents, 1))) {
        *index = (uint16_t)list->precedents.count;
    }
    if (known) {
        *known = (Precedent){*paint, *patch, corners, list->commands.items[count]};
    }
}

void draw_pattern(DrawList *list, const Paint *paint, const Patch *patch, Size period, Point phase,
                  Rect area) {
    if (period.width > 0 && period.height > 0 && patch->box.width != 0 && patch->box.height != 0) {
        add_texture(list, paint, patch,
                    lay_repeated(lay_across(patch), period.width, phase.x, area.x, area.width),
                    lay_repeated(lay_down(patch), period.height, phase.y, area.y, area.height));
    }
}
