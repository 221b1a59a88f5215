// An object in a world: which properties it has, their values, and its geometry.
#pragma once

#include "core/model/specs.h"

extern const Schema OBJECT_SCHEMA;
extern const ObjectType CAMERA_TYPE; // Has none of the common properties.

// Finds a row that documents may name, by its name or alias: the type's own, a common one, or a
// body's, controller's or effect's. NULL if there is none.
const Property *type_find_property(const ObjectType *type, const char *name);
// The tables that type_find_property searches, in order. Returns how many there are.
enum { TYPE_TABLES_MAX = 5 };
size_t type_tables(const ObjectType *type, const Property *tables[TYPE_TABLES_MAX]);

bool selector_applies(const Selector *selector, Self self);
// Whether the object has the part that the property is in.
bool property_applies(const Property *property, Self self);
double property_get(const Property *property, Self self);
// Rounds and clamps a number as its row says. One that is not finite changes nothing.
bool property_set_number(const Property *property, Self self, double value, Error *err);
// Takes the value as it is: one that a kind has read, or the default.
bool property_set(const Property *property, Self self, double value, Error *err);
// The value as state shows it, for a property whose kind has `show`. False when memory runs out.
bool property_show(const Property *property, Self self, Arena *scratch, Value *out);

Size object_size(Self self); // Before scaling.
Rect object_box(Self self);  // In its own space.
// From the object's own space to its parent's, without its flips.
Affine object_transform(Self self);
Affine object_flipped(Self self, Affine transform); // Adds the object's flips.
// From the space that the object's `x` and `y` are in, to the world.
Affine object_parent_transform(Self self);
Affine object_world_transform(Self self); // From its own space to the world, with its flips.
Point object_world_position(Self self);   // Its `x` and `y`, in the world.
