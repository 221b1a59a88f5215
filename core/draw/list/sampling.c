#include "core/draw/list/sampling.h"

#include "core/base/hash.h"
#include "core/draw/filter/deferred.h"
#include "core/draw/filter/footprint.h"
#include "core/draw/filter/mipmap.h"

// The squares of how many texels a pixel is long, along `u` and along `v`.
static Point squared_steps(const Affine *m, const AxisMap *u, const AxisMap *v) {
    double area = m->a * m->d - m->b * m->c;
    double per_u = u->texels / (u->length * area), per_v = v->texels / (v->length * area);
    return (Point){per_u * per_u * (m->c * m->c + m->d * m->d),
                   per_v * per_v * (m->a * m->a + m->b * m->b)};
}

static bool is_on_canvas(const DrawList *list, const Affine *m, const AxisMap *u,
                         const AxisMap *v) {
    Rect bounds = affine_bounds(m, (Rect){u->from, v->from, u->to - u->from, v->to - v->from});
    IntRect box;
    return canvas_enclose(&list->layout, (Point){bounds.x - 1, bounds.y - 1},
                          (Point){bounds.x + bounds.width + 1, bounds.y + bounds.height + 1}, &box);
}

// Changes `map` to that of the level which it returns.
static Reduction reduce_map(AxisMap *map, int count, double step, bool is_aligned) {
    Reduction reduction = reduction_for(count, map->period, step, is_aligned);
    map->texels = copysign(reduction.size, map->texels);
    map->zero -= reduction_lead(reduction) * map->length / map->texels;
    map->period = map->period ? reduction.size : 0;
    return reduction;
}

// A level of the mipmap, which the list then holds. NULL when memory runs out.
static const Image *find_level(DrawList *list, const Image *image, const LevelDesc *desc) {
    uint64_t key = mipmap_key(image, desc);
    uint32_t *recent = &list->recent_levels[recent_slot(key)];
    if (*recent < list->kept.count && list->kept.items[*recent]->key == key) {
        return list->kept.items[*recent];
    }
    *recent = list->kept.count;
    Image *level = mipmap_level(image, desc);
    if (!level || !ARRAY_PUSH(&list->kept, level)) {
        image_release(level);
        list->failed = true;
        return NULL;
    }
    return level;
}

// Puts a level of the sampling's image in its place. False if there is nothing to draw.
static bool use_level(DrawList *list, Sampling *sampling, const Affine *m, Point step, AxisMap *u,
                      AxisMap *v) {
    if (!is_on_canvas(list, m, u, v)) {
        return false;
    }
    Point zero = affine_apply(m, (Point){u->zero, v->zero});
    zero = (Point){canvas_snap(zero.x), canvas_snap(zero.y)};
    bool is_aligned = is_upright(m) && zero.x == floor(zero.x) && zero.y == floor(zero.y);
    IntRect source = sampling->source;
    LevelDesc desc = {source.x, source.y, reduce_map(u, source.width, step.x, is_aligned),
                      reduce_map(v, source.height, step.y, is_aligned)};
    const Image *level = find_level(list, sampling->image, &desc);
    if (level) {
        sampling->image = level;
        sampling->source = (IntRect){0, 0, level->width, level->height};
        sampling->content = level->key;
    }
    return level;
}

// Art that fades out within its frame has no edge to smooth.
static bool has_clear_rim(DrawList *list, const Sampling *sampling, const AxisMap *u) {
    if (!sampling->image || u->period) {
        return false;
    }
    uint64_t key = hash_mix(sampling->content, hash_bytes(&sampling->source, sizeof(IntRect)));
    Rim *rim = &list->recent_rims[recent_slot(key)];
    if (rim->key != key) {
        *rim = (Rim){key, image_has_clear_rim(sampling->image, sampling->source)};
    }
    return rim->is_clear;
}

bool sampling_choose(DrawList *list, Sampling *sampling, const Affine *m, AxisMap *u, AxisMap *v) {
    Point squares = squared_steps(m, u, v);
    double longest = maths_max(squares.x, squares.y);
    if (list->layout.is_coarse && longest > 1) {
        sampling->nearest = sampling->paint->interlocks;
    }
    if (!sampling->nearest && longest > 4 && step_needs_filter(sqrt(longest))) {
        if (sampling->generated) {
            sampling->finish = FINISH_AVERAGED;
        } else if (!use_level(list, sampling, m, (Point){sqrt(squares.x), sqrt(squares.y)}, u, v)) {
            return false;
        }
    }
    if (sampling->image && sampling->image->deferred && !deferred_fill(sampling->image)) {
        list->failed = true;
        return false;
    }
    if (!is_upright(m) && !sampling->nearest && !sampling->paint->interlocks &&
        !has_clear_rim(list, sampling, u)) {
        sampling->finish |= FINISH_SMOOTH;
    }
    return true;
}
