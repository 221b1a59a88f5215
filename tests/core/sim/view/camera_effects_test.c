#include "core/sim/step.h"
#include "core/sim/world/snapshot.h"
#include "tests/support/expect.h"
#include "tests/support/probes.h"

// A red scene with a white square at (40, 30), and a blue one with a square that moves.
#define STAGED(more, commands)                                                                   \
    "{'width': 100, 'height': 80, " more "'start': 'red', 'scenes': {"                           \
    "'red': {'background': 'red', 'objects': [{'type': 'rectangle', 'x': 50, 'y': 40, 'width': " \
    "20, 'height': 20}]}, "                                                                      \
    "'blue': {'background': 'blue', 'objects': [{'type': 'rectangle', 'origin': 0, 'y': 70, "    \
    "'width': 4, 'height': 4, 'rates': {'x': 60}}]}}, "                                          \
    "'timeline': [" commands "]}"
#define GO(transition) \
    "{'tick': 10, 'do': 'goToScene', 'scene': 'blue', 'transition': " transition "}"

static const Pixel RED = 0xFF0000FF, BLUE = 0xFFFF0000;

static Pixel pixel_at(World *world, int64_t tick, int x, int y) {
    step_to(world, tick);
    Image *image = picture_of(world, &(ViewDesc){0});
    Pixel pixel = canvas_at(image, x, y);
    image_release(image);
    return pixel;
}

static uint64_t picture_key(World *world, int64_t tick) {
    step_to(world, tick);
    Image *image = picture_of(world, &(ViewDesc){0});
    uint64_t key = image->key;
    image_release(image);
    return key;
}

Test(camera_effects, a_flash_fades_from_white_in_250_ms_and_is_not_restarted) {
    World *world = world_of(STAGED("", "{'tick': 10, 'do': 'flash'}, {'tick': 12, 'do': 'flash'}"));
    cr_expect_eq(pixel_at(world, 9, 0, 0), RED);
    cr_expect_eq(pixel_at(world, 10, 0, 0), COLOR_WHITE);
    cr_expect_eq(pixel_at(world, 13, 0, 0), 0xFFCCCCFF);
    cr_expect_eq(pixel_at(world, 25, 0, 0), RED);
    world_destroy(world);
}

Test(camera_effects, a_fade_stays_until_the_view_is_faded_in) {
    World *world = world_of(STAGED("", "{'tick': 0, 'do': 'fade'}, {'tick': 900, 'do': 'fade', "
                                       "'out': false, 'color': 'blue', 'duration': 500}"));
    cr_expect_eq(pixel_at(world, 12, 0, 0), 0xFF0000CC);
    cr_expect_eq(pixel_at(world, 899, 50, 40), COLOR_BLACK);
    cr_expect_eq(pixel_at(world, 900, 0, 0), BLUE);
    cr_expect_eq(pixel_at(world, 930, 0, 0), RED);
    world_destroy(world);
}

Test(camera_effects, a_shake_lasts_100_ms_and_comes_from_the_seed) {
    World *world = world_of(STAGED("'seed': 1, ", "{'tick': 10, 'do': 'shake'}"));
    World *other = world_of(STAGED("'seed': 2, ", "{'tick': 10, 'do': 'shake'}"));
    uint64_t still = picture_key(world, 9), last = still;
    for (int tick = 10; tick < 16; tick++) {
        uint64_t key = picture_key(world, tick);
        cr_expect(key != still && key != last && key != picture_key(other, tick));
        cr_expect(pixel_at(world, tick, 45, 34) == COLOR_WHITE &&
                  pixel_at(world, tick, 34, 40) == RED);
        last = key;
    }
    cr_expect_eq(picture_key(world, 16), still);
    world_destroy(world);
    world_destroy(other);
}

Test(camera_effects, a_crossfade_mixes_the_held_scene_with_the_running_one) {
    World *world = world_of(STAGED("", GO("{'type': 'crossfade'}")));
    cr_expect_eq(pixel_at(world, 10, 0, 0), RED);
    cr_expect_eq(pixel_at(world, 22, 0, 0), 0xFF3300CC);
    cr_expect_eq(pixel_at(world, 22, 50, 40), 0xFFFFCCCC);
    cr_expect_eq(pixel_at(world, 22, 13, 71), 0xFF3333FF);
    cr_expect_eq(pixel_at(world, 70, 50, 40), BLUE);
    world_destroy(world);
}

Test(camera_effects, a_slide_pushes_the_old_scene_out) {
    World *world = world_of(STAGED("", GO("{'type': 'slide'}")));
    cr_expect(pixel_at(world, 25, 74, 0) == RED && pixel_at(world, 25, 75, 0) == BLUE);
    cr_expect(pixel_at(world, 25, 14, 40) == RED && pixel_at(world, 25, 15, 40) == COLOR_WHITE);
    world_destroy(world);
    world = world_of(STAGED("", GO("{'type': 'slide', 'side': 'up'}")));
    cr_expect(pixel_at(world, 25, 0, 19) == BLUE && pixel_at(world, 25, 0, 20) == RED);
    world_destroy(world);
}

// Compares the worlds at tick 40, which is within every effect.
static void expect_to_survive(const char *json) {
    World *stepped = world_of(json), *leapt = world_of(json);
    Error err;
    while (world_tick(stepped) < 30) {
        cr_assert(world_step(stepped, NULL, &err));
    }
    Arena arena = {0};
    Value snapshot;
    cr_assert(world_save(stepped, &arena, &snapshot, &err));
    World *others[] = {leapt, world_copy(stepped, &err),
                       world_load(world_document(stepped), &snapshot, &err)};
    arena_free(&arena);
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        cr_assert_not_null(others[i], "%s", err.message);
        cr_expect_eq(picture_key(others[i], 40), picture_key(stepped, 40));
        cr_expect_eq(world_hash(others[i]), world_hash(stepped));
        world_destroy(others[i]);
    }
    world_destroy(stepped);
}

Test(camera_effects, they_survive_leaps_copies_and_snapshots) {
    expect_to_survive(STAGED(
        "",
        "{'tick': 2, 'do': 'fade'}, {'tick': 3, 'do': 'set', 'target': 'camera', 'props': {'zoom': "
        "2}}, " GO(
            "{'type': 'slide', 'side': 'left'}") ", {'tick': 11, 'do': 'shake', 'duration': 900}, "
                                                 "{'tick': 12, 'do': 'flash', 'duration': 900}"));
}

// The square has moved 20 pixels to the right when its scene restarts, and a tween is under way.
#define RESTARTED                                                                               \
    STAGED("",                                                                                  \
           "{'tick': 2, 'do': 'tween', 'tween': {'targets': 'camera', 'props': {'zoom': 1}}}, " \
           "{'tick': 5, 'do': 'set', 'target': '_1', 'props': {'x': 70}}, "                     \
           "{'tick': 10, 'do': 'goToScene', 'scene': 'red', 'restart': true, "                  \
           "'transition': {'type': 'crossfade'}}")

Test(camera_effects, a_scene_that_restarts_fades_from_what_it_looked_like) {
    World *world = world_of(RESTARTED);
    uint64_t before = picture_key(world, 9);
    cr_expect_eq(picture_key(world, 10), before);
    cr_expect_eq(pixel_at(world, 40, 70, 40), 0xFF7F7FFF);
    cr_expect_eq(pixel_at(world, 40, 50, 40), 0xFF8080FF);

    const char *hide[] = {"_1"};
    Image *image = picture_of(world, &(ViewDesc){.hide = hide, .hide_count = 1});
    cr_expect_eq(canvas_at(image, 70, 40), RED);
    image_release(image);

    size_t weight = world_weight(world);
    cr_expect(pixel_at(world, 70, 70, 40) == RED && pixel_at(world, 70, 50, 40) == COLOR_WHITE);
    cr_expect_lt(world_weight(world), weight);
    world_destroy(world);
}

Test(camera_effects, what_a_restarted_scene_looked_like_survives_leaps_copies_and_snapshots) {
    expect_to_survive(RESTARTED);
    // A tick rule restarts it in the middle of a tick, with the bodies suspended and one just dead.
    expect_to_survive(
        "{'width': 100, 'height': 80, 'scenes': {'only': {'objects': ["
        "{'id': 'ball', 'type': 'circle', 'radius': 5, 'y': 9, 'body': {'velocityX': 100}}, "
        "{'id': 'gone', 'type': 'circle', 'radius': 5, 'body': {}, 'tweens': [{'y': 70}]}], "
        "'rules': [{'on': 'tick', 'if': 'tick == 20', 'commands': [{'do': 'destroy', 'target': "
        "'gone'}, "
        "{'do': 'goToScene', 'scene': 'only', 'restart': true, 'transition': {'type': "
        "'slide'}}]}]}}}");
}

Test(camera_effects, a_wrong_transition_is_refused_at_its_key) {
    cr_expect_str_eq(refusal(STAGED("", GO("{'type': 'wipe'}")), 0).pointer,
                     "/timeline/0/transition/type");
    cr_expect_str_eq(refusal(STAGED("", GO("{'type': 'crossfade', 'side': 'up'}")), 0).pointer,
                     "/timeline/0/transition/side");
    cr_expect_str_eq(refusal(STAGED("", GO("'slide'")), 0).pointer, "/timeline/0/transition");
}
