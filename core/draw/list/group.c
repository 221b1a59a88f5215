// Makes one op of the ops of a group: a STYLE_GROUP, or a style that shows a layer.
#include "core/draw/group.h"

#include "core/base/hash.h"
#include "core/draw/list/ops.h"

#include <assert.h>
#include <string.h>

enum {
    OBJECTS_IN_PLACE_MOST = 16, // Ops. Each band goes through all the members of a STYLE_GROUP.
    LAYERS_MOST = (1 << LAYER_ID_BITS) - 1,
};

// How the pixels of a group lie on the canvas around it, along one axis.
typedef struct GroupAxis {
    BlurPlan blur;
    int margin; // Of the group's pixels, on both sides: what may blur in from there is drawn too.
} GroupAxis;

static GroupAxis group_axis(double sigma) {
    BlurPlan blur = blur_plan(sigma);
    return (GroupAxis){blur, blur_reach(blur.filter) + (blur.reduction > 1)};
}

static int inner_size(GroupAxis axis, int outer) {
    return (outer + axis.blur.reduction - 1) / axis.blur.reduction + 2 * axis.margin;
}

static void use_layout(DrawList *list, const Layout *layout, Rect seen) {
    if (layout->to_canvas.a != list->layout.to_canvas.a ||
        layout->to_canvas.d != list->layout.to_canvas.d) {
        list->cached_quads.count = 0;
        memset(list->recent_quads, 0, sizeof list->recent_quads);
    }
    list->layout = *layout;
    list->seen = seen;
}

// Gives the list a canvas that holds all that the group's offset and blur bring into sight.
static void widen_canvas(DrawList *list, const GroupDesc *desc) {
    Layout inner = list->layout;
    Affine *m = &inner.to_canvas;
    GroupAxis x = group_axis(desc->blur * m->a), y = group_axis(desc->blur * m->d);
    affine_shift(m, desc->offset.x, desc->offset.y);
    *m = (Affine){.a = m->a / x.blur.reduction,
                  .d = m->d / y.blur.reduction,
                  .e = m->e / x.blur.reduction + x.margin,
                  .f = m->f / y.blur.reduction + y.margin};
    inner.width = inner_size(x, inner.canvas.width);
    inner.height = inner_size(y, inner.canvas.height);
    inner.place = inner.canvas = (IntRect){0, 0, inner.width, inner.height};
    inner.is_coarse |= x.blur.reduction > 1 || y.blur.reduction > 1;
    use_layout(list, &inner,
               (Rect){-m->e / m->a, -m->f / m->d, inner.width / m->a, inner.height / m->d});
}

DrawGroup draw_group_begin(DrawList *list, const GroupDesc *desc) {
    DrawGroup group = {*desc, list->ops.count, .outer = list->layout, .outer_seen = list->seen};
    if (desc->blur > 0 || desc->offset.x != 0 || desc->offset.y != 0) {
        widen_canvas(list, desc);
    }
    list->first_open_style = list->styles.count;
    return group;
}

bool draw_group_is_empty(const DrawList *list, const DrawGroup *group) {
    return list->ops.count == group->first_op;
}

void draw_group_mask(DrawList *list, DrawGroup *group, bool inverts) {
    assert(!(group->desc.blur > 0));
    list->first_open_style = list->styles.count;
    group->first_mask_op = list->ops.count;
    group->has_mask = true;
    group->inverts_mask = inverts;
}

static IntRect box_around(const DrawOp *ops, uint32_t first, uint32_t end) {
    IntRect box = {0};
    for (uint32_t i = first; i < end; i++) {
        box = int_rect_unite(box, ops[i].box);
    }
    return box;
}

IntRect group_box(const DrawList *list, const DrawStyle *group) {
    return box_around(list->members.items, group->first_member,
                      group->first_member + group->member_count);
}

void draw_group_modulate(DrawList *list, const DrawGroup *group, const Paint *paint,
                         const Ink *ink) {
    IntRect box = box_around(list->ops.items, group->first_op, list->ops.count);
    DrawStyle style = {.kind = STYLE_GRADIENT,
                       .width = box.width,
                       .height = box.height,
                       .tint = COLOR_WHITE,
                       .blend = BLEND_MODULATE};
    if (!int_rect_is_empty(box) && ops_aim_gradient(list, paint, ink, box, &style)) {
        ops_add_style(list, &style, box);
    }
}

// A hash of the ops from `first` on, as they lie in `box`.
static uint64_t content_key(const DrawList *list, uint32_t first, IntRect box) {
    uint64_t key = 0;
    for (uint32_t i = first; i < list->ops.count; i++) {
        const DrawOp *op = &list->ops.items[i];
        const DrawStyle *style = &list->styles.items[op->style];
        IntRect place = int_rect_move(op->box, -box.x, -box.y);
        key = hash_mix(hash_mix(key, style->key), hash_bytes(&place, sizeof place));
        if (style->kind == STYLE_TURNED) { // Its slabs are measured on the canvas.
            key = hash_mix(key, hash_bytes(&box, sizeof box));
        }
    }
    return key;
}

// Replaces the ops from `first` on by a STYLE_GROUP, of which `style` has the tint and blend.
static void add_in_place(DrawList *list, uint32_t first, DrawStyle *style) {
    IntRect box = box_around(list->ops.items, first, list->ops.count);
    style->kind = STYLE_GROUP;
    style->content = content_key(list, first, box);
    style->width = box.width;
    style->height = box.height;
    style->first_member = list->members.count;
    style->member_count = list->ops.count - first;
    list->ops.count = first;
    DrawOp *members = ARRAY_EXTEND(&list->members, style->member_count);
    if (!members) {
        list->failed = true;
        return;
    }
    for (uint32_t i = 0; i < style->member_count; i++) {
        members[i] = list->ops.items[first + i];
        style->edge_count += list->styles.items[members[i].style].edge_count;
    }
    if (!ops_add_style(list, style, box)) {
        list->members.count = style->first_member;
    }
}

// Takes the ops from `first` on into a layer, of which the area and effects are given. Returns that
// layer, or an equal one that the list has already; or 0 when memory runs out.
static LayerId take_layer(DrawList *list, uint32_t first, DrawLayer layer) {
    IntRect area = layer.bins.area;
    const int32_t facts[] = {area.width, area.height, layer.is_silhouette};
    layer.key = hash_mix(hash_bytes(facts, sizeof facts), content_key(list, first, area));
    layer.key = hash_mix(layer.key, hash_bytes(layer.blur, sizeof layer.blur));
    uint32_t *recent = &list->recent_layers[recent_slot(layer.key)];
    if (*recent >= list->layers.count || list->layers.items[*recent].key != layer.key) {
        for (uint32_t i = first; i < list->ops.count; i++) {
            LayerId inner = list->styles.items[list->ops.items[i].style].layer;
            int above = inner ? list->layers.items[inner - 1].level + 1 : 0;
            layer.level = maths_max_int(layer.level, above);
        }
        *recent = list->layers.count;
        list->layer_pixels += (double)area.width * area.height;
        list->failed |= list->layers.count == LAYERS_MOST || !ops_bin(list, first, &layer.bins) ||
                        !ARRAY_PUSH(&list->layers, layer);
    }
    list->ops.count = first;
    return list->failed ? 0 : *recent + 1;
}

// Adds an op that shows a layer stretched over `place`, whose edges are whole pixels of the canvas.
// `style` has the tint and blend.
static void show_layer(DrawList *list, LayerId id, Rect place, DrawStyle *style) {
    Point end = {place.x + place.width, place.y + place.height};
    IntRect box;
    if (!id || !canvas_enclose(&list->layout, (Point){place.x, place.y}, end, &box)) {
        return;
    }
    const DrawLayer *layer = &list->layers.items[id - 1];
    style->source = (IntRect){0, 0, layer->bins.area.width, layer->bins.area.height};
    Point step = {style->source.width / place.width, style->source.height / place.height};
    style->to_texel = (Affine){.a = step.x,
                               .d = step.y,
                               .e = (box.x + 0.5 - place.x) * step.x,
                               .f = (box.y + 0.5 - place.y) * step.y};
    style->kind = STYLE_UPRIGHT;
    style->nearest = step.x == 1 && step.y == 1;
    style->content = layer->key;
    style->layer = id & LAYERS_MOST;
    style->width = box.width;
    style->height = box.height;
    ops_add_style(list, style, box);
}

// Replaces the mask's ops by one that applies it. Returns what is left of `area`.
static IntRect apply_mask(DrawList *list, const DrawGroup *group, IntRect area) {
    uint32_t first = group->first_mask_op;
    IntRect box = box_around(list->ops.items, first, list->ops.count);
    box = int_rect_intersect(box, list->layout.canvas);
    IntRect shared = int_rect_intersect(box, area);
    if (int_rect_is_empty(shared)) {
        list->ops.count = first;
    } else {
        list->failed |= !seams_close(list, first, list->ops.count);
        show_layer(list, take_layer(list, first, (DrawLayer){.bins.area = box}),
                   (Rect){box.x, box.y, box.width, box.height},
                   &(DrawStyle){.tint = COLOR_WHITE,
                                .blend = group->inverts_mask ? BLEND_ERASE : BLEND_MASK});
    }
    return group->inverts_mask ? area : shared;
}

static int whole_lines(int count) {
    return (count + BLUR_LINES - 1) / BLUR_LINES * BLUR_LINES;
}

// Replaces the group's ops by one that shows a layer. `style` has the tint and blend.
static void add_layer(DrawList *list, const DrawGroup *group, uint32_t end, DrawStyle *style) {
    const GroupDesc *desc = &group->desc;
    const Affine *outer = &group->outer.to_canvas;
    GroupAxis x = group_axis(desc->blur * outer->a), y = group_axis(desc->blur * outer->d);
    IntRect area = box_around(list->ops.items, group->first_op, end);
    area = (IntRect){area.x - x.margin, area.y - y.margin, area.width + 2 * x.margin,
                     area.height + 2 * y.margin};
    area = int_rect_intersect(area, list->layout.canvas);
    area = group->has_mask ? apply_mask(list, group, area) : area;
    if (int_rect_is_empty(area)) {
        list->ops.count = group->first_op;
        return;
    }
    if (x.margin || y.margin) {
        area = (IntRect){area.x, area.y, whole_lines(area.width), whole_lines(area.height)};
    }
    LayerId id = take_layer(list, group->first_op,
                            (DrawLayer){.bins.area = area,
                                        .blur = {x.blur.filter, y.blur.filter},
                                        .is_silhouette = desc->is_silhouette});
    use_layout(list, &group->outer, group->outer_seen);
    Point scale = {x.blur.reduction, y.blur.reduction};
    show_layer(
        list, id,
        (Rect){
            (area.x - x.margin) * scale.x + floor(desc->slide.x * list->layout.canvas.width + 0.5),
            (area.y - y.margin) * scale.y + floor(desc->slide.y * list->layout.canvas.height + 0.5),
            area.width * scale.x, area.height * scale.y},
        style);
}

typedef enum Treatment { TREAT_DISSOLVE, TREAT_IN_PLACE, TREAT_AS_LAYER } Treatment;

static Treatment treatment_of(const DrawList *list, const DrawGroup *group,
                              const DrawStyle *whole) {
    const GroupDesc *desc = &group->desc;
    if (group->has_mask || desc->blur > 0 || desc->is_silhouette || desc->offset.x != 0 ||
        desc->offset.y != 0 || desc->slide.x != 0 || desc->slide.y != 0) {
        return TREAT_AS_LAYER;
    }
    bool is_plain =
        !desc->has_objects || list->ops.count - group->first_op <= OBJECTS_IN_PLACE_MOST;
    for (uint32_t i = group->first_op; i < list->ops.count; i++) {
        const DrawStyle *member = &list->styles.items[list->ops.items[i].style];
        if (member->blend != BLEND_NORMAL) {
            return TREAT_AS_LAYER;
        }
        is_plain &= member->kind != STYLE_GROUP && !member->generated && !member->layer;
    }
    if (desc->may_dissolve && whole->tint == COLOR_WHITE && whole->blend == BLEND_NORMAL) {
        return TREAT_DISSOLVE;
    }
    return is_plain ? TREAT_IN_PLACE : TREAT_AS_LAYER;
}

void draw_group_end(DrawList *list, DrawGroup group, const Paint *paint) {
    DrawStyle style = {.tint = paint_color(paint, COLOR_WHITE), .blend = (uint8_t)paint->blend};
    uint32_t end = group.has_mask ? group.first_mask_op : list->ops.count;
    if (end == group.first_op || !style.tint || list->failed) {
        list->ops.count = group.first_op;
    } else {
        Treatment treatment = treatment_of(list, &group, &style);
        if (treatment != TREAT_DISSOLVE && group.desc.has_objects) {
            list->failed |= !seams_close(list, group.first_op, end);
        }
        if (treatment == TREAT_IN_PLACE) {
            add_in_place(list, group.first_op, &style);
        } else if (treatment == TREAT_AS_LAYER) {
            add_layer(list, &group, end, &style);
        }
    }
    use_layout(list, &group.outer, group.outer_seen);
    list->first_open_style = list->styles.count;
}

double draw_list_layer_pixels(const DrawList *list) {
    return list->layer_pixels;
}
