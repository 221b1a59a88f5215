// A group is drawn by itself first, and then tinted, faded and blended as one thing.
#pragma once

#include "core/draw/draw_list.h"

typedef struct Group {
    uint32_t first_command;
} Group;

// What is drawn from here to draw_group_end is the group: outlines, and patches of images. Groups
// do not nest.
Group draw_group_begin(const DrawList *list);
// The paint's transform is not used.
void draw_group_end(DrawList *list, Group group, const Paint *paint);
