// What a body keeps from tick to tick, and how its velocity changes. Its position is its object's.
#pragma once

#include "core/physics/box.h"

typedef struct Body {
    bool enable, is_static, immovable, pushable, direct_control, one_way;
    bool allow_gravity, use_damping, collide_tiles, collide_world_bounds;
    bool blocked[SIDE_COUNT], touching[SIDE_COUNT];
    double velocity[AXIS_COUNT], acceleration[AXIS_COUNT], gravity[AXIS_COUNT];
    double drag[AXIS_COUNT], max_velocity[AXIS_COUNT];
    double max_speed; // NaN or negative for none.
    double bounce[AXIS_COUNT], mass, friction_x;
} Body;

// What acts on every body alike.
typedef struct Forces {
    double dt; // In seconds.
    double gravity[AXIS_COUNT];
} Forces;

// One tick of gravity, acceleration and drag, within the limits on speed.
void body_accelerate(Body *body, const Forces *forces);
// Bounces off a solid on that side, or comes to rest against it.
void body_rebound(Body *body, const Forces *forces, Side side);
// The same for a solid that lies along the unit vector `normal`. Returns whether it bounces.
bool body_glance(Body *body, const Forces *forces, const double normal[AXIS_COUNT]);
// Whether the body has no more speed than one tick of gravity and acceleration gives.
bool body_is_slow(const Body *body, const Forces *forces);
// The share of the body's speed along `normal` that a hit gives back.
double body_bounce(const Body *body, const double normal[AXIS_COUNT]);
void body_add_speed(Body *body, const double normal[AXIS_COUNT], double speed);

static inline bool body_is_immovable(const Body *body) {
    return body->immovable || body->direct_control || body->is_static;
}

static inline double toward_zero(double value, double amount) {
    return value - maths_clamp(value, -amount, amount);
}
