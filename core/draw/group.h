// A group is drawn by itself first, and then tinted, faded and blended as one thing. On the way it
// may be blurred, masked or made a shadow. Groups nest.
//
// A plain group is painted in place, with each band that shows it. Any other becomes a layer: a
// texture that is made before those bands, and is known from frame to frame by a key of its
// content.
#pragma once

#include "core/draw/draw_list.h"
#include "core/draw/ink.h"

// Zero is a plain group. Lengths are the view's.
typedef struct GroupDesc {
    double blur;  // The Gaussian's standard deviation.
    Point offset; // Moves the members.
    Point slide;  // Cuts the group to the canvas, and moves it by so many times the canvas's size.
    bool is_silhouette; // Only its alpha counts: it is white, for the paint to tint.
    // It holds whole objects, not the parts of one. Where they meet there is to be no seam, and
    // many of them are worth a layer.
    bool has_objects;
    // It is wanted only to keep its members' blends to themselves, so without any it may be undone.
    bool may_dissolve;
} GroupDesc;

// A group that is open. Only group.c reads the members.
typedef struct DrawGroup {
    GroupDesc desc;
    uint32_t first_op, first_mask_op;
    bool has_mask, inverts_mask;
    Layout outer;
    Rect outer_seen;
} DrawGroup;

// What is drawn from here to draw_group_end is the group.
// Until then the list's layout and draw_list_seen are the group's own.
DrawGroup draw_group_begin(DrawList *list, const GroupDesc *desc);
// Whether nothing that can be seen has been drawn in the group.
bool draw_group_is_empty(const DrawList *list, const DrawGroup *group);
// Multiplies the members so far by the ink's gradient. Of the paint, only the transform is used.
void draw_group_modulate(DrawList *list, const DrawGroup *group, const Paint *paint,
                         const Ink *ink);
// What is drawn from here on is the group's mask. Its alpha multiplies the members; or with
// `inverts`, what its alpha leaves of 1 does. The group must have no blur.
void draw_group_mask(DrawList *list, DrawGroup *group, bool inverts);
// The paint's transform is not used.
void draw_group_end(DrawList *list, DrawGroup group, const Paint *paint);

// The pixels of all the list's layers so far. Whoever fills a list must hold this to a limit.
double draw_list_layer_pixels(const DrawList *list);
