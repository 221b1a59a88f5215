#include "core/sim/bodies/controller.h"

#include "core/sim/bodies/bodies.h"
#include "core/sim/logic/input.h"

#include <float.h>

typedef struct ControllerType {
    void (*steer)(const World *world, Controller *controller, Body *body);
    // Says what the object is doing, and may turn it to face that way.
    Action (*pose)(const Controller *controller, const Body *body, Object *object);
} ControllerType;

static KeyState key_for(const World *world, const Controller *controller, Action action) {
    return input_key(world, controller->player, controller->keys[action]);
}

// -1, 0 or 1.
static int held_between(const World *world, const Controller *controller, Action less,
                        Action more) {
    return key_for(world, controller, more).held - key_for(world, controller, less).held;
}

static bool is_on_ground(const Body *body) {
    return body->blocked[SIDE_DOWN] || body->touching[SIDE_DOWN];
}

// One tick more, for as long as that is within `ms`.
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

static Action platformer_pose(const Controller *controller, const Body *body, Object *object) {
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

static Action top_down_pose(const Controller *controller, const Body *body, Object *object) {
    (void)body;
    (void)object;
    return (Action)controller->heading; // Steering has just set it.
}

#define PLATFORMER "platformer"
#define TOP_DOWN "topDown"

static const char *const TYPE_NAMES[] = {PLATFORMER, TOP_DOWN, NULL};
static const ControllerType TYPES[] = {
    {platformer_steer, platformer_pose},
    {top_down_steer, top_down_pose},
};

const char *controller_variant(Self self) {
    uint32_t index = self.object->controller;
    return index == NO_INDEX ? NULL : TYPE_NAMES[self.scene->controllers.items[index].type];
}

void controllers_steer(World *world, Scene *scene) {
    ARRAY_EACH(controller, &scene->controllers) {
        Self self = scene_self(scene, controller->object);
        TYPES[controller->type].steer(world, controller, &self_body(self)->body);
    }
}

void controllers_animate(Scene *scene) {
    ARRAY_EACH(controller, &scene->controllers) {
        Self self = scene_self(scene, controller->object);
        const ObjectType *type = self.object->type;
        Action pose = TYPES[controller->type].pose(controller, &self_body(self)->body, self.object);
        Atom animation = controller->animations[pose];
        if (animation && type->play && type->playing(self) != animation) {
            type->play(self, animation);
        }
    }
}

#define ROW(member, name, kind) \
    FIELD(Controller, member, "controller." name, kind), .part = PART_CONTROLLER
#define KEY(action, name, key) ROW(keys[action], "keys." name, KIND_NAME), .initial = (key)
#define ANIMATION(action, name) \
    ROW(animations[action], "animations." name, KIND_ANIMATION), .flags = PROPERTY_UNLISTED
#define AMOUNT(member, name, type) ROW(member, name, KIND_NUMBER), .max = DBL_MAX, .variant = (type)
#define MEMORY(member, name, kind) ROW(member, name, kind), .flags = PROPERTY_INTERNAL

static const Property CONTROLLER_PROPERTIES[] = {
    {MEMORY(object, "object", KIND_OBJECT)},
    {ROW(type, "type", KIND_CHOICE), .choices = TYPE_NAMES,
     .flags = PROPERTY_REQUIRED | PROPERTY_FIXED},
    {ROW(player, "player", KIND_NAME), .initial = ATOM_DEFAULT},
    {KEY(ACTION_LEFT, "left", ATOM_ARROW_LEFT)},
    {KEY(ACTION_RIGHT, "right", ATOM_ARROW_RIGHT)},
    {ANIMATION(ACTION_IDLE, "idle")},

    {KEY(ACTION_JUMP, "jump", ATOM_ARROW_UP), .variant = PLATFORMER},
    {ANIMATION(ACTION_RUN, "run"), .variant = PLATFORMER},
    {ANIMATION(ACTION_JUMP, "jump"), .variant = PLATFORMER},
    {ANIMATION(ACTION_FALL, "fall"), .variant = PLATFORMER},
    {AMOUNT(acceleration, "acceleration", PLATFORMER), .initial = 7200},
    {AMOUNT(friction, "friction", PLATFORMER), .initial = 3600},
    {AMOUNT(max_speed, "maxSpeed", PLATFORMER), .initial = 300},
    {AMOUNT(jump_speed, "jumpSpeed", PLATFORMER), .initial = 660},
    {ROW(air_jumps, "airJumps", KIND_WHOLE), .min = -1, .max = INT32_MAX, .variant = PLATFORMER},
    {AMOUNT(coyote_time, "coyoteTime", PLATFORMER)},
    {AMOUNT(jump_buffer, "jumpBuffer", PLATFORMER)},
    {MEMORY(air_jumps_spent, "airJumpsSpent", KIND_NUMBER)},
    {MEMORY(since_ground, "sinceGround", KIND_NUMBER), .initial = NO_VALUE},
    {MEMORY(since_press, "sincePress", KIND_NUMBER), .initial = NO_VALUE},

    {KEY(ACTION_UP, "up", ATOM_ARROW_UP), .variant = TOP_DOWN},
    {KEY(ACTION_DOWN, "down", ATOM_ARROW_DOWN), .variant = TOP_DOWN},
    {ANIMATION(ACTION_LEFT, "left"), .variant = TOP_DOWN},
    {ANIMATION(ACTION_RIGHT, "right"), .variant = TOP_DOWN},
    {ANIMATION(ACTION_UP, "up"), .variant = TOP_DOWN},
    {ANIMATION(ACTION_DOWN, "down"), .variant = TOP_DOWN},
    {AMOUNT(speed, "speed", TOP_DOWN), .initial = 200},
    {MEMORY(heading, "heading", KIND_UINT32), .initial = ACTION_IDLE},
    {0},
};

const Schema CONTROLLER_SCHEMA = {sizeof(Controller), CONTROLLER_PROPERTIES};
