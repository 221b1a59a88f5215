// Makes styles of outlines that are filled with gradients.
#include "core/base/hash.h"
#include "core/draw/list/ops.h"

#include <string.h>

// The list's ramp for the ink, which lines of one text and like shapes share. NULL if none.
static const Ramp *find_ramp(DrawList *list, const Ink *ink) {
    Size size = {ink->box.width, ink->box.height};
    uint64_t key =
        hash_mix(hash_bytes(ink->gradient, strlen(ink->gradient)), hash_bytes(&size, sizeof size));
    uint32_t *recent = &list->recent_ramps[recent_slot(key)];
    if (*recent < list->ramps.count && list->ramps.items[*recent].key == key) {
        return &list->ramps.items[*recent];
    }
    CssGradient gradient;
    Ramp ramp;
    if (!gradient_parse(ink->gradient, &gradient, &(Error){0})) {
        return NULL;
    }
    *recent = list->ramps.count;
    if (!ramp_make(&gradient, size, &list->ramp_pieces, &ramp) || !ARRAY_PUSH(&list->ramps, ramp)) {
        list->failed = true;
        return NULL;
    }
    list->ramps.items[*recent].key = key;
    return &list->ramps.items[*recent];
}

bool ops_aim_gradient(DrawList *list, const Paint *paint, const Ink *ink, IntRect box,
                      DrawStyle *style) {
    Affine to_canvas = affine_multiply(&list->layout.to_canvas, &paint->transform), to_box;
    affine_shift(&to_canvas, ink->box.x, ink->box.y);
    // Measured from the style's own corner, it is the same wherever the style is.
    to_canvas.e = canvas_snap(to_canvas.e) - (box.x + 0.5);
    to_canvas.f = canvas_snap(to_canvas.f) - (box.y + 0.5);
    const Ramp *ramp = affine_invert(&to_canvas, &to_box) ? find_ramp(list, ink) : NULL;
    if (!ramp) {
        return false;
    }
    style->to_texel = affine_multiply(&ramp->to_uv, &to_box);
    style->content = hash_mix(style->content, ramp->key);
    style->ramp = (uint32_t)(ramp - list->ramps.items);
    return affine_is_finite(&style->to_texel);
}

void draw_inked(DrawList *list, const Paint *paint, const Outline *outline, const Ink *ink) {
    if (!ink->gradient) {
        draw_outline(list, paint, outline, ink->color);
        return;
    }
    DrawStyle style = {.tint = paint_color(paint, COLOR_WHITE), .blend = (uint8_t)paint->blend};
    IntRect box;
    if (!ops_add_edges(list, paint, outline, &style, &box)) {
        return;
    }
    style.edge_count = style.kind == STYLE_FILL ? 0 : style.edge_count;
    style.kind = STYLE_GRADIENT;
    if (!ops_aim_gradient(list, paint, ink, box, &style) || !ops_add_style(list, &style, box)) {
        list->edges.count = style.first_edge;
    }
}
