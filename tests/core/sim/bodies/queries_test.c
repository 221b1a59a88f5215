#include "core/base/hash.h"
#include "core/physics/fit.h"
#include "core/physics/ray.h"
#include "core/sim/bodies/bodies_place.h"
#include "core/sim/bodies/queries.h"
#include "core/sim/logic/commands.h"
#include "core/sim/logic/lifecycle.h"
#include "core/sim/world/directory.h"
#include "tests/support/probes.h"

#include <criterion/criterion.h>

// The timeline's commands are never due. The tests run them as a script would, in mid-tick.
enum { SPAWN, SPAWN_IN_BOX, TWEEN };

static World *crowd(int count) {
    Buffer text = {0};
    buffer_add_string(
        &text, "{'prefabs': {'one': {'type': 'rectangle', 'width': 12, 'height': 8, 'group': "
               "'all', 'body': {'velocityX': 60}}}, "
               "'timeline': [{'tick': 1e6, 'do': 'spawn', 'object': {'prefab': 'one'}}, "
               "{'tick': 1e6, 'do': 'spawn', 'parent': 'box', 'object': {'prefab': 'one'}}, "
               "{'tick': 1e6, 'do': 'tween', 'tween': {'targets': 'odd', 'duration': 50, 'y': "
               "{'from': 7, 'to': 90}}}], "
               "'objects': [{'id': 'box', 'type': 'container'}, {'prefab': 'one', 'id': 'odd'},");
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, "{'prefab': 'one', 'group': ['all', '%s'], 'x': %d, 'y': %d},",
                      i % 3 ? "most" : "some", i % 50 * 20, i / 50 * 20);
    }
    buffer_add_string(&text, "]}");
    World *world = world_of(buffer_string(&text));
    buffer_free(&text);
    return world;
}

static void run(World *world, int command) {
    cr_assert(command_run(world, &world->document->timeline.items[command], NULL, &(Error){0}));
}

static void put(Self self, const char *name, double value) {
    const Property *property = type_find_property(self.object->type, name);
    if (property && property_applies(property, self)) {
        cr_assert(property_set(property, self, value, &(Error){0}));
    }
}

static Self newest(World *world) {
    return scene_self(world_scene(world), world_scene(world)->objects.count - 1);
}

// Any living object but the camera and `box`.
static Self anyone(World *world, Rng *rng) {
    for (Scene *scene = world_scene(world);;) {
        Self self = scene_self(scene, rng_below(rng, scene->objects.count));
        if (!self.object->dead && self.object->body != NO_INDEX) {
            return self;
        }
    }
}

// On a coarse grid, so that there are ties.
static double anywhere(Rng *rng) {
    return rng_below(rng, 30) * 10.0;
}

static void change_something(World *world, Rng *rng) {
    Self self = anyone(world, rng);
    switch (rng_below(rng, 10)) {
    case 0:
        object_destroy(self);
        break;
    case 1:
        run(world, rng_below(rng, 4) ? SPAWN : SPAWN_IN_BOX);
        put(newest(world), "y", anywhere(rng));
        break;
    case 2:
        put(object_named(world, "box"), rng_below(rng, 2) ? "x" : "y", anywhere(rng));
        break;
    case 3:
        put(self, "body.enable", rng_below(rng, 3) > 0);
        break;
    case 4:
        put(self, rng_below(rng, 2) ? "body.radius" : "width", rng_below(rng, 40));
        break;
    case 5:
        run(world, TWEEN);
        break;
    default:
        put(self, "x", anywhere(rng));
        put(self, "y", anywhere(rng));
    }
}

static bool box_of(Self self, Box *box) {
    return self_body(self)->body.enable && place_body(&self, self_body(self), box);
}

// Compares each query with what a look at every object gives.
static void check_queries(World *world, Self self, Target target, Point from, Point to) {
    Ray ray = {{from.x, from.y}, {to.x - from.x, to.y - from.y}};
    QueryHit nearest = {0}, hit = {0};
    Handles found = {0};
    int64_t work = 0;
    bool ok = query_nearest(self, target, &nearest, &work) &&
              query_overlapping(self, target, &found, &work) &&
              query_raycast(world, from, to, target, &hit, &work);
    uint32_t closest = NO_INDEX, first = NO_INDEX, overlaps = 0;
    double least = INFINITY, soonest = INFINITY;
    Point here = object_world_position(self);
    for (uint32_t i = 0; i < self.scene->objects.count; i++) {
        Self other = scene_self(self.scene, i);
        if (other.object->dead || !target_includes(target, other)) {
            continue;
        }
        Point at = object_world_position(other);
        double apart = (at.x - here.x) * (at.x - here.x) + (at.y - here.y) * (at.y - here.y);
        if (other.object != self.object && apart < least) {
            least = apart;
            closest = i;
        }
        Box own, box;
        if (!box_of(other, &box)) {
            continue;
        }
        bool is_round = self_body(other)->radius > 0;
        double time = (is_round ? ray_enters_circle : ray_enters_box)(&ray, &box);
        first = time < soonest ? i : first;
        soonest = maths_min(soonest, time);
        if (other.object != self.object && box_of(self, &own)) {
            Fit fit = fit_of(&own, self_body(self)->radius > 0, &box, is_round);
            if (fit_depth(&fit, (double[AXIS_COUNT]){0}) > SLACK) {
                ok &= overlaps < found.count && found.items[overlaps++].object == i;
            }
        }
    }
    cr_assert(ok && overlaps == found.count && nearest.handle.object == closest &&
                  nearest.distance == sqrt(least) && hit.handle.object == first,
              "overlaps %u of %u; nearest %u, not %u; hit %u, not %u", overlaps, found.count,
              nearest.handle.object, closest, hit.handle.object, first);
    ARRAY_FREE(&found);
}

Test(queries, answers_are_those_of_brute_force_while_the_world_changes) {
    Rng rng = {.seed = 1};
    for (int round = 0; round < 4; round++) {
        World *world = crowd(150);
        Atom names[] = {
            atoms_find_string(&world->atoms, "some"), atoms_find_string(&world->atoms, "all"),
            atoms_find_string(&world->atoms, "odd"), atoms_find_string(&world->atoms, "most")};
        for (int i = 0; i < 1500; i++) {
            for (uint32_t changes = rng_below(&rng, 3); changes > 0; changes--) {
                change_something(world, &rng);
            }
            if (round % 2 && i % 100 == 99) {
                step_to(world, world->tick + 1);
            }
            Target target = {names + rng_below(&rng, 3), 1 + rng_below(&rng, 2)};
            Point from = {anywhere(&rng), anywhere(&rng)};
            Point to = {from.x + 5 + anywhere(&rng), i % 4 ? anywhere(&rng) : from.y};
            check_queries(world, anyone(world, &rng), target, from, to);
        }
        world_destroy(world);
    }
}

typedef enum Deed { DEED_STEER, DEED_MOVE, DEED_GATHER, DEED_EAT, DEED_BREED, DEED_COUNT } Deed;

static int64_t work_of(int count, Deed deed) {
    World *world = crowd(count);
    Atom all = atoms_find_string(&world->atoms, "all");
    int64_t work = 0;
    for (int i = 0; i < count; i++) {
        Self self =
            deed == DEED_EAT ? object_named(world, "odd") : scene_self(world_scene(world), 3 + i);
        QueryHit hit;
        cr_assert(query_nearest(self, (Target){&all, 1}, &hit, &work));
        if (deed == DEED_EAT) {
            object_destroy(world_self(world, hit.handle));
        } else if (deed == DEED_BREED) {
            run(world, SPAWN);
            put(newest(world), "x", 1000 + i); // In order, which would make a plain tree a list.
        } else {
            put(self, deed == DEED_STEER ? "body.velocityX" : "x", deed == DEED_MOVE ? -i : 0);
            put(self, deed == DEED_STEER ? "body.velocityY" : "y", 0);
        }
    }
    world_destroy(world);
    return work;
}

Test(queries, work_grows_with_the_crowd_and_not_with_its_square) {
    for (Deed deed = 0; deed < DEED_COUNT; deed++) {
        int64_t few = work_of(200, deed), many = work_of(2000, deed);
        // The rim of an eaten hole is all about as near, and grows as the root of the crowd.
        int64_t growth = deed == DEED_EAT ? 40 : 16;
        cr_expect(few > 200 && many < growth * few, "deed %d: %ld, then %ld", deed, (long)few,
                  (long)many);
    }
}

Test(queries, a_ray_enters_a_circle_at_its_rim_and_leaves_what_it_starts_in) {
    World *world = world_of("{'objects': [{'type': 'rectangle', 'group': 'all', 'width': 20, "
                            "'height': 20, 'body': {}}, "
                            "{'id': 'ball', 'type': 'circle', 'group': 'all', 'x': 100, 'y': 3, "
                            "'radius': 5, 'body': {'radius': 5}}]}");
    Atom all = atoms_find_string(&world->atoms, "all");
    QueryHit hit;
    cr_assert(query_raycast(world, (Point){0, 0}, (Point){200, 0}, (Target){&all, 1}, &hit,
                            &(int64_t){0}));
    cr_expect_eq(world_self(world, hit.handle).object, object_named(world, "ball").object);
    cr_expect_float_eq(hit.distance, 96, 1e-9);
    cr_assert(query_raycast(world, (Point){0, 0}, (Point){95, 0}, (Target){&all, 1}, &hit,
                            &(int64_t){0}));
    cr_expect_eq(hit.handle.object, NO_INDEX);
    world_destroy(world);
}
