// Finds what a pointer is on.
#include "core/sim/view/view.h"

#include "core/sim/view/viewer.h"

typedef struct Picking {
    Walk walk;
    Point point;
    uint32_t found;
} Picking;

// A container has no size of its own: it is hit through its children.
static bool test_object(Walk *walk, Self self, const Paint *paint) {
    Picking *picking = (Picking *)walk;
    const Object *objects = self.scene->objects.items;
    uint32_t taker = self_handle(self).object;
    while (taker != NO_INDEX && !objects[taker].interactive) {
        taker = objects[taker].parent;
    }
    Affine inverse;
    if (taker != NO_INDEX && affine_invert(&paint->transform, &inverse)) {
        Point at = affine_apply(&inverse, picking->point);
        Rect box = object_box(self);
        if (at.x >= box.x && at.x < box.x + box.width && at.y >= box.y &&
            at.y < box.y + box.height) {
            picking->found = taker;
        }
    }
    return true;
}

static void scroll_to_meet(Camera *camera, const Document *document, Point point, Point in_world) {
    camera->scroll = (Point){0};
    Affine lens = camera_transform(camera, (Point){0}, document), inverse;
    if (affine_invert(&lens, &inverse)) {
        Point unscrolled = affine_apply(&inverse, point);
        camera->scroll = (Point){in_world.x - unscrolled.x, in_world.y - unscrolled.y};
    }
}

bool world_pick(World *world, Point point, const Point *in_world, uint32_t *object, Error *err) {
    Picking picking = {
        .walk = {.scene = world_scene(world),
                 .camera = *scene_camera(world_scene(world)),
                 .hidden = world_new_mark(world),
                 .visit = test_object,
                 .err = err},
        .point = point,
        .found = NO_INDEX,
    };
    picking.walk.camera.scroll = camera_scroll(&picking.walk.camera, world->document);
    if (in_world) {
        scroll_to_meet(&picking.walk.camera, world->document, point, *in_world);
    }
    bool ok = scene_viewer(world_scene(world), err) && world_walk(&picking.walk);
    *object = picking.found;
    return ok;
}
