#include "core/draw/group.h"

#include "core/base/hash.h"
#include "core/draw/list/ops.h"

#include <string.h>

DrawGroup draw_group_begin(const DrawList *list) {
    return (DrawGroup){list->ops.count};
}

void draw_group_end(DrawList *list, DrawGroup group, const Paint *paint) {
    DrawStyle style = {.kind = STYLE_GROUP,
                       .tint = paint_color(paint, COLOR_WHITE),
                       .blend = (uint8_t)paint->blend,
                       .first_member = list->members.count,
                       .member_count = list->ops.count - group.first_op};
    list->ops.count = group.first_op;
    if (!style.member_count || !style.tint || list->failed) {
        return;
    }
    DrawOp *members = ARRAY_EXTEND(&list->members, style.member_count);
    if (!members) {
        list->failed = true;
        return;
    }
    memcpy(members, list->ops.items + group.first_op, style.member_count * sizeof *members);

    IntRect box = group_box(list, &style);
    for (uint32_t i = 0; i < style.member_count; i++) {
        const DrawStyle *member = &list->styles.items[members[i].style];
        IntRect place = int_rect_move(members[i].box, -box.x, -box.y);
        style.content =
            hash_mix(hash_mix(style.content, member->key), hash_bytes(&place, sizeof place));
        style.edge_count += member->edge_count;
    }
    style.width = box.width;
    style.height = box.height;
    if (!ops_add_style(list, &style, box)) {
        list->members.count = style.first_member;
    }
}

IntRect group_box(const DrawList *list, const DrawStyle *group) {
    IntRect box = {0};
    for (uint32_t i = 0; i < group->member_count; i++) {
        box = int_rect_unite(box, list->members.items[group->first_member + i].box);
    }
    return box;
}
