// The insides of a world, for the parts of the simulation and the object types.
//
// State is tables of plain rows. A row points only at what is immutable and outlives every world,
// and each table has a Schema. So copying, hashing, saving and sweeping away the dead are written
// once, for all tables.
#pragma once

#include "core/sim/world/world.h"

// A row whose STORE_OBJECT member names a dead object goes with it. Most tables begin with the
// index of the object that the row belongs to.

typedef struct Membership {
    uint32_t object; // The table is sorted by this.
    Atom group;
} Membership;

typedef struct RuleState {
    bool spent;        // It is `once`, or a timer's `after`, and has fired.
    int64_t next_tick; // For a timer, on its scene's clock.
} RuleState;

struct Scene {
    int64_t clock;   // Ticks for which it has run.
    uint32_t camera; // The index of an object of CAMERA_TYPE.

    ARRAY(Object) objects; // In order of creation.
    ARRAY(uint64_t) pool;  // Their types' own structs.
    ARRAY(Membership) memberships;
    ARRAY(struct BodyState) bodies; // In order of creation, as are the controllers.
    ARRAY(struct Controller) controllers;
    ARRAY(struct Contact) contacts;
    ARRAY(struct Rate) rates;
    ARRAY(struct Bind) binds;
    ARRAY(struct Tween) tweens;
    ARRAY(struct Track) tracks;
    ARRAY(struct Stop) stops;
    ARRAY(RuleState) rules; // One for each of its spec's.

    // These follow from the rest.
    World *world;
    const SceneSpec *spec;
    uint32_t dead_count;
    ARRAY(uint32_t) steppers; // The objects whose type has `step`,
    ARRAY(uint32_t) tilemaps; // those whose type has `solids`,
    ARRAY(uint32_t) keepers;  // and those whose type has items.
};

typedef struct Handle {
    uint32_t scene, object;
} Handle;

typedef ARRAY(Handle) Handles;

// Finds objects and players by name. It follows from the rest of the world.
typedef struct Directory {
    ARRAY(struct Listing) listings; // By atom; it may stop short.
    ARRAY(struct Entry) entries;
} Directory;

struct World {
    int64_t tick;
    uint32_t current; // The index of a scene.
    bool paused;
    int64_t numbered; // How many objects have been given an id such as "_1".
    Scene *scenes;
    ARRAY(struct Player) players;
    ARRAY(struct Key) keys;
    ARRAY(Event) events; // Of this tick.
    Atoms atoms;         // Its parent is the document's pool.

    // These follow from the rest.
    Document *document;
    uint32_t scene_count;
    Directory directory;
    uint32_t next_command; // In the timeline.
    uint32_t heard;        // How many of the events the rules have had.
    int64_t live_objects, live_tweens, live_tracks;
    size_t atoms_kept; // The pool's weight after it was last collected.

    // Scratch, which is never copied.
    const Halt *halt; // During a step or a command.
    int64_t work; // Commands that rules have run, and links that chains have begun, in this step or
                  // command.
    // Changes whenever an object is made, destroyed or renumbered, or the world is assigned to.
    uint64_t revision;
    bool out_of_memory; // Memory ran out in `measure`, which cannot say so: the work at hand must
                        // fail.
    int64_t particles;  // How many are alive, as counted at
    uint64_t particles_revision; // one less than this revision.
    uint32_t mark;
    int64_t quiet_until;              // No tick up to this one does more than follow a clock.
    const Rule *last_rule;            // That fired.
    Arena scratch;                    // Reset by whoever uses it.
    ARRAY(struct Listener) listeners; // To the event at hand.
    struct Physics *physics;
    struct Viewer *viewer;
};

static inline Scene *world_scene(const World *world) {
    return &world->scenes[world->current];
}

static inline Self scene_self(Scene *scene, uint32_t object) {
    return (Self){scene, &scene->objects.items[object]};
}

static inline Self world_self(World *world, Handle handle) {
    return scene_self(&world->scenes[handle.scene], handle.object);
}

static inline Handle self_handle(Self self) {
    return (Handle){(uint32_t)(self.scene - self.scene->world->scenes),
                    (uint32_t)(self.object - self.scene->objects.items)};
}

// The struct that its type's `own` schema describes.
static inline void *self_own(Self self) {
    return self.scene->pool.items + self.object->own;
}

// The member itself, if the row is a number that all objects have and that takes any value; else
// NULL. It lets the loops over tweens and rates do their commonest work without a call.
static inline double *property_slot(const Property *property, Object *object) {
    bool is_plain = property->kind == &KIND_NUMBER && property->part == PART_OBJECT &&
                    !property->set && property->max == 0;
    return is_plain ? (double *)((char *)object + property->offset) : NULL;
}

static inline const Limits *world_limits(const World *world) {
    return &world->document->engine->limits;
}

// A world without objects. Retains the document, which may still be being read.
World *world_create_empty(const Document *document, uint32_t scene_count, Error *err);
bool world_check_memory(World *world, Error *err); // Reports and clears `out_of_memory`.
// A number that no object's `mark` has yet.
uint32_t world_new_mark(World *world);

// The first row whose leading uint32_t is at least `owner`, in a table sorted by that.
uint32_t rows_lower_bound(const Array *rows, size_t row_size, uint32_t owner);
