// A particle's value: a plain one, {min, max} or {start, end, ease}.
#pragma once

#include "core/model/ease.h"
#include "core/model/motion.h"
#include "core/sim/world/scene.h"

// Two property rows describe a Varying. The row of `plain` has one of the kinds below, and a `set`
// that calls varying_store. The row of `spread` is internal. So a plain value is set and tweened
// like any other property.
typedef struct Varying {
    double plain; // If there is a spread, its `from`: where a tween or a sum starts.
    Atom spread;  // Of a Spread, or 0.
} Varying;

typedef enum SpreadMode { SPREAD_NONE, SPREAD_RANDOM, SPREAD_OVER_LIFE } SpreadMode;

// Stored in snapshots as it is. It has no padding.
typedef struct Spread {
    double from, to;
    double ease_first, ease_second;
    uint32_t curve, mode;
} Spread;

extern const Kind KIND_VARYING, KIND_VARYING_COLOR;

// `value` is a plain value, or what one of the kinds has read.
void varying_store(Varying *varying, const World *world, double value);
// A plain value has the same `from` and `to`.
Spread varying_spread(const Varying *varying, const World *world);

// How far from `from` to `to` a particle is, given its own random number and the share of its life
// that has passed.
static inline double spread_share(const Spread *spread, double random, double progress) {
    if (spread->mode != SPREAD_OVER_LIFE) {
        return random;
    }
    return ease_apply(&(Ease){spread->curve, spread->ease_first, spread->ease_second}, progress);
}
