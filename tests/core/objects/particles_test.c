#include "tests/support/probes.h"

#include <criterion/criterion.h>

// An emitter at (20, 20) of white squares, 2 px wide; `rest` adds to the document.
static void describe(Buffer *text, const char *emitter, const char *rest) {
    buffer_printf(
        text,
        "{'width': 64, 'height': 64, 'tickRate': 10, 'pixelArt': true, 'objects': [ {'id': "
        "'dot', 'type': 'noise', 'width': 2, 'height': 2, 'palette': ['white', 'white'], "
        "'visible': false}, {'id': 'e', 'type': 'particles', 'texture': 'dot', 'x': 20, 'y': "
        "20, %s}], %s}",
        emitter, rest);
}

static World *emitter_world(const char *emitter, const char *rest) {
    Buffer text = {0};
    describe(&text, emitter, rest);
    World *world = world_of(buffer_string(&text));
    buffer_free(&text);
    return world;
}

static uint32_t alive_at(World *world, int64_t tick, const char *id) {
    step_to(world, tick);
    return object_named(world, id).object->items.count;
}

static Image *shot_after(const char *emitter, const char *rest, int64_t tick) {
    World *world = emitter_world(emitter, rest);
    step_to(world, tick);
    Image *shot = picture_of(world, &(ViewDesc){0});
    world_destroy(world);
    return shot;
}

// The box around all that is not background. Releases the picture.
static IntRect lit_box(Image *shot) {
    int left = 64, top = 64, right = 0, bottom = 0;
    for (int y = 0; y < 64; y++) {
        for (int x = 0; x < 64; x++) {
            if (canvas_at(shot, x, y) != COLOR_BLACK) {
                left = x < left ? x : left;
                right = x >= right ? x + 1 : right;
                top = y < top ? y : top;
                bottom = y + 1;
            }
        }
    }
    image_release(shot);
    return (IntRect){left, top, right - left, bottom - top};
}

static void expect_lit(Image *shot, IntRect wanted) {
    IntRect box = lit_box(shot);
    cr_expect_arr_eq(&box, &wanted, sizeof box, "lit: %d, %d, %d by %d", box.x, box.y, box.width,
                     box.height);
}

#define ONE "'frequency': 1e6, "

Test(particles, bursts_follow_the_frequency_and_each_particle_lasts_its_lifespan) {
    static const uint32_t ALIVE[] = {0, 2, 2, 4, 4, 6, 4, 4, 2, 2, 0};
    World *world = emitter_world(
        "'frequency': 250, 'quantity': 2, 'lifespan': 500",
        "'timeline': [{'tick': 6, 'do': 'set', 'target': 'e', 'props': {'emitting': false}}]");
    for (size_t tick = 0; tick < COUNT_OF(ALIVE); tick++) {
        cr_expect_eq(alive_at(world, (int64_t)tick, "e"), ALIVE[tick], "tick %zu", tick);
    }
    world_destroy(world);
}

Test(particles, they_move_by_speed_angle_and_gravity_in_the_emitters_space) {
    expect_lit(shot_after(ONE "'speed': 50, 'emitAngle': 90, 'speedX': -20", "", 4),
               (IntRect){13, 34, 2, 2});
    expect_lit(shot_after(ONE "'gravityX': 100, 'scale': 2", "", 4), (IntRect){30, 18, 4, 4});
    expect_lit(shot_after(ONE "'speedX': {'start': 0, 'end': 100}", "", 5),
               (IntRect){29, 19, 2, 2});
}

Test(particles, random_values_fill_their_range_and_no_more) {
    expect_lit(shot_after(ONE "'quantity': 900, 'speed': 100", "", 2), (IntRect){9, 9, 22, 22});
    expect_lit(
        shot_after(
            ONE
            "'quantity': 900, 'speedY': {'min': 50, 'max': 100}, 'emitZone': {'x': 4, 'width': 8}",
            "", 2),
        (IntRect){23, 24, 10, 7});
}

Test(particles, scale_alpha_and_tint_run_over_a_life) {
    Image *shot = shot_after(
        ONE "'particleScale': {'start': 1, 'end': 9, 'ease': 'Quad.easeIn'}, 'particleTint': "
            "{'start': '#c80000', 'end': '#0000c8'}, 'particleAlpha': {'start': 1, 'end': 0}",
        "", 6);
    cr_expect_eq(canvas_at(shot, 20, 20), color_rgba(50, 0, 50, 255));
    expect_lit(shot, (IntRect){17, 17, 6, 6});
}

Test(particles, a_plain_value_can_be_tweened_and_replaces_a_range) {
    const char *tween =
        "'tweens': [{'targets': 'e', 'particleScale': 5, 'particleTint': 'red', 'duration': 200}]";
    Image *shot = shot_after(ONE "'particleScale': {'min': 1, 'max': 20}", tween, 3);
    cr_expect_eq(canvas_at(shot, 20, 20), color_rgba(255, 0, 0, 255));
    expect_lit(shot, (IntRect){15, 15, 10, 10});
}

Test(particles, they_depend_on_the_seed_and_on_no_other_emitter) {
    const char *spray = "'speed': {'min': 0, 'max': 40}";
    const char *other = "'timeline': [{'tick': 0, 'do': 'spawn', 'object': {'type': 'particles', "
                        "'texture': 'dot', 'x': 999}}]";
    Image *shots[] = {shot_after(spray, "", 9), shot_after(spray, other, 9),
                      shot_after(spray, "'seed': 1", 9)};
    int by_other = 0, by_seed = 0;
    for (int i = 0; i < 64 * 64; i++) {
        by_other += canvas_at(shots[0], i % 64, i / 64) != canvas_at(shots[1], i % 64, i / 64);
        by_seed += canvas_at(shots[0], i % 64, i / 64) != canvas_at(shots[2], i % 64, i / 64);
    }
    cr_expect_eq(by_other, 0);
    cr_expect_gt(by_seed, 0);
    for (size_t i = 0; i < COUNT_OF(shots); i++) {
        image_release(shots[i]);
    }
}

Test(particles, the_limit_covers_all_emitters_and_a_destroyed_one_makes_room) {
    test_limits()->particles = 10;
    World *world = emitter_world(
        "'quantity': 7, 'lifespan': 9000",
        "'timeline': [ {'tick': 0, 'do': 'spawn', 'object': {'id': 'f', 'type': 'particles', "
        "'texture': 'dot', 'quantity': 1e9, 'frequency': 1e-9}}, {'tick': 3, 'do': 'destroy', "
        "'target': 'e'}]");
    cr_expect_eq(alive_at(world, 2, "e"), 7);
    cr_expect_eq(alive_at(world, 2, "f"), 3);
    cr_expect_eq(alive_at(world, 4, "f"), 10);
    world_destroy(world);
}

Test(particles, a_wrong_value_is_refused_with_a_pointer_to_it) {
    static const char *const CASES[][2] = {
        {"'speed': {'min': 1}", "/objects/1/speed"},
        {"'speed': {'min': 1, 'max': 2, 'ease': 'Quad'}", "/objects/1/speed/ease"},
        {"'speed': {'start': 1, 'end': 2, 'ease': 'Quod'}", "/objects/1/speed/ease"},
        {"'speed': {'start': 1, 'end': 2, 'ease': 3}", "/objects/1/speed/ease"},
        {"'lifespan': {'min': -1, 'max': 2}", "/objects/1/lifespan/min"},
        {"'particleTint': {'start': 'red', 'end': 'rod'}", "/objects/1/particleTint/end"},
        {"'speedX': 2e12", "/objects/1/speedX"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Buffer text = {0};
        describe(&text, CASES[i][0], "");
        Error err = refusal(buffer_string(&text), 0);
        cr_expect_str_eq(err.pointer, CASES[i][1]);
        buffer_free(&text);
    }
}

Test(particles, state_shows_each_value_in_the_form_that_it_was_given) {
    World *world = emitter_world(
        "'speed': {'min': 1, 'max': 2}, 'particleTint': {'start': 'red', 'end': 'blue'}, "
        "'gravityY': 3",
        "");
    cr_expect_str_eq(json_at(world, "e.speed"), "{'min':1,'max':2}");
    cr_expect_str_eq(json_at(world, "e.particleTint"),
                     "{'start':'#ff0000','end':'#0000ff','ease':'Linear'}");
    cr_expect_str_eq(json_at(world, "e.gravityY"), "3");
    world_destroy(world);
}

#define AT_TICK(tick, command) "{'tick': " #tick ", " command "},"
#define MOVE_DOT(tick, x) \
    AT_TICK(tick, "'do': 'set', 'target': 'dot', 'props': {'x': " #x ", 'y': 40}")

Test(particles, new_ones_start_at_what_the_emitter_follows_and_old_ones_stay) {
    expect_lit(shot_after("'follow': 'dot', 'scale': 2",
                          "'timeline': [" MOVE_DOT(0, 10) MOVE_DOT(1, 50) "]", 2),
               (IntRect){8, 38, 44, 4});
}

Test(particles, explode_emits_one_burst_where_the_followed_was_last) {
    World *world = emitter_world(
        "'follow': 'ship', 'emitting': false, 'quantity': 3",
        "'timeline': [" AT_TICK(
            0, "'do': 'spawn', 'object': {'id': 'ship', 'type': 'container', 'x': 40, 'y': 9}")
            AT_TICK(2, "'do': 'destroy', 'target': 'ship'")
                AT_TICK(2, "'do': 'explode', 'target': 'e', 'count': 20")
                    AT_TICK(4, "'do': 'explode', 'target': 'e'") "]");
    cr_expect_eq(alive_at(world, 1, "e"), 0);
    cr_expect_eq(alive_at(world, 3, "e"), 20);
    cr_expect_eq(alive_at(world, 5, "e"), 23);
    expect_lit(picture_of(world, &(ViewDesc){0}), (IntRect){39, 8, 2, 2});
    cr_expect_str_eq(refusal_of_commands(world, "[{'do': 'explode', 'target': 'dot'}]").pointer,
                     "/0/target");
    world_destroy(world);
}
