// However a world gets to a tick, it is the same world.
#include "core/sim/step.h"
#include "core/sim/world/check.h"
#include "core/sim/world/snapshot.h"
#include "tests/support/expect.h"

#include <signal.h>

// Only clocks drive this one, so most of it can be leapt over.
static const char QUIET[] =
    "{'assets': {'fox': {'type': 'spritesheet', 'src': 'art/character.png', 'frameWidth': 32, "
    "'frameHeight': 32}},"
    " 'animations': {'run': {'texture': 'fox', 'frames': {'start': 10, 'end': 15}, 'repeat': 7, "
    "'yoyo': true, 'delay': 130}},"
    " 'objects': [{'id': 'a', 'type': 'sprite', 'play': 'run', 'group': 'g', 'bind': {'alpha': "
    "{'from': 'pointer.x', 'range': [0, 1]}}},"
    "  {'id': 'b', 'type': 'text', 'group': 'g', 'text': 'é'}], 'camera': {'bounds': {'width': "
    "900, 'height': 900}},"
    " 'tweens': [{'targets': 'g', 'x': 100, 'duration': 777, 'yoyo': true, 'repeat': -1, 'flipX': "
    "true, 'stagger': 410},"
    "  {'targets': 'a', 'x': '+=5', 'delay': 1500, 'duration': 333}, {'targets': 'camera', "
    "'scrollX': 300, 'duration': 3000, 'yoyo': true},"
    "  {'targets': 'b', 'loop': 3, 'tweens': [{'y': [0, 9, 2], 'duration': 600}, {'y': '*=2', "
    "'ease': 'Back', 'delay': 250}]}],"
    " 'rules': [{'on': 'timer', 'every': 2100, 'commands': [{'do': 'set', 'target': 'b', 'props': "
    "{'data.n': '+=1'}}]},"
    "  {'on': 'animationcomplete', 'commands': [{'do': 'tween', 'tween': {'targets': ['$a', "
    "'camera'], 'zoom': 3, 'displayWidth': 9, 'duration': 200}}]}],"
    " 'timeline': [{'tick': 100, 'do': 'input', 'keys': {'k': true}, 'pointer': {'x': 200}}, "
    "{'tick': 300, 'do': 'pause'}, {'tick': 390, 'do': 'resume'}]}";

// Objects, ids and data come and go in every tick.
static const char BUSY[] =
    "{'scenes': {'one': {'objects': [{'id': 'log', 'type': 'circle', 'body': {}, 'data': {'long': '"
    "0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123"
    "456789"
    "0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123"
    "456789"
    "0123456789012345678901234567890123456789012345678901234567890123456789012345678901234567890123"
    "456789'}}],"
    " 'physics': {'overlaps': [['log', 'shots']]}, 'rules': ["
    "  {'on': 'timer', 'every': 20, 'commands': [{'do': 'spawn', 'object': {'type': 'container', "
    "'x': 200, 'group': 'shots',"
    "    'body': {'velocityX': -300, 'width': 4, 'height': 4}, 'children': [{'type': 'circle', "
    "'rates': {'angle': 5}, 'tweens': [{'alpha': 0}]}]}}]},"
    "  {'on': 'overlap', 'commands': [{'do': 'destroy', 'target': '$b'}, {'do': 'set', 'target': "
    "'$a', 'props': {'data.hits': '+=1'}}]}]},"
    " 'two': {}}, 'timeline': [{'tick': 200, 'do': 'goToScene', 'scene': 'two'}, {'tick': 210, "
    "'do': 'goToScene', 'scene': 'one', 'restart': true}]}";

static World *restored(const World *world) {
    Arena arena = {0};
    Buffer packed = {0};
    Value tree;
    Error err;
    cr_assert(world_save(world, &arena, &tree, &err));
    value_pack(&tree, &packed);
    cr_assert(value_unpack(packed.bytes, packed.size, &arena, &tree));
    World *loaded = world_load(world_document(world), &tree, &err);
    cr_assert_not_null(loaded, "%s", err.message);
    buffer_free(&packed);
    arena_free(&arena);
    return loaded;
}

static void expect_all_ways_agree(const char *json) {
    Error err;
    World *stepped = world_of(json), *leaping = world_copy(stepped, &err);
    World *reloaded = restored(stepped);
    for (int64_t tick = 0, stride = 1; tick < 700; tick += stride, stride = stride * 7 % 61) {
        while (world_tick(stepped) < tick) {
            cr_assert(world_step(stepped, NULL, &err));
        }
        World *direct = world_of(json), *previous = reloaded;
        step_to(direct, tick);
        step_to(leaping, tick);
        step_to(previous, tick);
        reloaded = restored(previous);
        world_check(stepped);
        world_check(reloaded);
        cr_assert_eq(world_hash(direct), world_hash(stepped), "directly to %ld", (long)tick);
        cr_assert_eq(world_hash(leaping), world_hash(stepped), "by leaps to %ld", (long)tick);
        cr_assert_eq(world_hash(reloaded), world_hash(stepped), "by snapshots to %ld", (long)tick);
        cr_assert_str_eq(json_at(reloaded, "/"), json_at(stepped, "/"));
        cr_assert(world_assign(leaping, previous, &err));
        world_destroy(previous);
        world_destroy(direct);
    }
    world_destroy(stepped);
    world_destroy(leaping);
    world_destroy(reloaded);
}

Test(world, leaps_steps_copies_and_snapshots_agree_when_it_is_quiet) {
    expect_all_ways_agree(QUIET);
}

Test(world, leaps_steps_copies_and_snapshots_agree_when_it_is_busy) {
    expect_all_ways_agree(BUSY);
}

Test(world, a_day_of_tweens_takes_a_few_leaps) {
    World *world = world_of_example("julia.json");
    int leaps = 0;
    for (Error err; world_tick(world) < 5184000; leaps++) {
        cr_assert(world_step_toward(world, 5184000, NULL, &err));
    }
    cr_expect_lt(leaps, 5);
    world_destroy(world);
}

Test(world, its_weight_stays_flat_however_long_it_runs) {
    World *world = world_of(BUSY);
    size_t heaviest[2] = {0};
    for (int64_t tick = 0; tick < 20000; tick++) {
        step_to(world, tick);
        size_t *most = &heaviest[tick >= 2000], weight = world_weight(world);
        *most = weight > *most ? weight : *most;
    }
    cr_expect_leq(heaviest[1], heaviest[0] * 5 / 4);
    cr_expect_gt(number_at(world, "log.data.hits"), 16000);
    world_destroy(world);
}

Test(world, the_hash_notices_every_kind_of_change) {
    const char *const CHANGES[] = {
        "[]",
        "[{'do': 'pause'}]",
        "[{'do': 'set', 'target': 'a', 'props': {'depth': 1e-300}}]",
        "[{'do': 'set', 'target': 'b', 'props': {'depth': 1e-300}}]",
        "[{'do': 'set', 'target': 'b', 'props': {'text': 'e'}}]",
        "[{'do': 'input', 'seq': 0}]",
        "[{'do': 'stopTween', 'target': 'a'}]",
        "[{'do': 'play', 'target': 'a'}]",
    };
    uint64_t hashes[COUNT_OF(CHANGES)];
    for (size_t i = 0; i < COUNT_OF(CHANGES); i++) {
        World *world = world_of(QUIET);
        run_commands(world, CHANGES[i]);
        hashes[i] = world_hash(world);
        for (size_t k = 0; k < i; k++) {
            cr_expect_neq(hashes[i], hashes[k], "%s and %s", CHANGES[i], CHANGES[k]);
        }
        world_destroy(world);
    }
}

Test(world, a_halt_stops_a_seek) {
    World *world = world_of(BUSY);
    Halt halt = {0};
    Error err;
    halt_cancel(&halt);
    cr_expect_not(world_seek(world, 1000000, &halt, &err));
    cr_expect_eq(err.code, ERROR_CANCELLED);
    world_destroy(world);
}

// Puts a wrong value at each place of the tree in turn.
static void damage(const World *world, const Value *root, Value *place, int *refused) {
    const Value WRONG[] = {
        value_number(-1), value_number(3e9), value_string("x"), {.type = VALUE_NULL}};
    Value right = *place;
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        *place = WRONG[i];
        Error err;
        World *loaded = world_load(world_document(world), root, &err);
        *refused += !loaded;
        if (loaded) {
            world_step(loaded, NULL, &err);
        }
        world_destroy(loaded);
    }
    *place = right;
    for (uint32_t i = 0; (right.type == VALUE_LIST || right.type == VALUE_MAP) && i < right.count;
         i++) {
        damage(world, root, right.type == VALUE_LIST ? &right.items[i] : &right.members[i].value,
               refused);
    }
}

Test(world, a_damaged_snapshot_is_refused_or_still_safe_to_step) {
    const char *const DOCUMENTS[] = {QUIET, BUSY};
    for (size_t i = 0; i < COUNT_OF(DOCUMENTS); i++) {
        World *world = world_of(DOCUMENTS[i]);
        step_to(world, i ? 4 : 100);
        Arena arena = {0};
        Value tree;
        int refused = 0;
        cr_assert(world_save(world, &arena, &tree, &(Error){0}));
        damage(world, &tree, &tree, &refused);
        cr_expect_gt(refused, 200);
        arena_free(&arena);
        world_destroy(world);
    }
}

Test(world, a_snapshot_has_the_scalars_of_its_header_even_at_their_defaults_and_needs_them) {
    const char *const KEYS[] = {"tick", "paused", "numbered"};
    World *world = world_of("{}");
    for (size_t i = 0; i < COUNT_OF(KEYS); i++) {
        Arena arena = {0};
        Value tree;
        Error err;
        cr_assert(world_save(world, &arena, &tree, &err));
        cr_assert_not_null(value_get(&tree, KEYS[i]), "%s", KEYS[i]);
        value_remove(&tree, KEYS[i]);
        cr_assert_null(world_load(world_document(world), &tree, &err));
        cr_expect_not_null(strstr(err.message, KEYS[i]), "%s", err.message);
        arena_free(&arena);
    }
    world_destroy(world);
}

#ifndef NDEBUG
Test(world, the_check_aborts_on_an_object_that_died_uncounted, .signal = SIGABRT) {
    World *world = world_of("{'objects': [{'id': 'a', 'type': 'circle'}]}");
    world_scene(world)->objects.items[1].dead = true;
    world_check(world);
}
#endif
