// A scene's camera is an object of CAMERA_TYPE, so that commands and tweens treat it like any
// other.
#pragma once

#include "core/sim/world/scene.h"

typedef struct Camera {
    Point scroll; // As last set. What is shown is this, kept within the bounds.
    double zoom, rotation;
    Rect bounds; // An axis is free while its size is NO_VALUE, as is the dead zone's.
    Size deadzone;
    Point follow_offset;
    double lerp;
    Atom follow;
    bool has_found; // The object that it follows.
} Camera;

static inline Camera *scene_camera(Scene *scene) {
    return self_own(scene_self(scene, scene->camera));
}

Point camera_scroll(const Camera *camera, const Document *document);
// The scroll that has the followed object in the centre. False if that is not in the scene.
bool camera_aim(World *world, Scene *scene, const Camera *camera, Point *aim);
// Jumps to the object that it follows, if it has only now found that.
void camera_acquire(World *world, Scene *scene);
void camera_step(World *world, Scene *scene);
// Whether a step leaves it as it is, or as tweens alone say.
bool camera_is_steady(Scene *scene);
