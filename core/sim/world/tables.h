// The tables that make up a world, for the code that treats them all alike.
#pragma once

#include "core/sim/world/scene.h"

typedef struct Table {
    const char *name; // In snapshots. NULL ends a list of tables.
    size_t offset;    // Of its Array, in a Scene or a World.
    const Schema *schema;
} Table;

// Objects are in neither list, because their rows differ by type.
extern const Table SCENE_TABLES[], WORLD_TABLES[];
// The World's own scalars, as one row. A new one needs only its member, and a line in this schema.
extern const Schema WORLD_SCHEMA;

static inline Array *table_rows(const Table *table, const void *owner) {
    return (Array *)((char *)owner + table->offset);
}

static inline void *row_at(const Array *rows, const Schema *schema, size_t index) {
    return (char *)rows->items + index * schema->size;
}

static inline bool property_is_stored(const Property *property) {
    return !(property->flags & PROPERTY_DERIVED);
}

// The words that an object of the type takes in its scene's pool.
static inline uint32_t type_words(const ObjectType *type) {
    return type->own.size ? (uint32_t)((type->own.size + 7) / 8) : 1;
}

// Is given `count` adjacent rows of one schema, at least one.
typedef void RowVisitor(void *user, const Schema *schema, void *rows, size_t count);
// Visits every row of the world, objects' too, always in the same order.
void world_visit(const World *world, RowVisitor *visit, void *user);

// Appends an object with its defaults, which scene_list_object must then be given. The result's
// `object` is NULL if memory runs out.
Self scene_add_object(World *world, Scene *scene, const ObjectType *type);
// Adds the newest object to its parent and the derived lists. False if memory runs out.
bool scene_list_object(Scene *scene, uint32_t object);
// Rebuilds all that is derived from the scene's tables. False if memory runs out.
bool scene_relist(World *world, Scene *scene);
void scene_clear(Scene *scene); // Keeps the storage.

// Removes dead objects and their rows, and renumbers the rest. No event may name them any more.
bool world_sweep(World *world, Error *err);
// Forgets the atoms that nothing uses, once there are enough of them to be worth it.
bool world_collect_atoms(World *world, Error *err);
