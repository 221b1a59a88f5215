// Joins objects to core/physics.
#pragma once

#include "core/sim/scene.h"

// A BodyState begins with `uint32_t object`. Its rows are PART_BODY, and named "body.NAME".
extern const Schema BODY_SCHEMA;
extern const Schema CONTACT_SCHEMA;

// Once an object with a body has its values.
void body_created(Self self);
// Step 3 of a tick, which raises the events of contact. No object of the scene is dead.
bool bodies_step(World *world, Scene *scene, Error *err);
// Outlines bodies and solid tiles.
void bodies_draw_debug(World *world, Scene *scene, Canvas *canvas);
void physics_destroy(struct Physics *physics); // A world's scratch. Accepts NULL.
