#include "core/physics/body.h"

#define LEAST_DAMPED_SPEED 0.001

static double gravity_on(const Body *body, const Forces *forces, int axis) {
    return body->allow_gravity ? forces->gravity[axis] + body->gravity[axis] : 0;
}

static double dragged(const Body *body, double velocity, double drag, double dt) {
    if (!body->use_damping) {
        return toward_zero(velocity, drag * dt);
    }
    double damped = velocity == 0 ? 0 : velocity * maths_pow(drag, dt);
    return fabs(damped) < LEAST_DAMPED_SPEED ? 0 : damped;
}

static inline void accelerate_along(Body *body, const Forces *forces, int axis) {
    double velocity = body->velocity[axis] + gravity_on(body, forces, axis) * forces->dt;
    velocity += body->acceleration[axis] * forces->dt;
    if (body->drag[axis] > 0 && body->acceleration[axis] == 0) {
        velocity = dragged(body, velocity, body->drag[axis], forces->dt);
    }
    double most = body->max_velocity[axis];
    body->velocity[axis] = maths_clamp(velocity, 0 - most, most);
}

void body_accelerate(Body *body, const Forces *forces) {
    accelerate_along(body, forces, AXIS_X);
    accelerate_along(body, forces, AXIS_Y);
    if (body->max_speed >= 0) {
        double speed = length_of(body->velocity);
        for (int axis = 0; axis < AXIS_COUNT && speed > body->max_speed; axis++) {
            store_finite(&body->velocity[axis], body->velocity[axis] / speed * body->max_speed);
        }
    }
}

// The speed that a tick adds.
static double pull_on(const Body *body, const Forces *forces, int axis) {
    return (gravity_on(body, forces, axis) + body->acceleration[axis]) * forces->dt;
}

void body_rebound(Body *body, const Forces *forces, Side side) {
    int axis = side_axis(side);
    double bounced = -body->velocity[axis] * body->bounce[axis];
    double pull = pull_on(body, forces, axis);
    store_finite(&body->velocity[axis], fabs(bounced) <= pull * side_sign(side) ? 0 : bounced);
}

bool body_glance(Body *body, const Forces *forces, const double normal[AXIS_COUNT]) {
    const double pull[AXIS_COUNT] = {pull_on(body, forces, AXIS_X), pull_on(body, forces, AXIS_Y)};
    double speed = maths_max(dot(body->velocity, normal), 0);
    double bounced = speed * body_bounce(body, normal);
    bool bounces = bounced > maths_max(dot(pull, normal), 0);
    body_add_speed(body, normal, -speed - (bounces ? bounced : 0));
    return bounces;
}

bool body_is_slow(const Body *body, const Forces *forces) {
    const double pull[AXIS_COUNT] = {pull_on(body, forces, AXIS_X), pull_on(body, forces, AXIS_Y)};
    return length_of(body->velocity) <= length_of(pull);
}

double body_bounce(const Body *body, const double normal[AXIS_COUNT]) {
    return body->bounce[AXIS_X] * normal[AXIS_X] * normal[AXIS_X] +
           body->bounce[AXIS_Y] * normal[AXIS_Y] * normal[AXIS_Y];
}

void body_add_speed(Body *body, const double normal[AXIS_COUNT], double speed) {
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        store_finite(&body->velocity[axis], body->velocity[axis] + speed * normal[axis]);
    }
}
