// The insides of a world, for the parts of the simulation and the object types.
//
// State is tables of plain rows. A row points only at what is immutable and outlives every world,
// and each table has a Schema. So copying, hashing, saving and sweeping away the dead are written
// once, for all tables.
#pragma once

#include "core/sim/world/object.h"
#include "core/sim/world/rows.h"
#include "core/sim/world/world.h"

struct Scene {
    int64_t clock;   // Ticks for which the scene has run.
    uint32_t camera; // The index of an object of CAMERA_TYPE.

    ARRAY(Object) objects; // In order of creation.
    ARRAY(uint64_t) pool;  // Their types' own structs.
    ARRAY(Membership) memberships;
    ARRAY(BodyState) bodies; // In order of creation, as are the controllers.
    ARRAY(Controller) controllers;
    ARRAY(Effects) effects;
    ARRAY(Contact) contacts;
    ARRAY(Rate) rates;
    ARRAY(Bind) binds;
    ARRAY(Tween) tweens;
    ARRAY(Track) tracks;
    ARRAY(TweenStop) stops;
    ARRAY(RuleState) rules; // One for each rule of the scene's spec.
    ARRAY(BoundRow) expressions;
    ARRAY(Delay) delays;
    ARRAY(DelayObject) delay_objects;
    ARRAY(ViewScroll) view_scrolls;

    // Derived from the tables, so neither saved nor hashed.
    World *world;
    const SceneSpec *spec;
    uint32_t dead_count;
    ARRAY(uint32_t) steppers;    // The objects whose type has `step`.
    ARRAY(uint32_t) tilemaps;    // The objects whose type has `solids`.
    ARRAY(uint32_t) item_owners; // The objects whose type has items.
};

typedef struct Handle {
    uint32_t scene, object;
} Handle;

typedef ARRAY(Handle) Handles;

// Finds objects and players by name. It is derived from the tables.
typedef struct Directory {
    ARRAY(struct Listing) listings; // By atom. Atoms past its end name nothing.
    ARRAY(struct GroupEntry) entries;
} Directory;

// The objects that have changed lately: core/sim/world/dirty_list.h.
typedef struct DirtyList {
    uint64_t edition;
    bool is_open, is_last_unread;
    Handles changed;
} DirtyList;

// Memory that one part of the simulation makes on first use, and keeps from tick to tick. No result
// depends on what it holds.
typedef struct Workspace {
    void *data;
    void (*destroy)(void *data);
} Workspace;

struct World {
    // The scalars, which are copied as one block. WORLD_SCHEMA lists those to hash and save.
    int64_t tick;
    int64_t numbered; // How many objects have been given an id such as "_1".
    int64_t delays_made;
    bool paused;
    uint32_t current; // The index of the scene that is running.
    uint64_t seed;    // The document's, unless a session has its own.
    // Derived scalars.
    uint32_t next_command; // An index into the timeline.
    uint32_t heard;        // How many of `events` have been offered to the rules.
    uint32_t mark;         // The latest result of world_new_mark.
    int64_t live_objects, live_tweens, live_tracks; // In all scenes, for the limits.
    size_t atoms_kept; // The weight of `atoms` after their last collection.

    Scene *scenes; // The first member that is not a scalar.
    ARRAY(Player) players;
    ARRAY(Key) keys;
    ARRAY(PlayerAxis) axes;
    ARRAY(Event) events;    // Of this tick.
    ARRAY(DataMember) data; // Sorted by the bytes of the keys.
    ARRAY(DiceBits) dice;
    Atoms atoms; // Their parent is the document's pool.
    // While the scene comes in by a transition from its own earlier run: the world as that run left
    // it. It is only ever drawn, and has no `before_restart` itself. Else NULL.
    World *before_restart;

    // Derived.
    Document *document;
    uint32_t scene_count;
    Directory directory;

    // Scratch, which is never copied.
    const Halt *halt; // During a step or a command.
    // Commands that rules have run, and links that chains have begun, in this step or command.
    int64_t work;
    int64_t *script_steps; // While Lua is running.
    // Changes whenever an object is made, destroyed or renumbered, or the world is assigned to.
    uint64_t revision;
    bool out_of_memory;          // Set by a type's `measure`, which has no way to return an error.
    int64_t particles;           // A cached count of the living particles.
    uint64_t particles_revision; // One more than the `revision` at which they were counted.
    int64_t quiet_until;         // A seek may leap over the ticks up to this one.
    const Rule *last_rule;       // The latest to fire, which is blamed for an endless cascade.
    Arena scratch;               // Reset by whoever uses it.
    ARRAY(RuleListener) listeners; // Of the event that the rules are hearing.
    DirtyList dirty;
    Workspace physics, script, queries, conditions, viewer;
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

// The object's own struct, which its type's `own` schema describes.
static inline void *self_own(Self self) {
    return self.scene->pool.items + self.object->own;
}

static inline BodyState *self_body(Self self) {
    return &self.scene->bodies.items[self.object->body];
}

// For an object whose `effects` is not NO_INDEX.
static inline Effects *self_effects(Self self) {
    return &self.scene->effects.items[self.object->effects];
}

// A player's name, or 0.
static inline Atom object_owner(Self self) {
    const Object *object = self.object;
    return object->owner || object->controller == NO_INDEX
               ? object->owner
               : self.scene->controllers.items[object->controller].player;
}

static inline Camera *scene_camera(Scene *scene) {
    return self_own(scene_self(scene, scene->camera));
}

// The address of the object's member, for a common property that takes any number; else NULL. With
// it, the loops over tweens and rates do their commonest work without a call.
static inline double *property_slot(const Property *property, Object *object) {
    bool is_plain = property->kind == &KIND_NUMBER && property->part == PART_OBJECT &&
                    !property->set && property->max == 0;
    return is_plain ? (double *)((char *)object + property->offset) : NULL;
}

static inline const Limits *world_limits(const World *world) {
    return &world->document->engine->limits;
}

// For work that grows with an object's contents, such as measuring a text. If a script has caused
// it, it counts toward --max-script-steps. A step is about 10 ns, and no cache may change `steps`.
static inline void world_count_steps(const World *world, size_t steps) {
    if (world->script_steps) {
        *world->script_steps += (int64_t)steps;
    }
}

// A world without objects. Retains the document, which may still be being read.
World *world_create_empty(const Document *document, uint32_t scene_count, Error *err);
// Replaces `before_restart` by the world as it is now, which may be in the middle of a tick.
bool world_hold_still(World *world, Error *err);
void world_drop_held(World *world);
bool world_check_memory(World *world, Error *err); // Reports and clears `out_of_memory`.
// Queues an event for the rules and for state.
bool world_raise(World *world, Event event, Error *err);
// A number that no object's `mark` has yet.
uint32_t world_new_mark(World *world);

// The first row whose leading uint32_t is at least `owner`, in a table sorted by that.
uint32_t rows_lower_bound(const Array *rows, size_t row_size, uint32_t owner);
