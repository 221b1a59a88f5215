// Moves a scene's camera after the object that it follows.
#pragma once

#include "core/sim/world/scene.h"

// The scroll that has the followed object in the centre. False if that is not in the scene.
bool camera_aim(World *world, Scene *scene, const Camera *camera, Point *aim);
// Jumps to the object that it follows, if it has only now found that.
void camera_acquire(World *world, Scene *scene);
void camera_approach(Camera *camera, Point aim); // By one tick of its lerp.
void camera_step(World *world, Scene *scene);
// Whether a step leaves it as it is, or as tweens alone say.
bool camera_is_steady(Scene *scene);
