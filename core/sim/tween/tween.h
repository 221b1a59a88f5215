// Starts, steps and stops tweens. Each is an exact function of its scene's clock.
#pragma once

#include "core/sim/world/scene.h"

typedef struct TweenOrigin {
    const Event *event; // Gives $a and $b; or NULL.
    Handle owner;       // The target of a link that names none.
    bool is_local;      // Groups have only their members in the current scene.
    bool is_dormant;    // The owner's scene is current only while it is being built.
} TweenOrigin;

// Starts the tween in each scene where it has a target, and applies its first instant.
bool tween_start(World *world, const TweenSpec *spec, const TweenOrigin *origin, Error *err);

bool tweens_step(World *world, Scene *scene, Error *err);
// No later than the first tick, on the scene's clock, at which a track starts or ends.
int64_t tweens_next_event(const World *world, const Scene *scene);

// These stop tweens where they are, without an event. They return false when memory runs out.
bool tweens_stop_id(World *world, Atom id);
bool tweens_stop_object(Self self);
void tweens_drop_stopped(World *world); // Applies the stops, which are otherwise only recorded.

// For tween_start.c: begins the link that has the track at `index`, `at` ms into the tween.
void tween_begin_link(Scene *scene, Tween *tween, uint32_t index, double at);
// Brings the tween up to the scene's clock. A tween that ends raises its event and sets `*ended`;
// if `ended` is NULL, the tween waits at its end instead.
bool tween_update(World *world, Scene *scene, Tween *tween, bool *ended, Error *err);
