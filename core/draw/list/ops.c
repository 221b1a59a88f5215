#include "core/draw/list/ops.h"

#include "core/base/hash.h"

_Static_assert(offsetof(DrawStyle, slabs) == offsetof(DrawStyle, finish) + sizeof(uint8_t) &&
                   offsetof(DrawStyle, key) == 144,
               "the hashed part of a style has no padding");

bool canvas_enclose(const Layout *layout, Point low, Point high, IntRect *box) {
    const double almost_one = 1 - 0x1p-20;
    box->x = canvas_floor(low.x, layout->canvas.width);
    box->y = canvas_floor(low.y, layout->canvas.height);
    box->width = canvas_floor(high.x + almost_one, layout->canvas.width) - box->x;
    box->height = canvas_floor(high.y + almost_one, layout->canvas.height) - box->y;
    return !int_rect_is_empty(int_rect_intersect(*box, layout->canvas));
}

static bool has_opaque_source(DrawList *list, const DrawStyle *style) {
    if (style->image->opaque) {
        return true;
    }
    // A frame may be opaque though its sheet is not. Small styles find that out as they are drawn.
    int64_t texels = (int64_t)style->source.width * style->source.height;
    if (style_is_small(style) || texels > list->scan_budget) {
        return false;
    }
    int rows = image_opaque_rows(style->image, style->source);
    list->scan_budget -= (int64_t)(rows + 1) * style->source.width;
    return rows == style->source.height;
}

static bool is_solid(DrawList *list, const DrawStyle *style) {
    return style_hides_if_opaque(style) &&
           (style->kind == STYLE_FILL ||
            (style->kind == STYLE_GRADIENT && !style->edge_count &&
             list->ramps.items[style->ramp].opaque) ||
            (style->kind == STYLE_UPRIGHT && style->image && has_opaque_source(list, style)));
}

uint64_t style_hash(const DrawStyle *style) {
    return hash_bytes(style, style->kind == STYLE_TURNED ? offsetof(DrawStyle, key)
                                                         : offsetof(DrawStyle, slabs));
}

bool ops_add_style(DrawList *list, DrawStyle *style, IntRect box) {
    style->key = style_hash(style);
    uint32_t *recent = &list->recent_styles[recent_slot(style->key)];
    bool is_new = *recent >= list->styles.count || list->styles.items[*recent].key != style->key ||
                  ((style->finish & FINISH_SMOOTH) && *recent < list->first_open_style);
    if (is_new) {
        style->solid = is_solid(list, style);
        *recent = list->styles.count;
        list->failed |= !ARRAY_PUSH(&list->styles, *style);
    }
    list->failed |= !ARRAY_PUSH(&list->ops, (DrawOp){box, *recent});
    return is_new;
}

// The part of an op's box that is in `area`, with its rows counted from the area's top. It has no
// rows if it is empty, as it can be in a layer that a mask has cut.
static inline IntRect part_in(const DrawOp *op, const IntRect *area) {
    IntRect part = int_rect_intersect(op->box, *area);
    part.y -= area->y;
    return int_rect_is_empty(part) ? (IntRect){0} : part;
}

// Counts the ops of each strip, from the front until one hides the rest.
static void count_ops(DrawList *list, uint32_t first_op, const Bins *bins) {
    IntRect area = bins->area;
    Strip *strips = list->strips.items + bins->first_strip;
    uint32_t open = list->strips.count - bins->first_strip;
    for (uint32_t i = list->ops.count; open && i-- > first_op;) {
        const DrawOp *op = &list->ops.items[i];
        IntRect box = part_in(op, &area);
        bool is_wall = box.width == area.width && list->styles.items[op->style].solid;
        for (int top = box.y & -STRIP_ROWS; top < box.y + box.height; top += STRIP_ROWS) {
            Strip *strip = &strips[top / STRIP_ROWS];
            if (strip->floored) {
                continue;
            }
            int bottom = maths_min_int(top + STRIP_ROWS, area.height);
            int rows = maths_min_int(box.y + box.height, bottom) - maths_max_int(box.y, top);
            strip->count++;
            strip->area += (uint64_t)box.width * (uint64_t)rows;
            if (is_wall && rows == bottom - top) {
                strip->floored = true;
                strip->floor = i;
                open--;
            }
        }
    }
}

bool ops_bin(DrawList *list, uint32_t first_op, Bins *bins) {
    size_t strip_count = ((size_t)bins->area.height + STRIP_ROWS - 1) / STRIP_ROWS;
    bins->first_strip = list->strips.count;
    Strip *strips = ARRAY_EXTEND(&list->strips, strip_count);
    if (!strips) {
        return false;
    }
    for (size_t i = 0; i < strip_count; i++) {
        strips[i] = (Strip){.floor = first_op};
    }
    count_ops(list, first_op, bins);

    size_t total = list->binned.count;
    uint32_t lowest = UINT32_MAX;
    for (Strip *strip = strips; strip < strips + strip_count; strip++) {
        strip->first = (uint32_t)total;
        total += strip->count;
        strip->count = 0;
        lowest = strip->floor < lowest ? strip->floor : lowest;
    }
    if (total >= UINT32_MAX || !ARRAY_RESERVE(&list->binned, total + 1)) {
        return false;
    }
    list->binned.count = (uint32_t)total;
    IntRect area = bins->area;
    for (uint32_t i = lowest; i < list->ops.count; i++) {
        IntRect box = part_in(&list->ops.items[i], &area);
        for (int at = box.y / STRIP_ROWS; at * STRIP_ROWS < box.y + box.height; at++) {
            Strip *strip = &strips[at];
            if (i >= strip->floor) {
                list->binned.items[strip->first + strip->count++] = list->ops.items[i];
            }
        }
    }
    return true;
}
