// A camera's shake, flash and fade, and the transition by which its scene came. Each is a function
// of the scene's clock, so a step has nothing to do for them, and a seek may leap over them.
#pragma once

#include "core/sim/world/scene.h"

// As in Phaser, a shake or flash that is under way is left to finish, and a fade is replaced.
void camera_shake(Scene *scene, const CameraEffectSpec *spec);
void camera_flash(Scene *scene, const CameraEffectSpec *spec);
void camera_fade(Scene *scene, const CameraEffectSpec *spec);
// For a scene that has just been entered from `from`. With no duration, there is no transition.
void camera_begin_transition(Scene *scene, const Scene *from, const TransitionSpec *spec);

// Whether the scene is coming in by a transition from before it was restarted.
bool camera_shows_earlier_run(Scene *scene);

// From 0 to 1. It is 1 for an effect that is over, or never began.
double camera_effect_progress(const Scene *scene, CameraEffect effect);
// How far the shake moves the picture now, before the camera's zoom and rotation.
Point camera_shake_offset(Scene *scene, const Camera *camera);
// Lays the flash and the fade over all that has been drawn.
void camera_draw_effects(Scene *scene, DrawList *list);
