#include "core/draw/list/ops.h"

#include "core/base/memory.h"

#include <string.h>

enum { SCAN_BUDGET = 8 << 20 };

DrawList *draw_list_create(void) {
    return MEM_NEW(DrawList);
}

static void array_empty(Array *array) {
    array->count = 0;
}

// Lets go of the images and stencils, and then empties or frees each array.
static void clear(DrawList *list, void (*clear_array)(Array *)) {
    ARRAY_EACH(image, &list->kept) {
        image_release(*image);
    }
    ARRAY_EACH(stencil, &list->stencils) {
        stencil_release(*stencil);
    }
    Array *arrays[] = {&list->ops.any,    &list->styles.any,       &list->edges.any,
                       &list->ramps.any,  &list->ramp_pieces.any,  &list->members.any,
                       &list->layers.any, &list->strips.any,       &list->binned.any,
                       &list->seams.any,  &list->cached_quads.any, &list->generated.any,
                       &list->stamps.any, &list->stencils.any,     &list->kept.any};
    for (size_t i = 0; i < COUNT_OF(arrays); i++) {
        clear_array(arrays[i]);
    }
}

void draw_list_destroy(DrawList *list) {
    if (!list) {
        return;
    }
    clear(list, array_free);
    atoms_free(&list->generated_keys);
    arena_free(&list->params);
    mem_free(list);
}

void draw_list_begin(DrawList *list, const Layout *layout, Color background) {
    clear(list, array_empty);
    arena_reset(&list->params);
    list->layout = *layout;
    list->seen = (Rect){0, 0, layout->view_width, layout->view_height};
    list->background = color_premultiply(background);
    list->failed = false;
    list->smooth_count = 0;
    list->layer_pixels = 0;
    list->stencil_bytes = 0;
    list->first_open_style = 0;
    memset(list->recent_quads, 0, sizeof list->recent_quads);
    atoms_assign(&list->generated_keys, &(Atoms){0}); // Keeps the storage.
    list->scan_budget = SCAN_BUDGET;
    list->missing.count = 0;
}

bool draw_list_end(DrawList *list, Error *err) {
    list->bins.area = list->layout.canvas;
    list->failed =
        list->failed || !seams_close(list, 0, list->ops.count) || !ops_bin(list, 0, &list->bins);
    return !list->failed || error_no_memory(err);
}

bool draw_list_is_covered(const DrawList *list) {
    if (list->ops.count == 0) {
        return false;
    }
    const DrawOp *last = &list->ops.items[list->ops.count - 1];
    return list->styles.items[last->style].solid && last->box.x <= 0 && last->box.y <= 0 &&
           last->box.x + last->box.width >= list->layout.canvas.width &&
           last->box.y + last->box.height >= list->layout.canvas.height;
}

const Layout *draw_list_layout(const DrawList *list) {
    return &list->layout;
}

Rect draw_list_seen(const DrawList *list) {
    return list->seen;
}

void draw_wash(DrawList *list, const Paint *paint, Color color) {
    IntRect canvas = list->layout.canvas;
    DrawStyle style = {.kind = STYLE_FILL,
                       .width = canvas.width,
                       .height = canvas.height,
                       .tint = paint_color(paint, color),
                       .blend = (uint8_t)paint->blend};
    if (style.tint && !list->failed) {
        ops_add_style(list, &style, canvas);
    }
}

void draw_list_keep(DrawList *list, Image *image) {
    if (ARRAY_PUSH(&list->kept, image)) {
        image_retain(image);
    } else {
        list->failed = true;
    }
}

void draw_list_note_missing(DrawList *list, uint32_t code_point) {
    missing_note(&list->missing, code_point);
}

const uint32_t *draw_list_missing(const DrawList *list, size_t *count) {
    *count = list->missing.count;
    return list->missing.code_points;
}
