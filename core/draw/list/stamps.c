// Makes styles of runs of stamps, and holds their stencils.
#include "core/draw/list/ops.h"

#include "core/base/hash.h"

// A frame may hold this much in stencils, and then one more.
enum { STENCIL_BYTES_MAX = 16 << 20 };

_Static_assert((int)STENCIL_SIDE_MAX < (int)STYLE_MARGIN, "a stamp is never cut at the margin");

const Stencil *draw_list_find_stencil(const DrawList *list, uint64_t key) {
    uint32_t index = list->recent_stencils[key % COUNT_OF(list->recent_stencils)];
    const Stencil *stencil = index < list->stencils.count ? list->stencils.items[index] : NULL;
    return stencil && stencil->key == key ? stencil : NULL;
}

bool draw_list_has_room_for_stencil(const DrawList *list) {
    return list->stencil_bytes < STENCIL_BYTES_MAX;
}

bool draw_list_keep_stencil(DrawList *list, Stencil *stencil) {
    list->recent_stencils[stencil->key % COUNT_OF(list->recent_stencils)] =
        (uint16_t)list->stencils.count;
    if (!ARRAY_PUSH(&list->stencils, stencil)) {
        return false;
    }
    atomic_fetch_add(&stencil->references, 1);
    list->stencil_bytes += stencil_bytes(stencil);
    return true;
}

void stamp_run_add(DrawList *list, StampRun *run, const Stencil *stencil, int x, int y) {
    IntRect box = int_rect_move(stencil->box, x, y);
    if (int_rect_is_empty(int_rect_intersect(box, list->layout.canvas))) {
        return;
    }
    if (!ARRAY_PUSH(&list->stamps, (Stamp){stencil, box.x, box.y})) {
        list->failed = true;
        return;
    }
    run->count++;
    run->box = int_rect_unite(run->box, box);
}

void draw_stamp_run(DrawList *list, const Paint *paint, StampRun *run, Color color) {
    IntRect box = run->box;
    DrawStyle style = {.kind = STYLE_STAMPS,
                       .sparse = true,
                       .width = box.width,
                       .height = box.height,
                       .tint = paint_color(paint, color),
                       .blend = (uint8_t)paint->blend,
                       .first_stamp = list->stamps.count - run->count,
                       .stamp_count = run->count};
    *run = (StampRun){0};
    for (uint32_t i = 0; i < style.stamp_count; i++) {
        Stamp *stamp = &list->stamps.items[style.first_stamp + i];
        stamp->x -= box.x;
        stamp->y -= box.y;
        // Their order makes no difference to the picture.
        style.content +=
            hash_mix(stamp->stencil->key, (uint64_t)stamp->y << 32 | (uint32_t)stamp->x);
    }
    if (!style.stamp_count || !style.tint || list->failed || !ops_add_style(list, &style, box)) {
        list->stamps.count = style.first_stamp;
    }
}
