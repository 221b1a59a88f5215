// Makes each allocation of a job fail in turn. The job must say so, or do without; and once all is
// freed, no byte may be left.
#include "api/json/parse.h"
#include "core/base/memory.h"
#include "core/objects/registry.h"
#include "core/sim/step.h"
#include "tests/support/exercise.h"

#include <criterion/criterion.h>

#define CORPUS PROJECT_DIR "/tests/fuzz/corpus/"

typedef struct Run {
    Engine *engine;
    World *world;
    Renderer *renderer;
    Buffer text;
    Error err;
    uint64_t hash; // After the stage, in the last run that got through it.
} Run;

static bool load(Run *run) {
    static const FilesDesc FILES = {.folder = PROJECT_DIR "/examples"};
    run->world =
        exercise_read(run->engine, run->text.bytes, run->text.size, &FILES, NULL, &run->err);
    return run->world;
}

static bool step(Run *run) {
    return world_seek(run->world, 40, NULL, &run->err);
}

static bool command(Run *run) {
    Buffer text = {0};
    Arena arena = {0};
    Value commands;
    exercise_read_file(CORPUS "step/change.json", &text);
    bool ok = text.failed ? error_no_memory(&run->err)
                          : json_parse(text.bytes, text.size, &LIMITS_DEFAULT, &arena, &commands,
                                       &run->err) &&
                                exercise_commands(run->world, &commands, NULL, &run->err);
    arena_free(&arena);
    buffer_free(&text);
    return ok;
}

static bool copy_and_save(Run *run) {
    return exercise_twins(run->world, NULL, &run->err) &&
           exercise_state(run->world, &(StateFilter){0}, &run->err);
}

static bool draw_as(Run *run, ViewDesc view, Encoding encoding) {
    return exercise_picture(run->world, run->renderer, &view, encoding, NULL, &run->err);
}

static bool draw(Run *run) {
    return draw_as(run, (ViewDesc){.debug = true}, (Encoding){.format = PICTURE_PNG}) &&
           draw_as(run, (ViewDesc){.size.scale = 0.5},
                   (Encoding){.format = PICTURE_PNG, .best = true}) &&
           draw_as(run, (ViewDesc){.size.scale = 2}, (Encoding){.format = PICTURE_JPEG}) &&
           draw_as(run, (ViewDesc){0}, (Encoding){.format = PICTURE_RGBA});
}

static bool (*const STAGES[])(Run *) = {load, step, command, copy_and_save, draw};

// Returns whether the stage got as far as the allocation that fails.
static bool fail_one(Run *run, size_t stage, long allocation) {
    size_t used = mem_used();
    Pool *pool = pool_create(1, &run->err);
    run->engine = engine_create(&LIMITS_DEFAULT, &run->err);
    run->renderer = renderer_create(pool, 1 << 20);
    cr_assert(pool && run->engine && run->renderer);
    for (size_t i = 0; i < stage; i++) {
        cr_assert(STAGES[i](run), "%s", run->err.message);
    }
    run->err = (Error){0};
    mem_fail_after(allocation);
    bool ok = STAGES[stage](run), has_failed = !mem_fail_after(-1);
    cr_assert(ok || (has_failed && run->err.code == ERROR_MEMORY), "allocation %ld: %s %s",
              allocation, run->err.pointer, run->err.message);
    // What has done without must have lost nothing.
    uint64_t hash = ok ? world_hash(run->world) : 0;
    cr_assert(!ok || !run->hash || hash == run->hash, "allocation %ld changes the hash",
              allocation);
    run->hash = ok ? hash : run->hash;
    pool_destroy(pool);
    renderer_destroy(run->renderer);
    world_destroy(run->world);
    engine_destroy(run->engine);
    cr_assert_eq(mem_used(), used, "allocation %ld leaks", allocation);
    return has_failed;
}

static void fail_each(size_t stage) {
    Run run = {0};
    exercise_read_file(CORPUS "document/everything.json", &run.text);
    long allocation = 0;
    while (fail_one(&run, stage, allocation)) {
        allocation++;
    }
    cr_expect_gt(allocation, 0);
    buffer_free(&run.text);
}

Test(allocation, each_failure_in_loading_is_an_error_and_leaks_nothing) {
    fail_each(0);
}

Test(allocation, each_failure_in_stepping_is_an_error_and_leaks_nothing) {
    fail_each(1);
}

Test(allocation, each_failure_in_commands_is_an_error_and_leaks_nothing) {
    fail_each(2);
}

Test(allocation, each_failure_in_copying_saving_and_printing_is_an_error_and_leaks_nothing) {
    fail_each(3);
}

Test(allocation, each_failure_in_drawing_and_rendering_is_an_error_and_leaks_nothing) {
    fail_each(4);
}
