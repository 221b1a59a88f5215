// Looks at a world through its camera. Drawing changes nothing in the simulation.
#pragma once

#include "core/sim/view/background.h"
#include "core/sim/world/world.h"

// Zero is the document's own view.
typedef struct ViewDesc {
    LayoutDesc size;
    const char *follow; // An id to centre on, or NULL.
    bool has_scroll_x, has_scroll_y, has_zoom;
    double scroll_x, scroll_y, zoom;
    const char *const *hide; // Ids and groups.
    size_t hide_count;
    bool debug;
    Background background;
    // For a reader with a view: what it shows of the scene, and of world_former_scene.
    const struct Sight *sight, *former_sight;
    const Halt *halt; // May be NULL.
} ViewDesc;

// Fills `list` with the current scene. The list borrows from the document, but not from the world.
bool world_draw(World *world, const ViewDesc *view, DrawList *list, Error *err);

// The one that a transition still shows, or NULL. After a restart it is of another world, which
// this one holds.
Scene *world_former_scene(World *world);

// The topmost visible, interactive object of the current scene at a point of the view, or NO_INDEX.
// With `in_world`, the camera is taken to be scrolled so that `point` lies over that.
bool world_pick(World *world, Point point, const Point *in_world, uint32_t *object, Error *err);
