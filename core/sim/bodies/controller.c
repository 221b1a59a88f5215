#include "core/sim/bodies/bodies.h"

#include "core/sim/world/players.h"

typedef struct Behaviour {
    void (*steer)(const World *world, Controller *controller, Body *body);
    // Says what the object is doing, and may turn it to face that way.
    ControllerAction (*pose)(const Controller *controller, const Body *body, Object *object);
} Behaviour;

static KeyState key_for(const World *world, const Controller *controller, ControllerAction action) {
    size_t size = 0;
    const char *names = atoms_bytes(&world->atoms, controller->keys[action], &size);
    if (strlen(names) == size) {
        return player_key(world, controller->player, controller->keys[action]);
    }
    KeyState any = {0};
    for (size_t at = 0; at < size; at += strlen(names + at) + 1) {
        Atom name = atoms_find_string(&world->atoms, names + at);
        KeyState key = player_key(world, controller->player, name);
        any = (KeyState){any.held || key.held, any.pressed || key.pressed};
    }
    return any;
}

// -1, 0 or 1.
static int held_between(const World *world, const Controller *controller, ControllerAction less,
                        ControllerAction more) {
    return key_for(world, controller, more).held - key_for(world, controller, less).held;
}

static bool is_on_ground(const Body *body) {
    return body->blocked[SIDE_DOWN] || body->touching[SIDE_DOWN];
}

// Returns `ticks` plus one, or NO_VALUE once that is longer than `ms`.
static double count_up_to(const World *world, double ticks, double ms) {
    return (ticks + 1) * 1000 / world->document->tick_rate <= ms ? ticks + 1 : NO_VALUE;
}

static bool decide_jump(const World *world, Controller *controller, const Body *body) {
    KeyState key = key_for(world, controller, ACTION_JUMP);
    controller->since_press = count_up_to(world, controller->since_press, controller->jump_buffer);
    controller->since_ground =
        count_up_to(world, controller->since_ground, controller->coyote_time);
    if (is_on_ground(body)) {
        controller->since_ground = 0;
        controller->air_jumps_spent = 0;
    }
    if (!isnan(controller->since_ground) || controller->air_jumps < 0) {
        return key.held || !isnan(controller->since_press);
    }
    if (key.pressed && controller->air_jumps_spent < controller->air_jumps) {
        controller->air_jumps_spent++;
        return true;
    }
    if (key.pressed) {
        controller->since_press = 0;
    }
    return false;
}

static void platformer_steer(const World *world, Controller *controller, Body *body) {
    double dt = 1 / world->document->tick_rate, most = controller->max_speed;
    int push = held_between(world, controller, ACTION_LEFT, ACTION_RIGHT);
    double velocity = body->velocity[AXIS_X] + push * controller->acceleration * dt;
    velocity = toward_zero(velocity, controller->friction * dt);
    store_finite(&body->velocity[AXIS_X], maths_clamp(velocity, -most, most));
    if (decide_jump(world, controller, body)) {
        store_finite(&body->velocity[AXIS_Y], -controller->jump_speed);
        controller->since_ground = controller->since_press = NO_VALUE;
    }
}

static ControllerAction platformer_pose(const Controller *controller, const Body *body,
                                        Object *object) {
    double across = body->velocity[AXIS_X];
    if (across != 0) {
        object->flip_x = across < 0;
    }
    if (is_on_ground(body)) {
        return across != 0 ? ACTION_RUN : ACTION_IDLE;
    }
    bool rises = body->velocity[AXIS_Y] < 0;
    return rises || !controller->animations[ACTION_FALL] ? ACTION_JUMP : ACTION_FALL;
}

static void top_down_steer(const World *world, Controller *controller, Body *body) {
    int across = held_between(world, controller, ACTION_LEFT, ACTION_RIGHT);
    int down = held_between(world, controller, ACTION_UP, ACTION_DOWN);
    double speed = across && down ? controller->speed * M_SQRT1_2 : controller->speed;
    store_finite(&body->velocity[AXIS_X], across * speed);
    store_finite(&body->velocity[AXIS_Y], down * speed);
    Side side = across ? side_toward(AXIS_X, across) : side_toward(AXIS_Y, down);
    controller->heading = across || down ? (uint32_t)side : ACTION_IDLE;
}

static ControllerAction top_down_pose(const Controller *controller, const Body *body,
                                      Object *object) {
    (void)body;
    (void)object;
    return (ControllerAction)controller->heading; // Steering has just set it.
}

static const Behaviour TYPES[] = {
    [CONTROLLER_PLATFORMER] = {platformer_steer, platformer_pose},
    [CONTROLLER_TOP_DOWN] = {top_down_steer, top_down_pose},
};

void controllers_steer(World *world, Scene *scene) {
    ARRAY_EACH(controller, &scene->controllers) {
        Self self = scene_self(scene, controller->object);
        if (controller->enable) {
            TYPES[controller->type].steer(world, controller, &self_body(self)->body);
        } else {
            // A jump that was allowed or asked for before must not happen when it takes over again.
            controller->since_ground = controller->since_press = NO_VALUE;
            controller->heading = ACTION_IDLE;
        }
    }
}

void controllers_animate(Scene *scene) {
    ARRAY_EACH(controller, &scene->controllers) {
        Self self = scene_self(scene, controller->object);
        const ObjectType *type = self.object->type;
        if (!controller->enable) {
            continue;
        }
        ControllerAction pose =
            TYPES[controller->type].pose(controller, &self_body(self)->body, self.object);
        Atom animation = controller->animations[pose];
        if (animation && type->play && type->playing(self) != animation) {
            type->play(self, animation);
        }
    }
}
