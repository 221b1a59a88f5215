// Controllers drive a body from a player's keys.
#pragma once

#include "core/sim/world/scene.h"

// What a key asks for, or an animation shows. The first four are in the order of Side.
typedef enum Action {
    ACTION_UP,
    ACTION_DOWN,
    ACTION_LEFT,
    ACTION_RIGHT,
    ACTION_JUMP,
    ACTION_IDLE,
    ACTION_RUN,
    ACTION_FALL,
    ACTION_COUNT,
} Action;

typedef struct Controller {
    uint32_t object;
    uint32_t type;
    Atom player;
    Atom keys[ACTION_JUMP + 1], animations[ACTION_COUNT];

    // A platformer's.
    double acceleration, friction, max_speed, jump_speed, air_jumps, coyote_time, jump_buffer;
    double air_jumps_spent;
    // In ticks. NO_VALUE once it has jumped, or it is too late.
    double since_ground, since_press;

    // A topDown's.
    double speed;
    uint32_t heading; // The Action that it was last steered by.
} Controller;

// A Controller begins with `uint32_t object`. Its rows are PART_CONTROLLER, and named
// "controller.NAME", among them the choice "controller.type". Its object always has a body.
extern const Schema CONTROLLER_SCHEMA;

const char *controller_variant(Self self); // The name of its controller's type; NULL without one.

void controllers_steer(World *world, Scene *scene); // Step 1 of a tick.
void controllers_animate(Scene *scene);             // After physics.
