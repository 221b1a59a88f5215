// A group is drawn by itself first, and then tinted, faded and blended as one thing.
#pragma once

#include "core/draw/draw_list.h"

typedef struct DrawGroup {
    uint32_t first_op;
} DrawGroup;

// What is drawn from here to draw_group_end is the group: outlines, and quads of images. Groups
// do not nest.
DrawGroup draw_group_begin(const DrawList *list);
// The paint's transform is not used.
void draw_group_end(DrawList *list, DrawGroup group, const Paint *paint);
