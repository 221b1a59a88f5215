// How far `bind`, `rates` and tweens move bodies in a tick, so that physics can take that for
// motion. What a command does between two ticks is not motion: it places the body.
#pragma once

#include "core/physics/space.h"
#include "core/sim/world/scene.h"

// Scratch, which lasts from the start of a tick to its physics. Zero is empty.
typedef struct Drift {
    ARRAY(Point) starts; // By body, in the world; empty if none can drift into a barrier.
    ARRAY(bool) leaps;   // By object: a tween makes it jump, which is not motion.
} Drift;

// Turns `starts` into offsets from where the bodies are now.
void drift_suspend(Drift *drift, Scene *scene);
// Notes where the bodies start, with any offsets that `starts` holds. This and drift_measure return
// false when memory runs out.
bool drift_begin(Drift *drift, Scene *scene);
// Fills in the space's `drifts`, for the slots of its pair table.
bool drift_measure(Drift *drift, Scene *scene, Space *space);
void drift_free(Drift *drift);
