#include "core/sim/view/camera.h"

#include "core/base/maths.h"
#include "core/sim/tween/tween.h"
#include "core/sim/world/directory.h"

// Along one axis. A view that is larger than the bounds starts where they do.
static double keep_within(double scroll, double start, double size, double view, double zoom) {
    double seen = view / zoom, lowest = start + (seen - view) / 2;
    double highest = maths_max(lowest, lowest + size - seen);
    return isnan(size) || !isfinite(lowest) ? scroll : maths_clamp(scroll, lowest, highest);
}

Point camera_scroll(const Camera *camera, const Document *document) {
    const Rect *bounds = &camera->bounds;
    return (Point){
        keep_within(camera->scroll.x, bounds->x, bounds->width, document->width, camera->zoom),
        keep_within(camera->scroll.y, bounds->y, bounds->height, document->height, camera->zoom),
    };
}

static double get_scroll_x(Self self) {
    return camera_scroll(self_own(self), self.scene->world->document).x;
}

static double get_scroll_y(Self self) {
    return camera_scroll(self_own(self), self.scene->world->document).y;
}

static bool set_follow(Self self, double id, Error *err) {
    (void)err;
    Camera *camera = self_own(self);
    camera->has_found &= camera->follow == (Atom)id;
    camera->follow = (Atom)id;
    return true;
}

#define QUIET(member, name) FIELD(Camera, member, name, KIND_NUMBER), .flags = PROPERTY_UNLISTED
#define EXTENT(member, name) QUIET(member, name), .initial = NO_VALUE, .max = INFINITY

static const Property CAMERA_PROPERTIES[] = {
    {FIELD(Camera, scroll.x, "scrollX", KIND_NUMBER), .get = get_scroll_x},
    {FIELD(Camera, scroll.y, "scrollY", KIND_NUMBER), .get = get_scroll_y},
    {FIELD(Camera, zoom, "zoom", KIND_NUMBER), .initial = 1, .max = INFINITY},
    {FIELD(Camera, rotation, "rotation", KIND_NUMBER)},
    {FIELD(Camera, follow, "follow", KIND_ID), .set = set_follow},
    {QUIET(lerp, "lerp"), .initial = 1, .max = 1},
    {QUIET(follow_offset.x, "followOffsetX")},
    {QUIET(follow_offset.y, "followOffsetY")},
    {QUIET(bounds.x, "bounds.x")},
    {QUIET(bounds.y, "bounds.y")},
    {EXTENT(bounds.width, "bounds.width")},
    {EXTENT(bounds.height, "bounds.height")},
    {EXTENT(deadzone.width, "deadzone.width")},
    {EXTENT(deadzone.height, "deadzone.height")},
    {FIELD(Camera, has_found, "hasFound", KIND_BOOL), .flags = PROPERTY_INTERNAL},
    {0},
};

const ObjectType CAMERA_TYPE = {.name = "camera", .own = {sizeof(Camera), CAMERA_PROPERTIES}};

bool camera_aim(World *world, Scene *scene, const Camera *camera, Point *aim) {
    Self followed = world_find_id(world, camera->follow);
    if (!followed.object || followed.scene != scene) {
        return false;
    }
    Affine to_world = object_parent_transform(followed);
    Point at = affine_apply(&to_world, (Point){followed.object->x, followed.object->y});
    *aim = (Point){at.x - camera->follow_offset.x - world->document->width / 2.0,
                   at.y - camera->follow_offset.y - world->document->height / 2.0};
    return isfinite(aim->x) && isfinite(aim->y);
}

void camera_acquire(World *world, Scene *scene) {
    Camera *camera = scene_camera(scene);
    Point aim;
    if (camera->follow && !camera->has_found && camera_aim(world, scene, camera, &aim)) {
        camera->has_found = true;
        camera->scroll = aim;
        camera->scroll = camera_scroll(camera, world->document);
    }
}

static double approach(double scroll, double aim, double deadzone, double lerp) {
    double slack = isnan(deadzone) ? 0 : deadzone / 2;
    double goal = maths_clamp(scroll, aim - slack, aim + slack);
    double next = lerp == 1 ? goal : scroll + (goal - scroll) * lerp;
    return isfinite(next) ? next : scroll;
}

void camera_step(World *world, Scene *scene) {
    Camera *camera = scene_camera(scene);
    Point aim;
    camera_acquire(world, scene);
    if (camera->follow && camera_aim(world, scene, camera, &aim)) {
        camera->scroll.x = approach(camera->scroll.x, aim.x, camera->deadzone.width, camera->lerp);
        camera->scroll.y = approach(camera->scroll.y, aim.y, camera->deadzone.height, camera->lerp);
    }
    camera->scroll = camera_scroll(camera, world->document);
}

bool camera_is_steady(Scene *scene) {
    const Camera *camera = scene_camera(scene);
    if (camera->follow || (isnan(camera->bounds.width) && isnan(camera->bounds.height))) {
        return !camera->follow;
    }
    // Bounds remember: a zoom on the way may push the scroll, which then stays pushed.
    ARRAY_EACH(track, &scene->tracks) {
        if (track->object == scene->camera && track->property &&
            track->property->offset >= offsetof(Camera, zoom)) {
            return false;
        }
    }
    return true;
}
