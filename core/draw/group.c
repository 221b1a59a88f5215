#include "core/draw/group.h"

#include "core/base/hash.h"
#include "core/draw/commands.h"

#include <string.h>

Group draw_group_begin(const DrawList *list) {
    return (Group){list->commands.count};
}

void draw_group_end(DrawList *list, Group group, const Paint *paint) {
    Look look = {.kind = LOOK_GROUP,
                 .tint = paint_color(paint, COLOR_WHITE),
                 .blend = (uint8_t)paint->blend,
                 .first_member = list->members.count,
                 .member_count = list->commands.count - group.first_command};
    list->commands.count = group.first_command;
    if (!look.member_count || !look.tint || list->failed) {
        return;
    }
    Command *members = ARRAY_EXTEND(&list->members, look.member_count);
    if (!members) {
        list->failed = true;
        return;
    }
    memcpy(members, list->commands.items + group.first_command,
           look.member_count * sizeof *members);

    IntRect box = group_box(list, &look);
    for (uint32_t i = 0; i < look.member_count; i++) {
        const Look *member = &list->looks.items[members[i].look];
        IntRect place = int_rect_move(members[i].box, -box.x, -box.y);
        look.content =
            hash_mix(hash_mix(look.content, member->key), hash_bytes(&place, sizeof place));
        look.edge_count += member->edge_count;
    }
    look.width = box.width;
    look.height = box.height;
    if (!commands_add_look(list, &look, box)) {
        list->members.count = look.first_member;
    }
}

IntRect group_box(const DrawList *list, const Look *group) {
    IntRect box = {0};
    for (uint32_t i = 0; i < group->member_count; i++) {
        box = int_rect_unite(box, list->members.items[group->first_member + i].box);
    }
    return box;
}
