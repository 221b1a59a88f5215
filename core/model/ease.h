// Easing curves, with Phaser's names and values.
#pragma once

#include "core/base/maths.h"
#include "core/model/property.h"

typedef struct Ease {
    uint32_t curve;       // 0 is Linear. Stored in snapshots, so the numbering only grows.
    double first, second; // Its parameters: overshoot, amplitude and period, or steps.
} Ease;

// Fills in the default parameters too.
bool ease_find(const char *name, Ease *ease);
bool ease_read(Reading *reading, const Value *name, const Path *path, Ease *ease);
const char *ease_name(uint32_t curve);                // NULL past the last.
double ease_curve(const Ease *ease, double progress); // For ease_apply: between 0 and 1.

// Exactly 0 for `progress` at or below 0, and 1 at or above 1.
static inline double ease_apply(const Ease *ease, double progress) {
    return ease->curve && progress > 0 && progress < 1 ? ease_curve(ease, progress)
                                                       : maths_clamp(progress, 0, 1);
}
