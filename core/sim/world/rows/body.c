// The schemas of bodies and contacts.
#include "core/sim/world/scene.h"

#include <float.h>

static double size_along(Self self, int axis) {
    return body_size(self_body(self), object_size(self), axis);
}

static double get_width(Self self) {
    return size_along(self, AXIS_X);
}

static double get_height(Self self) {
    return size_along(self, AXIS_Y);
}

void body_created(Self self) {
    BodyState *state = self_body(self);
    if (state->body.direct_control) {
        Point position = object_world_position(self);
        store_finite(&state->last[AXIS_X], position.x);
        store_finite(&state->last[AXIS_Y], position.y);
    }
}

// A body's first move under direct control counts from where it is now.
static bool set_direct_control(Self self, double value, Error *err) {
    (void)err;
    Body *body = &self_body(self)->body;
    if (body->direct_control != (value != 0)) {
        body->direct_control = value != 0;
        body_created(self);
    }
    return true;
}

#define NUMBER(member, name) FIELD(BodyState, member, "body." name, KIND_NUMBER), .part = PART_BODY
#define AMOUNT(member, name) NUMBER(member, name), .max = DBL_MAX
#define SWITCH(member, name) \
    FIELD(BodyState, body.member, "body." name, KIND_BOOL), .part = PART_BODY
#define FLAG(member, name) SWITCH(member, name), .flags = PROPERTY_READ_ONLY

static const Property BODY_PROPERTIES[] = {
    {FIELD(BodyState, object, "body.object", KIND_OBJECT), .part = PART_BODY,
     .flags = PROPERTY_INTERNAL},
    {AMOUNT(size[AXIS_X], "width"), .initial = NO_VALUE, .get = get_width},
    {AMOUNT(size[AXIS_Y], "height"), .initial = NO_VALUE, .get = get_height},
    {AMOUNT(radius, "radius")},
    {NUMBER(offset[AXIS_X], "offsetX")},
    {NUMBER(offset[AXIS_Y], "offsetY")},
    {NUMBER(body.velocity[AXIS_X], "velocityX")},
    {NUMBER(body.velocity[AXIS_Y], "velocityY")},
    {NUMBER(body.acceleration[AXIS_X], "accelerationX")},
    {NUMBER(body.acceleration[AXIS_Y], "accelerationY")},
    {NUMBER(body.gravity[AXIS_X], "gravityX")},
    {NUMBER(body.gravity[AXIS_Y], "gravityY")},
    {AMOUNT(body.drag[AXIS_X], "dragX")},
    {AMOUNT(body.drag[AXIS_Y], "dragY")},
    {AMOUNT(body.bounce[AXIS_X], "bounceX")},
    {AMOUNT(body.bounce[AXIS_Y], "bounceY")},
    {NUMBER(angular_velocity, "angularVelocity")},
    {AMOUNT(body.max_velocity[AXIS_X], "maxVelocityX"), .initial = 10000},
    {AMOUNT(body.max_velocity[AXIS_Y], "maxVelocityY"), .initial = 10000},
    {AMOUNT(body.max_speed, "maxSpeed"), .min = -1, .initial = NO_VALUE},
    {NUMBER(body.mass, "mass"), .min = 1e-12, .max = 1e30, .initial = 1},
    {NUMBER(body.friction_x, "frictionX"), .initial = 1},
    {SWITCH(enable, "enable"), .initial = true},
    {SWITCH(allow_gravity, "allowGravity"), .initial = true},
    {SWITCH(pushable, "pushable"), .initial = true},
    {SWITCH(collide_tiles, "collideTiles"), .initial = true},
    {SWITCH(is_static, "static")},
    {SWITCH(immovable, "immovable")},
    {SWITCH(use_damping, "useDamping")},
    {SWITCH(collide_world_bounds, "collideWorldBounds")},
    {SWITCH(direct_control, "directControl"), .set = set_direct_control},
    {FLAG(blocked[SIDE_UP], "blocked.up")},
    {FLAG(blocked[SIDE_DOWN], "blocked.down")},
    {FLAG(blocked[SIDE_LEFT], "blocked.left")},
    {FLAG(blocked[SIDE_RIGHT], "blocked.right")},
    {FLAG(touching[SIDE_UP], "touching.up")},
    {FLAG(touching[SIDE_DOWN], "touching.down")},
    {FLAG(touching[SIDE_LEFT], "touching.left")},
    {FLAG(touching[SIDE_RIGHT], "touching.right")},
    {NUMBER(last[AXIS_X], "lastX"), .flags = PROPERTY_INTERNAL},
    {NUMBER(last[AXIS_Y], "lastY"), .flags = PROPERTY_INTERNAL},
    {SWITCH(one_way, "oneWay")},
    {0},
};

const Schema BODY_SCHEMA = {sizeof(BodyState), BODY_PROPERTIES};

static const Property CONTACT_PROPERTIES[] = {
    {FIELD(Contact, a, "a", KIND_OBJECT)},
    {FIELD(Contact, b, "b", KIND_OBJECT), .initial = NO_INDEX},
    {FIELD(Contact, kind, "kind", KIND_UINT32)},
    {FIELD(Contact, side, "side", KIND_UINT32)},
    {0},
};

const Schema CONTACT_SCHEMA = {sizeof(Contact), CONTACT_PROPERTIES};
