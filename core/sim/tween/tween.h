// Running tweens. Each is an exact function of its scene's clock.
#pragma once

#include "core/sim/world/scene.h"

typedef struct TweenOrigin {
    const Event *event; // Gives $a and $b; or NULL.
    Handle owner;       // The target of a link that names none.
    bool is_local;      // Groups have only their members in the current scene.
    bool is_dormant;    // That scene is current only while it is being built.
} TweenOrigin;

// Starts it in each scene where it has a target, and applies its first instant.
bool tween_start(World *world, const TweenSpec *spec, const TweenOrigin *origin, Error *err);

bool tweens_step(World *world, Scene *scene, Error *err);
// No later than the first tick, on the scene's clock, at which a track starts or ends.
int64_t tweens_next_event(const World *world, const Scene *scene);

// For tween_start.c: begins the link that has the track at `index`, `at` ms into the tween.
void tween_begin_link(Scene *scene, Tween *tween, uint32_t index, double at);
// Applies the scene's clock. A tween that ends raises its event, and leaves `*ended` set; if
// `ended` is NULL, it waits at its end.
bool tween_update(World *world, Scene *scene, Tween *tween, bool *ended, Error *err);
