#include "core/sim/view/camera.h"

#include "core/base/maths.h"
#include "core/sim/world/directory.h"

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

void camera_approach(Camera *camera, Point aim) {
    camera->scroll.x = approach(camera->scroll.x, aim.x, camera->deadzone.width, camera->lerp);
    camera->scroll.y = approach(camera->scroll.y, aim.y, camera->deadzone.height, camera->lerp);
}

void camera_step(World *world, Scene *scene) {
    Camera *camera = scene_camera(scene);
    Point aim;
    camera_acquire(world, scene);
    if (camera->follow && camera_aim(world, scene, camera, &aim)) {
        camera_approach(camera, aim);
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
