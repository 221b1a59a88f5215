// A view's `if`, for one reader of 2,000 bodies.
#include "core/base/hash.h"
#include "core/objects/registry.h"
#include "core/sim/look.h"
#include "tests/bench/micro/micro.h"
#include "tests/support/exercise.h"

enum { BODIES = 2000 };

static void time_view(Micro *micro, const char *condition) {
    Rng rng = {.seed = 1};
    Buffer text = {0};
    Error err = {0};
    buffer_printf(
        &text,
        "{\"scripts\": [{\"code\": \"function near(a, b) return math.abs(a.x - b.x) < 400 "
        "and math.abs(a.y - b.y) < 300 end\"}], \"views\": {\"v\": {\"own\": \"all\", "
        "\"if\": \"%s\"}}, \"objects\": [",
        condition);
    for (int i = 0; i < BODIES; i++) {
        double x = rng_unit(&rng) * 5000, y = rng_unit(&rng) * 5000;
        buffer_printf(&text,
                      "{\"type\": \"circle\", \"group\": \"all\", \"x\": %g, \"y\": %g, "
                      "\"body\": {}, \"owner\": \"p%d\"},",
                      x, y, i);
    }
    buffer_add_string(&text, "]}");
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    World *world =
        engine ? exercise_read(engine, text.bytes, text.size, &(FilesDesc){0}, NULL, &err) : NULL;
    Sight sight;
    insist(world && sight_open(&sight, world->document, "v", "p7", &err), err.message);
    while (micro_again(micro, BODIES)) {
        insist(sight_look(&sight, world_scene(world), &err), err.message);
    }
    sight_close(&sight);
    buffer_free(&text);
    world_destroy(world);
    engine_destroy(engine);
}

MICRO(views_plain_condition, "object") {
    time_view(micro, "a.type == 'tilemap' or own and math.abs(a.x - own.x) < 400 and math.abs(a.y "
                     "- own.y) < 300");
}

MICRO(views_condition_in_a_function, "object") {
    time_view(micro, "own and near(a, own)");
}
