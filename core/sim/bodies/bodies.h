// Joins objects to core/physics.
#pragma once

#include "core/physics/body.h"
#include "core/physics/contacts.h"
#include "core/sim/world/scene.h"

typedef struct BodyState {
    uint32_t object;
    Body body;
    // Before scaling. Without a size it has its object's, and without a radius it is a box.
    double size[AXIS_COUNT], offset[AXIS_COUNT], radius;
    double angular_velocity;
    double last[AXIS_COUNT]; // Under direct control: where its object last was in the world.
} BodyState;

// A BodyState begins with `uint32_t object`. Its rows are PART_BODY, and named "body.NAME".
extern const Schema BODY_SCHEMA;
// A Contact's `a` and `b` are indices of objects. The table is in no order.
extern const Schema CONTACT_SCHEMA;

static inline BodyState *self_body(Self self) {
    return &self.scene->bodies.items[self.object->body];
}

// Once an object with a body has its values.
void body_created(Self self);
// Before step 1 of a tick: notes where the bodies are.
bool bodies_begin(World *world, Scene *scene, Error *err);
// Step 3 of a tick, which raises the events of contact. No object of the scene is dead.
bool bodies_step(World *world, Scene *scene, Error *err);
// Outlines bodies and solid tiles.
void bodies_draw_debug(Scene *scene, Canvas *canvas);
void physics_destroy(struct Physics *physics); // A world's scratch. Accepts NULL.
