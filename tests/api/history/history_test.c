#include "api/document/read.h"
#include "api/history/snapshot.h"
#include "core/base/hash.h"
#include "core/base/memory.h"
#include "core/objects/registry.h"
#include "core/sim/step.h"
#include "tests/api/history/steps.h"

#include <criterion/criterion.h>
#include <stdio.h>

enum { SEEDS = 25, TICKS = 240, COMMANDS = 70 };

typedef struct Order {
    int64_t tick;
    bool is_input;
    char json[256]; // Without its tick, and without the closing brace.
} Order;

// A random level, and random commands for it in the order of their ticks.
typedef struct Game {
    Buffer level; // A document without its closing brace.
    Document *document;
    Order orders[COMMANDS];
    uint64_t hash; // At TICKS, with the commands in the document's timeline.
} Game;

static Engine *engine;

static void set_up(void) {
    engine = engine_create(&LIMITS_DEFAULT, &(Error){0});
}

static void tear_down(void) {
    engine_destroy(engine);
}

TestSuite(history, .init = set_up, .fini = tear_down);

static Document *read_document(const char *text) {
    Errors errors = {0};
    Files *files = files_create(&(FilesDesc){0}, &engine->limits);
    DocumentDesc desc = {.text = text, .size = strlen(text), .files = files};
    Document *document = document_read(engine, &desc, &errors);
    cr_assert_not_null(document, "%s: %s", errors.first.pointer, errors.first.message);
    files_destroy(files);
    return document;
}

static void write_level(Buffer *out, Rng *rng) {
    buffer_add_string(
        out,
        "{\"width\": 300, \"height\": 200, \"physics\": {\"gravity\": {\"y\": 3600},"
        " \"colliders\": [[\"movers\", \"ledges\"], [\"movers\", \"movers\"]],"
        " \"overlaps\": [[\"movers\", \"coins\"]]},"
        "\"rules\": [{\"on\": \"overlap\", \"a\": \"movers\", \"b\": \"coins\", \"commands\": ["
        "  {\"do\": \"destroy\", \"target\": \"$b\"},"
        "  {\"do\": \"set\", \"target\": \"p0\", \"props\": {\"data.score\": \"+=1\"}}]}],"
        "\"prefabs\": {\"ball\": {\"type\": \"circle\", \"radius\": 5, \"group\": [\"movers\","
        "  \"balls\"], \"body\": {\"bounceY\": 0.7, \"collideWorldBounds\": true}}},"
        "\"objects\": [{\"id\": \"dust\", \"type\": \"noise\", \"width\": 2, \"height\": 2},"
        "  {\"type\": \"particles\", \"texture\": \"dust\", \"speed\": {\"min\": 5, \"max\": 50}}");
    for (int i = 0; i < 10; i++) {
        buffer_printf(out, ", {\"type\": \"rectangle\", \"x\": %u, \"y\": %u, \"height\": 10, ",
                      rng_below(rng, 300), 60 + rng_below(rng, 130));
        if (i < 2) {
            buffer_printf(
                out,
                "\"id\": \"p%d\", \"group\": \"movers\", \"width\": 8, \"data\": {\"score\":"
                " 0}, \"body\": {\"collideWorldBounds\": true}, \"controller\": {\"type\":"
                " \"platformer\", \"player\": \"p%d\", \"jumpBuffer\": 80}}",
                i, i);
        } else {
            buffer_printf(out, "\"group\": \"%s\", \"width\": 40, \"body\": {\"static\": true}}",
                          i % 2 ? "ledges" : "coins");
        }
    }
    buffer_add_char(out, ']');
}

static void invent_order(Order *order, Rng *rng) {
    static const char *const KEYS[] = {"ArrowLeft", "ArrowRight", "ArrowUp"};
    static const char *const OTHERS[] = {
        "{\"do\": \"spawn\", \"object\": {\"prefab\": \"ball\", \"x\": 150}",
        "{\"do\": \"destroy\", \"target\": \"balls\"",
        "{\"do\": \"set\", \"target\": \"movers\", \"props\": {\"body.velocityY\": -500}",
        "{\"do\": \"tween\", \"tween\": {\"targets\": \"ledges\", \"x\": \"+=30\", \"yoyo\": true}",
        "{\"do\": \"emit\", \"name\": \"note\", \"data\": {\"text\": \"é\"}",
    };
    order->is_input = rng_below(rng, 3) > 0;
    uint32_t player = rng_below(rng, 2), key = rng_below(rng, 3), down = rng_below(rng, 2);
    if (order->is_input) {
        snprintf(order->json, sizeof order->json,
                 "{\"do\": \"input\", \"player\": \"p%u\", \"keys\": {\"%s\": %s}", player,
                 KEYS[key], down ? "true" : "false");
    } else {
        snprintf(order->json, sizeof order->json, "%s", OTHERS[rng_below(rng, COUNT_OF(OTHERS))]);
    }
}

static void write_orders(Buffer *out, const Order *orders, size_t count) {
    for (size_t i = 0; i < count; i++) {
        buffer_printf(out, "%s, \"tick\": %d},", orders[i].json, (int)orders[i].tick);
    }
}

// The level, with its first `orders` in the timeline.
static Document *read_level(Game *game, size_t orders) {
    Buffer text = {0};
    buffer_printf(&text, "%s, \"timeline\": [", buffer_string(&game->level));
    write_orders(&text, game->orders, orders);
    buffer_add_string(&text, "]}");
    Document *document = read_document(buffer_string(&text));
    buffer_free(&text);
    return document;
}

static uint64_t replay_hash(Game *game, size_t orders, int64_t tick) {
    Document *replay = read_level(game, orders);
    World *world = world_create(replay, NULL, &(Error){0});
    cr_assert(world_seek(world, tick, NULL, &(Error){0}));
    uint64_t hash = world_hash(world);
    world_destroy(world);
    document_release(replay);
    return hash;
}

static Game *game_create(uint64_t seed) {
    Rng rng = {.seed = seed};
    Game *game = MEM_NEW(Game);
    write_level(&game->level, &rng);
    for (int i = 0, tick = 0; i < COMMANDS; i++) {
        // Every tick has commands of one kind, so that late input cannot change their order.
        tick += (int)rng_below(&rng, 4);
        invent_order(&game->orders[i], &rng);
        game->orders[i].tick = tick +=
            i && game->orders[i].is_input != game->orders[i - 1].is_input;
        cr_assert_lt(tick, TICKS);
    }
    game->document = read_level(game, 0);
    game->hash = replay_hash(game, COMMANDS, TICKS);
    return game;
}

static void game_destroy(Game *game) {
    document_release(game->document);
    buffer_free(&game->level);
    mem_free(game);
}

static History *begin(const Game *game) {
    return history_create(world_create(game->document, NULL, &(Error){0}), WINDOW, &(Error){0});
}

static void step(History *history, int64_t tick, int64_t ticks, const Order *orders, size_t count) {
    Buffer body = {0};
    Errors errors = {0};
    buffer_printf(&body, "{\"ticks\": %d, \"commands\": [", (int)ticks);
    write_orders(&body, orders, count);
    buffer_add_string(&body, "]}");
    cr_assert(try_step(history, tick, buffer_string(&body), &errors), "%s", errors.first.message);
    buffer_free(&body);
}

// Steps a tick at a time, and sends the input `delay` ticks late. `between` may be NULL.
static void expect_same_hash(uint64_t seed, int64_t delay,
                             History *(*between)(History *history, int64_t tick)) {
    Game *game = game_create(seed);
    History *history = begin(game);
    for (int64_t tick = 0; tick <= TICKS; tick++) {
        for (size_t i = 0; i < COMMANDS; i++) {
            const Order *order = &game->orders[i];
            int64_t sent = order->tick + (order->is_input ? delay : 0);
            if (tick == (sent < TICKS ? sent : TICKS)) {
                step(history, tick, 0, order, 1);
            }
        }
        history = between ? between(history, tick) : history;
        step(history, tick, tick < TICKS, NULL, 0);
    }
    cr_expect_eq(world_hash(history_world(history)), game->hash, "seed %d", (int)seed);
    history_destroy(history);
    game_destroy(game);
}

Test(history, one_batch_gives_the_hash_of_the_replay) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        Game *game = game_create(seed);
        History *history = begin(game);
        step(history, 0, TICKS, game->orders, COMMANDS);
        cr_expect_eq(world_hash(history_world(history)), game->hash, "seed %d", (int)seed);
        history_destroy(history);
        game_destroy(game);
    }
}

Test(history, single_steps_give_the_hash_of_the_replay) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        expect_same_hash(seed, 0, NULL);
    }
}

Test(history, late_input_gives_the_hash_of_the_replay) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        expect_same_hash(seed, WINDOW - (int64_t)seed * (WINDOW - 1) / (SEEDS - 1), NULL);
    }
}

static History *restore(History *history, int64_t tick) {
    if (tick % 23) {
        return history;
    }
    Error err = {0};
    Blob *packed = snapshot_pack(history, NULL, &err);
    cr_assert_not_null(packed, "%s", err.message);
    const Document *document = world_document(history_world(history));
    History *restored = snapshot_unpack(packed, document, WINDOW, tick, NULL, &err);
    cr_assert(restored, "%s", err.message);
    blob_release(packed);
    history_destroy(history);
    return restored;
}

Test(history, restored_snapshots_give_the_hash_of_the_replay) {
    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        expect_same_hash(seed, (int64_t)seed % 2 * WINDOW, restore);
    }
}

static History *copy(History *history, int64_t tick) {
    History *copied = tick % 7 ? history : history_copy(history, &(Error){0});
    if (copied != history) {
        history_destroy(history);
    }
    return copied;
}

Test(history, a_copy_outlives_its_original) {
    expect_same_hash(1, WINDOW, copy);
}

// So large a world is copied into the storage of a forgotten checkpoint, and fetches rows ahead.
Test(history, late_input_to_a_large_world_gives_the_hash_of_the_replay) {
    enum { BODIES = 20000, STEPS = 6, STEP_TICKS = 35 };
    Game *game = MEM_NEW(Game);
    buffer_add_string(&game->level,
                      "{\"physics\": {\"colliders\": [[\"a\", \"a\"]]}, \"objects\": [{\"type\":"
                      " \"circle\", \"body\": {}, \"controller\": {\"type\": \"topDown\"}},");
    for (int i = 0; i < BODIES; i++) {
        buffer_printf(&game->level,
                      "{\"type\": \"rectangle\", \"group\": \"%s\", \"x\": %d, \"body\": "
                      "{\"velocityX\": %d}},",
                      i % 1000 < 900 ? "b" : "a", 200 * i, i % 7 * 20);
    }
    buffer_add_char(&game->level, ']');
    game->document = read_level(game, 0);
    History *history = begin(game);
    cr_assert_geq(world_weight(history_world(history)), 8 << 20);
    for (int i = 0; i < STEPS; i++) {
        Order *order = &game->orders[i];
        order->tick = i ? i * STEP_TICKS - 5 : 0;
        snprintf(order->json, sizeof order->json, "{\"do\": \"input\", \"keys\": {\"ArrowUp\": %s}",
                 i % 2 ? "false" : "true");
        step(history, (int64_t)i * STEP_TICKS, STEP_TICKS, order, 1);
    }
    cr_expect_eq(world_hash(history_world(history)),
                 replay_hash(game, STEPS, (int64_t)STEPS * STEP_TICKS));
    history_destroy(history);
    game_destroy(game);
}

// It changes the past and the future before its last command turns out to be wrong.
#define SPAWN_TWIN "{\"do\": \"spawn\", \"object\": {\"id\": \"twin\", \"type\": \"circle\"}}"
static void write_meddling_step(char *body, size_t size, int64_t tick, const char *last) {
    snprintf(body, size,
             "{\"ticks\": 40, \"commands\": [{\"do\": \"pause\", \"tick\": %d}, {\"do\": \"input\","
             " \"player\": \"p0\", \"keys\": {\"ArrowUp\": true}, \"tick\": %d}, " SPAWN_TWIN
             ", %s]}",
             (int)tick + 30, (int)(tick > WINDOW ? tick - WINDOW : 0), last);
}

static History *meddle(History *history, int64_t tick) {
    char body[512];
    Errors errors = {0};
    write_meddling_step(body, sizeof body, tick, SPAWN_TWIN);
    if (tick % 5 == 0) {
        cr_assert_not(try_step(history, tick, body, &errors));
        cr_assert_not_null(strstr(errors.first.pointer, "/commands/3"), "%s", errors.first.message);
    }
    errors_free(&errors);
    return history;
}

Test(history, steps_that_fail_leave_no_trace) {
    for (uint64_t seed = 0; seed < 5; seed++) {
        expect_same_hash(seed, 20, meddle);
    }
}

Test(history, a_step_that_runs_out_of_memory_anywhere_leaves_no_trace) {
    Game *game = game_create(3);
    History *start = begin(game);
    step(start, 0, 100, game->orders, COMMANDS);
    uint64_t before = world_hash(history_world(start));
    char body[512];
    write_meddling_step(body, sizeof body, 100, "{\"do\": \"destroy\", \"target\": \"coins\"}");
    bool has_failed = true;
    for (long allowed = 0; has_failed; allowed++) {
        History *history = history_copy(start, &(Error){0});
        Errors errors = {0};
        mem_fail_after(allowed);
        bool done = try_step(history, 100, body, &errors);
        has_failed = !mem_fail_after(-1);
        cr_assert(done || has_failed, "%s", errors.first.message);
        if (!done) {
            errors_free(&errors);
            cr_assert(history_seek(history, 100, NULL, &errors.first), "%s", errors.first.message);
            cr_assert_eq(world_hash(history_world(history)), before);
            cr_assert(history_seek(history, TICKS, NULL, &errors.first));
            cr_assert_eq(world_hash(history_world(history)), game->hash, "%ld", allowed);
        }
        errors_free(&errors);
        history_destroy(history);
    }
    history_destroy(start);
    game_destroy(game);
}

static void expect_step(History *history, int64_t tick, const char *commands, ErrorCode wanted) {
    char body[512];
    Errors errors = {0};
    snprintf(body, sizeof body, "{\"ticks\": 230, \"commands\": [%s]}", commands);
    try_step(history, tick, body, &errors);
    cr_expect_eq(errors.first.code, wanted, "%s: %s", commands, errors.first.message);
    errors_free(&errors);
}

#define SPAWN_IN(group) \
    "{\"do\": \"spawn\", \"object\": {\"type\": \"circle\", \"group\": \"" group "\"}}"
#define DESTROY(target) "{\"do\": \"destroy\", \"target\": \"" target "\"}"
#define SET_SHOTS(name) "{\"do\": \"set\", \"target\": \"shots\", \"props\": {\"" name "\": 1}}"

Test(history, a_group_that_was_spawned_may_be_named_when_it_is_empty) {
    Game *game = game_create(1);
    History *history = begin(game);
    expect_step(history, 0, SPAWN_IN("shots") ", " DESTROY("shots"), ERROR_NONE);
    expect_step(history, 230, SPAWN_IN("duds") ", " SPAWN_TWIN ", " SPAWN_TWIN, ERROR_REFERENCE);
    history = restore(history, 0);
    expect_step(history, 230, DESTROY("duds"), ERROR_REFERENCE);
    expect_step(history, 230, SET_SHOTS("body.mass"), ERROR_KEY); // The replay would refuse it too.
    expect_step(history, 230, DESTROY("shots") ", " SET_SHOTS("radius"), ERROR_NONE);
    history_destroy(history);
    game_destroy(game);
}

Test(history, the_groups_that_were_spawned_are_listed_in_memory_that_grows_with_their_number) {
    enum { GROUPS = 1000 };
    Game *game = game_create(1);
    History *history = begin(game);
    Buffer body = {0};
    buffer_add_string(&body, "{\"commands\": [");
    for (int i = 0; i < GROUPS; i++) {
        buffer_printf(&body, SPAWN_IN("g%d") ",", i);
    }
    buffer_add_string(&body, "]}");
    cr_assert(try_step(history, 0, buffer_string(&body), &(Errors){0}));
    Arena arena = {0};
    Value list;
    cr_assert(history_groups(history, &arena, &list, &(Error){0}));
    cr_expect_eq(list.count, GROUPS);
    cr_expect_lt(arena.bytes, (size_t)GROUPS * 1024);
    arena_free(&arena);
    buffer_free(&body);
    history_destroy(history);
    game_destroy(game);
}

Test(history, it_keeps_its_window_and_forgets_what_lies_before) {
    Game *game = game_create(2);
    History *history = begin(game);
    Order order = {.json = "{\"do\": \"emit\", \"name\": \"tick\""};
    size_t early = 0, late = 0;
    for (; order.tick < 4000; order.tick++) {
        step(history, order.tick, 1, &order, 1);
        size_t *peak = order.tick < 1000 ? &early : &late;
        *peak = mem_used() > *peak ? mem_used() : *peak;
        int64_t kept = order.tick + 1 - history_first_tick(history);
        cr_assert(kept < 3 * (int64_t)WINDOW && (kept >= WINDOW || order.tick < WINDOW));
    }
    cr_expect_leq(late, early + 4096);
    history_destroy(history);
    game_destroy(game);
}
