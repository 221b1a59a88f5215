// Crowds in which every member asks about the others. Compare the sizes to see how the cost grows.
#include "core/sim/bodies/queries.h"
#include "core/base/hash.h"
#include "core/objects/registry.h"
#include "core/sim/logic/rules.h"
#include "core/sim/world/dirty_list.h"
#include "tests/bench/micro/micro.h"
#include "tests/support/exercise.h"

// `count` bodies in the group `all`, always at the same density, and eight in `prey`.
static World *crowd_of(const Engine *engine, int count, const char *rules) {
    Rng rng = {.seed = 1};
    Buffer text = {0};
    Error err = {0};
    buffer_printf(&text, "{\"rules\": [%s], \"objects\": [", rules);
    for (int i = 0; i < count + 8; i++) {
        double x = rng_unit(&rng) * 50 * sqrt(count), y = rng_unit(&rng) * 50 * sqrt(count);
        buffer_printf(
            &text, "{\"type\": \"circle\", \"group\": \"%s\", \"x\": %g, \"y\": %g, \"body\": {}},",
            i < count ? "all" : "prey", x, y);
    }
    buffer_add_string(&text, "]}");
    World *world = exercise_read(engine, text.bytes, text.size, &(FilesDesc){0}, NULL, &err);
    insist(world, err.message);
    buffer_free(&text);
    return world;
}

// Each finds the nearest of `group`, and writes `name` as a script would.
static void time_chasers(Micro *micro, int count, const char *group, const char *name) {
    Error err = {0};
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    insist(engine, err.message);
    World *world = crowd_of(engine, count, "");
    Scene *scene = world_scene(world);
    Atom target = atoms_find_string(&world->atoms, group);
    const Property *property = type_find_property(scene->objects.items[1].type, name);
    double nudge = 1;
    while (micro_again(micro, count)) {
        nudge = -nudge;
        dirty_list_reset(world); // As each tick does.
        for (int i = 0; i < count; i++) {
            Self self = scene_self(scene, scene->bodies.items[i].object);
            QueryHit hit;
            insist(query_nearest(self, (Target){&target, 1}, &hit, &(int64_t){0}) &&
                       property_set(property, self, property_get(property, self) + nudge, &err),
                   "out of memory");
        }
    }
    world_destroy(world);
    engine_destroy(engine);
}

// An event for each member, at which a rule tests the whole group in vain.
static void time_group_test(Micro *micro, int count) {
    Error err = {0};
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    insist(engine, err.message);
    World *world = crowd_of(
        engine, count, "{\"on\": \"emit\", \"if\": {\"all.x\": {\"lt\": 0}}, \"commands\": []}");
    while (micro_again(micro, count)) {
        world->events.count = world->heard = 0;
        dirty_list_reset(world);
        for (int i = 0; i < count; i++) {
            insist(world_raise(world, (Event){.type = EVENT_EMIT}, &err), err.message);
        }
        insist(rules_hear(world, &err), err.message);
    }
    world_destroy(world);
    engine_destroy(engine);
}

MICRO(queries_chase_few_200, "chaser") {
    time_chasers(micro, 200, "prey", "body.velocityX");
}

MICRO(queries_chase_few_2000, "chaser") {
    time_chasers(micro, 2000, "prey", "body.velocityX");
}

MICRO(queries_chase_each_other_200, "chaser") {
    time_chasers(micro, 200, "all", "body.velocityX");
}

MICRO(queries_chase_each_other_2000, "chaser") {
    time_chasers(micro, 2000, "all", "body.velocityX");
}

MICRO(queries_chase_and_move_200, "chaser") {
    time_chasers(micro, 200, "all", "x");
}

MICRO(queries_chase_and_move_2000, "chaser") {
    time_chasers(micro, 2000, "all", "x");
}

MICRO(queries_group_condition_200, "event") {
    time_group_test(micro, 200);
}

MICRO(queries_group_condition_2000, "event") {
    time_group_test(micro, 2000);
}
