#include "core/sim/bodies/bodies.h"

#include "core/base/memory.h"
#include "core/physics/prefetch.h"
#include "core/physics/space.h"
#include "core/sim/bodies/bodies_drift.h"
#include "core/sim/bodies/bodies_place.h"
#include "core/sim/world/directory.h"

_Static_assert(NOBODY == NO_INDEX, "Contacts name objects by their indices");

enum { FREE_PAIR_SIDES = 16 }; // For an average body, before sides count as candidate pairs.

typedef struct Physics {
    Space space;
    ARRAY(TileSource) sources;
    Handles found;
    Drift drift;
    // What the space's pair table was made for.
    const Scene *scene;
    uint64_t revision;
} Physics;

static void physics_destroy(void *data) {
    Physics *physics = data;
    space_free(&physics->space);
    ARRAY_FREE(&physics->sources);
    ARRAY_FREE(&physics->found);
    drift_free(&physics->drift);
    mem_free(physics);
}

static inline Physics *physics_of(const World *world) {
    return world->physics.data;
}

static bool add_side(World *world, Scene *scene, Target target) {
    Physics *physics = physics_of(world);
    Space *space = &physics->space;
    physics->found.count = 0;
    if (!world_find(world, target, NULL, &physics->found)) {
        return effort_no_memory(&space->effort);
    }
    ARRAY_EACH(handle, &physics->found) {
        Self self = world_self(world, *handle);
        if (self.scene == scene && self.object->body != NO_INDEX &&
            !pair_table_add(&space->pair_table, self.object->body)) {
            return effort_no_memory(&space->effort);
        }
    }
    // A large group that is named in very many pairs is paid for in each.
    int64_t repeated =
        space->pair_table.members.count - (int64_t)FREE_PAIR_SIDES * scene->bodies.count;
    return effort_allows_pairs(&space->effort, repeated) &&
           (pair_table_end_side(&space->pair_table) || effort_no_memory(&space->effort)) &&
           effort_spend(&space->effort, 1 + (int64_t)physics->found.count);
}

static bool add_pairs(World *world, Scene *scene, const TargetPair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!add_side(world, scene, pairs[i].a) || !add_side(world, scene, pairs[i].b)) {
            return false;
        }
    }
    return true;
}

// The body of the nearest container around `object` that has one; or NO_INDEX.
static uint32_t carrier_of(const Scene *scene, uint32_t object) {
    const Object *objects = scene->objects.items;
    do {
        object = objects[object].parent;
    } while (object != NO_INDEX && objects[object].body == NO_INDEX);
    return object == NO_INDEX ? NO_INDEX : objects[object].body;
}

// Riders and their carriers get slots as a side that is paired with nobody. Until the pair table is
// finished they go by their bodies' numbers.
static bool add_riders(const Scene *scene, Space *space) {
    bool ok = true;
    space->riders.count = 0;
    for (uint32_t body = 0; ok && body < scene->bodies.count; body++) {
        uint32_t carrier = carrier_of(scene, scene->bodies.items[body].object);
        if (carrier != NO_INDEX) {
            uint32_t at = rows_lower_bound(&space->riders.any, sizeof(Rider), carrier);
            bool rides = at < space->riders.count && space->riders.items[at].slot == carrier;
            ok = ARRAY_PUSH(
                     &space->riders,
                     (Rider){.slot = body, .carrier = carrier, .above = rides ? at : NO_SLOT}) &&
                 pair_table_add(&space->pair_table, body) &&
                 pair_table_add(&space->pair_table, carrier);
        }
    }
    return ok && pair_table_end_side(&space->pair_table) && pair_table_end_side(&space->pair_table);
}

// Who is paired with whom changes only when objects come or go.
static bool refresh_pair_table(World *world, Scene *scene) {
    Physics *physics = physics_of(world);
    Space *space = &physics->space;
    const PhysicsSpec *spec = &scene->spec->physics;
    if (physics->scene == scene && physics->revision == world->revision) {
        return true;
    }
    physics->scene = NULL;
    pair_table_clear(&space->pair_table);
    if (!add_pairs(world, scene, spec->colliders.items, spec->colliders.count) ||
        !add_pairs(world, scene, spec->overlaps.items, spec->overlaps.count)) {
        return false;
    }
    if (!add_riders(scene, space) || !pair_table_finish(&space->pair_table, scene->bodies.count) ||
        !ARRAY_RESERVE(&space->movers, space->pair_table.bodies.count)) {
        return effort_no_memory(&space->effort);
    }
    ARRAY_EACH(rider, &space->riders) {
        rider->slot = space->pair_table.slot_of_body.items[rider->slot];
        rider->carrier = space->pair_table.slot_of_body.items[rider->carrier];
    }
    space->movers.count = space->pair_table.bodies.count;
    space->collider_sides = 2 * spec->colliders.count;
    physics->scene = scene;
    physics->revision = world->revision;
    return true;
}

static bool gather_tiles(World *world, Scene *scene) {
    Physics *physics = physics_of(world);
    Space *space = &physics->space;
    space->grids.count = 0;
    if (!ARRAY_RESERVE(&space->grids, scene->tilemaps.count) ||
        !ARRAY_RESERVE(&physics->sources, scene->tilemaps.count)) {
        return effort_no_memory(&space->effort);
    }
    ARRAY_EACH(object, &scene->tilemaps) {
        uint32_t next = space->grids.count;
        space->grids.count += !scene->objects.items[*object].dead &&
                              place_tiles(scene_self(scene, *object), &physics->sources.items[next],
                                          &space->grids.items[next]);
    }
    return true;
}

bool bodies_begin(World *world, Scene *scene, Error *err) {
    if (physics_of(world)) {
        physics_of(world)->drift.starts.count = 0;
    }
    return bodies_resume(world, scene, err);
}

void bodies_suspend(World *world, Scene *scene) {
    if (physics_of(world)) {
        drift_suspend(&physics_of(world)->drift, scene);
    }
}

bool bodies_resume(World *world, Scene *scene, Error *err) {
    if (!scene->bodies.count) {
        return true;
    }
    if (!physics_of(world)) {
        world->physics = (Workspace){MEM_NEW(Physics), physics_destroy};
    }
    return (physics_of(world) && drift_begin(&physics_of(world)->drift, scene)) ||
           error_no_memory(err);
}

static bool prepare(World *world, Scene *scene, Error *err) {
    Space *space = &physics_of(world)->space;
    const PhysicsSpec *spec = &scene->spec->physics;
    Rect bounds = spec->bounds;
    space->effort = (Effort){.limits = world_limits(world), .halt = world->halt, .err = err};
    space->forces = (Forces){1 / world->document->tick_rate, {spec->gravity.x, spec->gravity.y}};
    space->bounds =
        (Box){{bounds.x, bounds.y}, {bounds.x + bounds.width, bounds.y + bounds.height}};
    return refresh_pair_table(world, scene) && gather_tiles(world, scene) &&
           (drift_measure(&physics_of(world)->drift, scene, space) || error_no_memory(err));
}

// A body under direct control has moved by whatever has happened to its object since the last tick.
static void trace_direct_move(Self self, BodyState *state, Mover *mover) {
    Point position = object_world_position(self);
    const double now[AXIS_COUNT] = {position.x, position.y};
    mover->before = mover->box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box_shift(&mover->before, axis, state->last[axis] - now[axis]);
        store_finite(&state->last[axis], now[axis]);
    }
}

static inline bool is_moving(const Mover *mover) {
    return mover->is_present && !mover->is_static;
}

// The position of the pass through a scene's bodies.
typedef struct BodyCursor {
    Self self;
    uint32_t body, slot;
} BodyCursor;

// A large scene outgrows the CPU's caches, and its time then goes in waiting for memory. So rows
// are asked for ahead, and in small batches, because memory takes only a few requests at once.
enum { LARGE_SCENE = 12000, LARGE_SCENE_BATCH = 4, AHEAD = 8 };

// Each row tells where the next one is, so they are asked for in turn.
static inline void prefetch_ahead(const Scene *scene, const BodyState *state) {
    if (scene->bodies.count >= LARGE_SCENE &&
        scene->bodies.items + scene->bodies.count - state > 3 * AHEAD) {
        const Object *objects = scene->objects.items;
        prefetch(&state[3 * AHEAD], sizeof *state);
        prefetch(&objects[state[2 * AHEAD].object], sizeof *objects);
        prefetch(scene->pool.items + objects[state[AHEAD].object].own, 1);
    }
}

static inline void load_mover(BodyCursor *cursor, BodyState *state, uint32_t slot, Mover *mover) {
    Body *body = &state->body;
    prefetch_ahead(cursor->self.scene, state);
    cursor->self.object = &cursor->self.scene->objects.items[state->object];
    mover->is_present = place_body(&cursor->self, state, &mover->box) && body->enable;
    mover->body = body;
    mover->id = state->object;
    mover->slot = slot;
    mover->is_round = state->radius > 0;
    mover->is_static = body->is_static;
    mover->is_one_way = body->one_way && body_is_immovable(body);
    mover->moved[AXIS_X] = mover->moved[AXIS_Y] = 0;
    memset(body->blocked, 0, sizeof body->blocked);
    memset(body->touching, 0, sizeof body->touching);
    if (body->direct_control) {
        trace_direct_move(cursor->self, state, mover);
    }
    if (state->angular_velocity != 0 && is_moving(mover)) {
        double turn =
            state->angular_velocity * physics_of(cursor->self.scene->world)->space.forces.dt;
        double *rotation = &cursor->self.object->rotation;
        store_finite(rotation, *rotation + maths_radians(turn));
    }
}

static inline void store_mover(Scene *scene, const Mover *mover) {
    Object *object = &scene->objects.items[mover->id];
    if (object->parent != NO_INDEX) {
        move_in_parent((Self){scene, object}, mover->moved);
    } else {
        store_finite(&object->x, object->x + mover->moved[AXIS_X]);
        store_finite(&object->y, object->y + mover->moved[AXIS_Y]);
    }
}

static void store_paired_movers(Scene *scene, const Space *space) {
    const Mover *movers = space->movers.items;
    for (uint32_t slot = 0; slot < space->movers.count; slot++) {
        if (slot + 4 * AHEAD < space->movers.count) {
            const Object *later = &scene->objects.items[movers[slot + 2 * AHEAD].id];
            prefetch(&movers[slot + 4 * AHEAD], sizeof *movers);
            prefetch(&later->x, 1);
            prefetch(&later->parent, 1);
        }
        if (is_moving(&movers[slot])) {
            store_mover(scene, &movers[slot]);
        }
    }
}

// Moves the next batch of bodies. One that is in no pair is written back at once, so its Mover
// lives on the stack.
static void move_batch(BodyCursor *cursor, Space *space) {
    Scene *scene = cursor->self.scene;
    const Indices *paired = &space->pair_table.bodies;
    Mover alone[SPACE_BATCH], *batch[SPACE_BATCH] = {0};
    uint32_t count = 0, body = cursor->body, slot = cursor->slot;
    uint32_t size = scene->bodies.count >= LARGE_SCENE ? LARGE_SCENE_BATCH : SPACE_BATCH;
    for (uint32_t i = 0; i < size && body < scene->bodies.count; i++, body++) {
        bool is_paired = slot < paired->count && paired->items[slot] == body;
        Mover *mover = is_paired ? &space->movers.items[slot++] : &alone[i];
        if (!is_paired) {
            load_mover(cursor, &scene->bodies.items[body], NO_SLOT, mover);
        }
        if (is_moving(mover)) {
            batch[count++] = mover;
        }
    }
    cursor->body = body;
    cursor->slot = slot;
    space_move(space, batch, count);
    for (uint32_t i = 0; i < count; i++) {
        if (batch[i]->slot == NO_SLOT) {
            store_mover(scene, batch[i]);
        }
    }
}

// The cell of a contact with tiles, as its tilemap numbers it.
static Point cell_of(const Space *space, const Touch *touch) {
    uint32_t at = 0;
    LOWER_BOUND(at, space->grids.count, i, space->grids.items[i].id < touch->contact.b)
    const TileSource *source = space->grids.items[at].context;
    return (Point){source->first[AXIS_X] + touch->cell[AXIS_X] * source->step[AXIS_X],
                   source->first[AXIS_Y] + touch->cell[AXIS_Y] * source->step[AXIS_Y]};
}

static bool raise_events(World *world, Scene *scene, const Space *space, Error *err) {
    static const EventType TYPES[] = {
        [CONTACT_COLLIDE] = EVENT_COLLIDE,
        [CONTACT_OVERLAP] = EVENT_OVERLAP,
        [CONTACT_TILES] = EVENT_COLLIDE,
        [CONTACT_EDGE] = EVENT_WORLD_BOUNDS,
    };
    static const Atom SIDES[] = {ATOM_UP, ATOM_DOWN, ATOM_LEFT, ATOM_RIGHT};
    uint32_t index = (uint32_t)(scene - world->scenes);
    // Ends come first, so that a body which goes from one zone to the next is last heard entering.
    ARRAY_EACH(contact, &space->contacts.ended) {
        if (!world_raise(world, (Event){EVENT_OVERLAP_END, index, contact->a, .b = contact->b},
                         err)) {
            return false;
        }
    }
    ARRAY_EACH(touch, &space->contacts.begun) {
        const Contact *contact = &touch->contact;
        Point cell = contact->kind == CONTACT_TILES     ? cell_of(space, touch)
                     : contact->kind == CONTACT_COLLIDE ? (Point){NO_VALUE, NO_VALUE}
                                                        : (Point){0};
        Event event = {.type = TYPES[contact->kind],
                       .scene = index,
                       .a = contact->a,
                       .b = contact->b,
                       .name = contact->kind == CONTACT_OVERLAP ? 0 : SIDES[touch->side],
                       .x = cell.x,
                       .y = cell.y};
        if (!world_raise(world, event, err)) {
            return false;
        }
    }
    return true;
}

bool bodies_step(World *world, Scene *scene, Error *err) {
    if (!scene->bodies.count) {
        return true;
    }
    if (!prepare(world, scene, err)) {
        return false;
    }
    Space *space = &physics_of(world)->space;
    BodyCursor cursor = {.self = {scene, NULL}};
    for (uint32_t slot = 0; slot < space->movers.count; slot++) {
        BodyState *state = &scene->bodies.items[space->pair_table.bodies.items[slot]];
        load_mover(&cursor, state, slot, &space->movers.items[slot]);
    }
    space_begin(space);
    while (cursor.body < scene->bodies.count) {
        move_batch(&cursor, space);
    }
    if (!space_finish(space, scene->contacts.items, scene->contacts.count)) {
        return false;
    }
    store_paired_movers(scene, space);
    return (ARRAY_ASSIGN(&scene->contacts, &space->contacts.now) || error_no_memory(err)) &&
           raise_events(world, scene, space, err);
}
