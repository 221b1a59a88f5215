// Whole ticks of a world. Compare the sizes of one kind to see how the cost grows.
#include "core/base/hash.h"
#include "core/objects/registry.h"
#include "core/sim/step.h"
#include "tests/bench/micro/micro.h"
#include "tests/support/exercise.h"

enum { TILE = 16, BODIES_PER_CELL = 2, CELL = 96 };

static void time_ticks(Micro *micro, Buffer *text, double items) {
    static const FilesDesc FILES = {.folder = PROJECT_DIR "/examples"};
    Error err = {0};
    Engine *engine = engine_create(&LIMITS_DEFAULT, &err);
    World *world =
        engine ? exercise_read(engine, text->bytes, text->size, &FILES, NULL, &err) : NULL;
    // By then the bodies have left the solids that they began in, and the storage has grown.
    insist(world && world_seek(world, 5, NULL, &err), err.message);
    while (micro_again(micro, items)) {
        insist(world_step(world, NULL, &err), err.message);
    }
    world_destroy(world);
    engine_destroy(engine);
    buffer_free(text);
}

static void add_map(Buffer *text, int side, Rng *rng) {
    buffer_printf(text,
                  "{\"type\": \"tilemap\", \"texture\": \"tiles\", \"solid\": {\"tiles\": [1]},"
                  " \"map\": {\"width\": %d, \"height\": %d, \"tiles\": [",
                  side, side);
    for (int i = 0; i < side * side; i++) {
        buffer_add_string(text, rng_below(rng, 50) ? "-1," : "1,");
    }
    buffer_add_string(text, "]}},");
}

// Bouncing boxes among tiles, always at the same density. `statics` of every ten are static.
static void time_boxes(Micro *micro, int count, bool collide, int statics) {
    Rng rng = {.seed = 1};
    Buffer text = {0};
    double side = floor(sqrt((double)count / BODIES_PER_CELL)) * CELL;
    buffer_printf(
        &text,
        "{\"assets\": {\"tiles\": {\"type\": \"spritesheet\", \"src\": \"art/tileset.png\","
        " \"frameWidth\": %d, \"frameHeight\": %d}}, \"physics\": {\"colliders\": [%s],"
        " \"bounds\": {\"width\": %g, \"height\": %g}}, \"objects\": [",
        TILE, TILE, collide ? "[\"all\", \"all\"]" : "", side, side);
    add_map(&text, (int)side / TILE, &rng);
    for (int i = 0; i < count; i++) {
        double x = rng_unit(&rng) * side, y = rng_unit(&rng) * side, angle = rng_unit(&rng) * 7;
        buffer_printf(
            &text,
            "{\"type\": \"rectangle\", \"group\": \"all\", \"width\": 12, \"height\": 12,"
            " \"x\": %g, \"y\": %g, \"body\": {\"velocityX\": %g, \"velocityY\": %g,"
            " \"bounceX\": 1, \"bounceY\": 1, \"collideWorldBounds\": true, \"static\": %s}},",
            x, y, 200 * cos(angle), 200 * sin(angle), i % 10 < statics ? "true" : "false");
    }
    buffer_add_string(&text, "]}");
    time_ticks(micro, &text, count);
}

MICRO(bodies_loose_2000, "body") {
    time_boxes(micro, 2000, false, 0);
}

MICRO(bodies_loose_20000, "body") {
    time_boxes(micro, 20000, false, 0);
}

MICRO(bodies_colliding_2000, "body") {
    time_boxes(micro, 2000, true, 0);
}

MICRO(bodies_colliding_20000, "body") {
    time_boxes(micro, 20000, true, 0);
}

MICRO(bodies_mostly_static_2000, "body") {
    time_boxes(micro, 2000, true, 9);
}

MICRO(bodies_mostly_static_20000, "body") {
    time_boxes(micro, 20000, true, 9);
}

MICRO(bodies_four_players, "tick") {
    Buffer text = {0};
    buffer_add_string(
        &text, "{\"assets\": {\"tiles\": {\"type\": \"spritesheet\", \"src\": \"art/tileset.png\","
               " \"frameWidth\": 16, \"frameHeight\": 16}}, \"animations\": {\"run\": "
               "{\"texture\": \"tiles\","
               " \"repeat\": -1}}, \"physics\": {\"gravity\": {\"y\": 3600}, \"colliders\": "
               "[[\"all\", \"all\"]],"
               " \"bounds\": {\"width\": 512, \"height\": 512}}, \"objects\": [");
    add_map(&text, 32, &(Rng){.seed = 1});
    for (int i = 0; i < 4; i++) {
        buffer_printf(
            &text,
            "{\"type\": \"sprite\", \"texture\": \"tiles\", \"group\": \"all\", \"x\": %d,"
            " \"body\": {\"collideWorldBounds\": true}, \"controller\": {\"type\": \"platformer\","
            " \"animations\": {\"idle\": \"run\", \"jump\": \"run\"}}},",
            50 + i * 100);
    }
    buffer_add_string(
        &text,
        "], \"timeline\": [{\"tick\": 0, \"do\": \"input\", \"keys\": {\"ArrowUp\": true}}]}");
    time_ticks(micro, &text, 1);
}
