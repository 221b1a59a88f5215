// The schema of controllers.
#include "core/sim/world/scene.h"

#include <float.h>

#define PLATFORMER "platformer"
#define TOP_DOWN "topDown"

static const char *const TYPE_NAMES[] = {
    [CONTROLLER_PLATFORMER] = PLATFORMER, [CONTROLLER_TOP_DOWN] = TOP_DOWN, NULL};

const char *controller_variant(Self self) {
    uint32_t index = self.object->controller;
    return index == NO_INDEX ? NULL : TYPE_NAMES[self.scene->controllers.items[index].type];
}

#define ROW(member, name, kind) \
    FIELD(Controller, member, "controller." name, kind), .part = PART_CONTROLLER
#define KEY(action, name, key) ROW(keys[action], "keys." name, KIND_KEYS), .initial = (key)
#define ANIMATION(action, name) \
    ROW(animations[action], "animations." name, KIND_ANIMATION), .flags = PROPERTY_UNLISTED
#define AMOUNT(member, name, type) ROW(member, name, KIND_NUMBER), .max = DBL_MAX, .variant = (type)
#define MEMORY(member, name, kind) ROW(member, name, kind), .flags = PROPERTY_INTERNAL
#define COUNTER(member, name) \
    ROW(member, name, KIND_NUMBER), .flags = PROPERTY_READ_ONLY, .variant = PLATFORMER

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
    {COUNTER(air_jumps_spent, "airJumpsSpent")},
    {COUNTER(since_ground, "sinceGround"), .initial = NO_VALUE},
    {COUNTER(since_press, "sincePress"), .initial = NO_VALUE},

    {KEY(ACTION_UP, "up", ATOM_ARROW_UP), .variant = TOP_DOWN},
    {KEY(ACTION_DOWN, "down", ATOM_ARROW_DOWN), .variant = TOP_DOWN},
    {ANIMATION(ACTION_LEFT, "left"), .variant = TOP_DOWN},
    {ANIMATION(ACTION_RIGHT, "right"), .variant = TOP_DOWN},
    {ANIMATION(ACTION_UP, "up"), .variant = TOP_DOWN},
    {ANIMATION(ACTION_DOWN, "down"), .variant = TOP_DOWN},
    {AMOUNT(speed, "speed", TOP_DOWN), .initial = 200},
    {MEMORY(heading, "heading", KIND_UINT32), .initial = ACTION_IDLE},

    {ROW(enable, "enable", KIND_BOOL), .initial = true},
    {0},
};

const Schema CONTROLLER_SCHEMA = {sizeof(Controller), CONTROLLER_PROPERTIES};
