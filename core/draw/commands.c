#include "core/draw/commands.h"

#include "core/base/hash.h"

#include <string.h>

_Static_assert(offsetof(Look, slabs) == offsetof(Look, finish) + sizeof(uint8_t) &&
                   offsetof(Look, key) == 144,
               "the hashed part of a look has no padding");

bool canvas_enclose(const Layout *layout, Point low, Point high, IntRect *box) {
    const double almost_one = 1 - 0x1p-20;
    box->x = canvas_floor(low.x, layout->canvas.width);
    box->y = canvas_floor(low.y, layout->canvas.height);
    box->width = canvas_floor(high.x + almost_one, layout->canvas.width) - box->x;
    box->height = canvas_floor(high.y + almost_one, layout->canvas.height) - box->y;
    return !int_rect_is_empty(int_rect_intersect(*box, layout->canvas));
}

static bool has_opaque_source(DrawList *list, const Look *look) {
    if (look->image->opaque) {
        return true;
    }
    // A frame may be opaque though its sheet is not. Small looks find that out as they are drawn.
    int64_t texels = (int64_t)look->source.width * look->source.height;
    if (look_is_small(look) || texels > list->scan_budget) {
        return false;
    }
    int rows = image_opaque_rows(look->image, look->source);
    list->scan_budget -= (int64_t)(rows + 1) * look->source.width;
    return rows == look->source.height;
}

static bool is_solid(DrawList *list, const Look *look) {
    return look_hides_if_opaque(look) &&
           (look->kind == LOOK_FILL ||
            (look->kind == LOOK_UPRIGHT && look->image && has_opaque_source(list, look)));
}

uint64_t look_hash(const Look *look) {
    return hash_bytes(look,
                      look->kind == LOOK_TURNED ? offsetof(Look, key) : offsetof(Look, slabs));
}

bool commands_add_look(DrawList *list, Look *look, IntRect box) {
    look->key = look_hash(look);
    uint32_t *recent = &list->recent_looks[recent_slot(look->key)];
    bool is_new = *recent >= list->looks.count || list->looks.items[*recent].key != look->key;
    if (is_new) {
        look->solid = is_solid(list, look);
        *recent = list->looks.count;
        list->failed |= !ARRAY_PUSH(&list->looks, *look);
    }
    list->failed |= !ARRAY_PUSH(&list->commands, (Command){box, *recent});
    return is_new;
}

// Counts the commands of each strip, from the front until one hides the rest.
static void count_commands(DrawList *list) {
    IntRect canvas = list->layout.canvas;
    uint32_t open = list->strips.count;
    for (uint32_t i = list->commands.count; open && i-- > 0;) {
        const Command *command = &list->commands.items[i];
        IntRect box = int_rect_intersect(command->box, canvas);
        bool is_wall = box.width == canvas.width && list->looks.items[command->look].solid;
        for (int top = box.y & -STRIP_ROWS; top < box.y + box.height; top += STRIP_ROWS) {
            Strip *strip = &list->strips.items[top / STRIP_ROWS];
            if (strip->floored) {
                continue;
            }
            IntRect whole = int_rect_intersect((IntRect){0, top, canvas.width, STRIP_ROWS}, canvas);
            int rows = int_rect_intersect(box, whole).height;
            strip->count++;
            strip->area += (uint64_t)box.width * (uint64_t)rows;
            if (is_wall && rows == whole.height) {
                strip->floored = true;
                strip->floor = i;
                open--;
            }
        }
    }
}

bool commands_bin(DrawList *list) {
    size_t strip_count = ((size_t)list->layout.canvas.height + STRIP_ROWS - 1) / STRIP_ROWS;
    list->strips.count = 0;
    if (!ARRAY_EXTEND(&list->strips, strip_count)) {
        return false;
    }
    memset(list->strips.items, 0, strip_count * sizeof(Strip));
    count_commands(list);

    size_t total = 0;
    uint32_t lowest = UINT32_MAX;
    ARRAY_EACH(strip, &list->strips) {
        strip->first = (uint32_t)total;
        total += strip->count;
        strip->count = 0;
        lowest = strip->floor < lowest ? strip->floor : lowest;
    }
    if (total >= UINT32_MAX || !ARRAY_RESERVE(&list->binned, total + 1)) {
        return false;
    }
    for (uint32_t i = lowest; i < list->commands.count; i++) {
        IntRect box = int_rect_intersect(list->commands.items[i].box, list->layout.canvas);
        for (int at = box.y / STRIP_ROWS; at * STRIP_ROWS < box.y + box.height; at++) {
            Strip *strip = &list->strips.items[at];
            if (i >= strip->floor) {
                list->binned.items[strip->first + strip->count++] = list->commands.items[i];
            }
        }
    }
    return true;
}
