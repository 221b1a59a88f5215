#include "core/sim/bodies.h"

#include "core/base/memory.h"
#include "core/physics/space.h"
#include "core/sim/bodies_place.h"
#include "core/sim/directory.h"

_Static_assert(NOBODY == NO_INDEX, "Contacts name objects by their indices");

typedef struct Physics {
    Space space;
    ARRAY(TileSource) sources;
    Handles found;
    // What the space's roster was made for.
    const Scene *scene;
    uint64_t revision;
} Physics;

void physics_destroy(Physics *physics) {
    if (physics) {
        space_free(&physics->space);
        ARRAY_FREE(&physics->sources);
        ARRAY_FREE(&physics->found);
        mem_free(physics);
    }
}

static bool enrol_team(World *world, Scene *scene, Target target) {
    Physics *physics = world->physics;
    Space *space = &physics->space;
    physics->found.count = 0;
    if (!world_find(world, target, NULL, &physics->found)) {
        return effort_no_memory(&space->effort);
    }
    ARRAY_EACH (handle, &physics->found) {
        Self self = world_self(world, *handle);
        if (self.scene == scene && self.object->body != NO_INDEX &&
            !roster_add(&space->roster, self.object->body)) {
            return effort_no_memory(&space->effort);
        }
    }
    return (roster_end_team(&space->roster) || effort_no_memory(&space->effort)) &&
           effort_spend(&space->effort, 1 + (int64_t)physics->found.count);
}

static bool enrol_pairs(World *world, Scene *scene, const TargetPair *pairs, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        if (!enrol_team(world, scene, pairs[i].a) || !enrol_team(world, scene, pairs[i].b)) {
            return false;
        }
    }
    return true;
}

// Who is paired with whom changes only when objects come or go.
static bool refresh_roster(World *world, Scene *scene) {
    Physics *physics = world->physics;
    Space *space = &physics->space;
    const PhysicsSpec *spec = &scene->spec->physics;
    if (physics->scene == scene && physics->revision == world->revision) {
        return true;
    }
    physics->scene = NULL;
    roster_clear(&space->roster);
    if (!enrol_pairs(world, scene, spec->colliders.items, spec->colliders.count) ||
        !enrol_pairs(world, scene, spec->overlaps.items, spec->overlaps.count)) {
        return false;
    }
    if (!roster_finish(&space->roster, scene->bodies.count) ||
        !ARRAY_RESERVE(&space->movers, space->roster.bodies.count)) {
        return effort_no_memory(&space->effort);
    }
    space->movers.count = space->roster.bodies.count;
    space->collider_teams = 2 * spec->colliders.count;
    physics->scene = scene;
    physics->revision = world->revision;
    return true;
}

static bool gather_tiles(World *world, Scene *scene) {
    Physics *physics = world->physics;
    Space *space = &physics->space;
    space->grids.count = 0;
    if (!ARRAY_RESERVE(&space->grids, scene->tilemaps.count) ||
        !ARRAY_RESERVE(&physics->sources, scene->tilemaps.count)) {
        return effort_no_memory(&space->effort);
    }
    ARRAY_EACH (object, &scene->tilemaps) {
        uint32_t next = space->grids.count;
        space->grids.count += place_tiles(scene_self(world, scene, *object),
                                          &physics->sources.items[next], &space->grids.items[next]);
    }
    return true;
}

static bool prepare(World *world, Scene *scene, Error *err) {
    if (!world->physics) {
        world->physics = MEM_NEW(Physics);
    }
    if (!world->physics) {
        return error_no_memory(err);
    }
    Space *space = &world->physics->space;
    const PhysicsSpec *spec = &scene->spec->physics;
    Rect bounds = spec->bounds;
    space->effort = (Effort){.limits = world_limits(world), .halt = world->halt, .err = err};
    space->forces = (Forces){1 / world->document->tick_rate, {spec->gravity.x, spec->gravity.y}};
    space->bounds =
        (Box){{bounds.x, bounds.y}, {bounds.x + bounds.width, bounds.y + bounds.height}};
    return refresh_roster(world, scene) && gather_tiles(world, scene);
}

// Its move is all that has happened to its object since the last tick.
static void trace_direct_move(Self self, BodyState *state, Mover *mover) {
    Point position = world_position(self);
    const double now[AXIS_COUNT] = {position.x, position.y};
    mover->before = mover->box;
    for (int axis = 0; axis < AXIS_COUNT; axis++) {
        box_shift(&mover->before, axis, state->last[axis] - now[axis]);
        store_finite(&state->last[axis], now[axis]);
    }
}

static inline void take_up(World *world, Scene *scene, BodyState *state, uint32_t slot,
                           Mover *mover) {
    Self self = scene_self(world, scene, state->object);
    Body *body = &state->body;
    memset(body->blocked, 0, sizeof body->blocked);
    memset(body->touching, 0, sizeof body->touching);
    mover->body = body;
    mover->id = state->object;
    mover->slot = slot;
    mover->is_round = state->radius > 0;
    mover->moved[AXIS_X] = mover->moved[AXIS_Y] = 0;
    mover->is_present = place_body(self, state, &mover->box) && body->enable;
    if (body->direct_control) {
        trace_direct_move(self, state, mover);
    }
}

static inline bool is_moving(const Mover *mover) {
    return mover->is_present && !mover->body->is_static;
}

static inline void put_down(World *world, Scene *scene, const BodyState *state,
                            const Mover *mover) {
    Self self = scene_self(world, scene, state->object);
    Object *object = self.object;
    if (object->parent != NO_INDEX) {
        move_in_parent(self, mover->moved);
    } else {
        store_finite(&object->x, object->x + mover->moved[AXIS_X]);
        store_finite(&object->y, object->y + mover->moved[AXIS_Y]);
    }
    if (state->angular_velocity != 0) {
        double turn = maths_radians(state->angular_velocity * world->physics->space.forces.dt);
        store_finite(&object->rotation, object->rotation + turn);
    }
}

// A body in no pair is moved from start to end while it is in the cache, and needs no storage.
static void move_all(World *world, Scene *scene, Space *space) {
    const Indices *paired = &space->roster.bodies;
    uint32_t slot = 0;
    for (uint32_t i = 0; i < scene->bodies.count; i++) {
        BodyState *state = &scene->bodies.items[i];
        if (slot < paired->count && paired->items[slot] == i) {
            Mover *mover = &space->movers.items[slot++];
            if (is_moving(mover)) {
                space_move(space, mover);
            }
            continue;
        }
        Mover alone;
        take_up(world, scene, state, NO_SLOT, &alone);
        if (is_moving(&alone)) {
            space_move(space, &alone);
            put_down(world, scene, state, &alone);
        }
    }
}

static bool raise_events(World *world, Scene *scene, const Contacts *contacts, Error *err) {
    static const EventType TYPES[] = {
        [CONTACT_COLLIDE] = EVENT_COLLIDE,
        [CONTACT_OVERLAP] = EVENT_OVERLAP,
        [CONTACT_TILES] = EVENT_COLLIDE,
        [CONTACT_EDGE] = EVENT_WORLD_BOUNDS,
    };
    static const Atom SIDES[] = {ATOM_UP, ATOM_DOWN, ATOM_LEFT, ATOM_RIGHT};
    ARRAY_EACH (contact, &contacts->begun) {
        Event event = {.type = TYPES[contact->kind],
                       .scene = (uint32_t)(scene - world->scenes),
                       .a = contact->a,
                       .b = contact->b,
                       .name = contact->kind == CONTACT_EDGE ? SIDES[contact->side] : 0};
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
    Space *space = &world->physics->space;
    const uint32_t *paired = space->roster.bodies.items;
    for (uint32_t slot = 0; slot < space->movers.count; slot++) {
        take_up(world, scene, &scene->bodies.items[paired[slot]], slot, &space->movers.items[slot]);
    }
    space_begin(space);
    move_all(world, scene, space);
    if (!space_finish(space, scene->contacts.items, scene->contacts.count)) {
        return false;
    }
    ARRAY_EACH (mover, &space->movers) {
        if (is_moving(mover)) {
            put_down(world, scene, &scene->bodies.items[paired[mover->slot]], mover);
        }
    }
    return (ARRAY_ASSIGN(&scene->contacts, &space->contacts.now) || error_no_memory(err)) &&
           raise_events(world, scene, &space->contacts, err);
}
