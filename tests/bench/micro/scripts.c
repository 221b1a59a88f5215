// Whole ticks of scripted worlds. Compare the sizes to see how the cost grows.
#include "core/base/hash.h"
#include "core/objects/registry.h"
#include "core/sim/step.h"
#include "tests/bench/micro/micro.h"
#include "tests/support/exercise.h"

static void time_ticks(Micro *micro, Buffer *document) {
    Error err = {0};
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    insist(engine, err.message);
    World *world =
        exercise_read(engine, document->bytes, document->size, &(FilesDesc){0}, NULL, &err);
    insist(world, err.message);
    while (micro_again(micro, 1)) {
        insist(world_step(world, NULL, &err), err.message);
    }
    world_destroy(world);
    engine_destroy(engine);
    buffer_free(document);
}

// With `chase`, each of `count` foes steers toward the nearest member of `preys`, and physics moves
// it. With `creep`, it only reads and writes its position.
static void time_chasers(Micro *micro, int count, const char *function, const char *preys) {
    Rng rng = {.seed = 1};
    Buffer text = {0};
    buffer_printf(
        &text,
        "{\"scripts\": [{\"code\": [\"local SPEED = 80\", \"function chase(foe)\","
        "\"local prey = nearest(foe, '%s')\", \"if not prey then return end\","
        "\"local angle = math.atan(prey.y - foe.y, prey.x - foe.x)\","
        "\"foe.body.velocityX = SPEED * math.cos(angle)\","
        "\"foe.body.velocityY = SPEED * math.sin(angle)\", \"end\","
        "\"function creep(foe) foe.x, foe.y = foe.x * 0.99 + 4, foe.y * 0.99 + 3 end\"]}],"
        "\"rules\": [{\"on\": \"tick\", \"each\": \"foes\", \"run\": \"%s(a)\"}],"
        "\"objects\": [",
        preys, function);
    for (int i = 0; i < count + 8; i++) {
        double x = rng_unit(&rng) * 2000, y = rng_unit(&rng) * 2000;
        buffer_printf(
            &text, "{\"type\": \"circle\", \"group\": \"%s\", \"x\": %g, \"y\": %g, \"body\": {}},",
            i < count ? "foes" : "tanks", x, y);
    }
    buffer_add_string(&text, "]}");
    time_ticks(micro, &text);
}

// `place` is counted up in each tick. `data` has `count` other members, and a list as long.
static void time_data(Micro *micro, int count, const char *place) {
    Buffer text = {0};
    buffer_printf(
        &text, "{\"rules\": [{\"on\": \"tick\", \"run\": \"%s = %s + 1\"}], \"data\": {\"n\": 0,",
        place, place);
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, "\"member%d\": %d,", i, i);
    }
    buffer_add_string(&text, "\"rows\": [");
    for (int i = 0; i < count; i++) {
        buffer_printf(&text, "{\"score\": %d},", i);
    }
    buffer_add_string(&text, "]}}");
    time_ticks(micro, &text);
}

MICRO(scripts_chasers_200, "tick") {
    time_chasers(micro, 200, "chase", "tanks");
}

MICRO(scripts_chasers_2000, "tick") {
    time_chasers(micro, 2000, "chase", "tanks");
}

MICRO(scripts_flock_200, "tick") {
    time_chasers(micro, 200, "chase", "foes");
}

MICRO(scripts_flock_2000, "tick") {
    time_chasers(micro, 2000, "chase", "foes");
}

MICRO(scripts_creepers_200, "tick") {
    time_chasers(micro, 200, "creep", "tanks");
}

MICRO(scripts_data_write_beside_10, "tick") {
    time_data(micro, 10, "data.n");
}

MICRO(scripts_data_write_beside_10000, "tick") {
    time_data(micro, 10000, "data.n");
}

MICRO(scripts_data_write_within_10000, "tick") {
    time_data(micro, 10000, "data.rows[7].score");
}
