
#include "tests/support/probes.h"

#include <criterion/criterion.h>

// The hero's feet start `height` above a ledge that ends at x = 20.
static World *level(const char *controller, int height, const char *timeline) {
    Buffer text = {0};
    buffer_printf(
        &text,
        "{'assets': {'fox': {'type': 'spritesheet', 'src': 'art/character.png', 'frameWidth': "
        "32, 'frameHeight': 32}}, 'animations': {'a': {'texture': 'fox'}, 'b': {'texture': "
        "'fox'}, 'c': {'texture': 'fox'}}, 'physics': {'gravity': {'y': 3600}, 'colliders': "
        "[['hero', 'ledge']]}, 'objects': [ {'id': 'ledge', 'type': 'rectangle', 'originX': "
        "1, 'originY': 0, 'x': 20, 'width': 900, 'height': 9, 'body': {'static': true}}, "
        "{'id': 'hero', 'type': 'sprite', 'texture': 'fox', 'originX': 0, 'originY': 1, 'y': "
        "%d, 'body': {}, 'controller': {%s}}], 'timeline': [%s]}",
        -height, controller, timeline);
    World *world = world_of(buffer_string(&text));
    buffer_free(&text);
    return world;
}

#define PLATFORMER "'type': 'platformer', "
#define KEY(tick, key, down) "{'tick': " #tick ", 'do': 'input', 'keys': {'" key "': " #down "}},"
#define HOLD(tick, key) KEY(tick, key, true)
#define TAP(tick, key) KEY(tick, key, true) KEY(tick, key, false)

// Bit n is set if it jumped in tick n. Destroys the world.
static uint64_t jumps_of(World *world) {
    uint64_t jumps = 0;
    for (int tick = 1; tick < 64; tick++) {
        step_to(world, tick);
        jumps |= (uint64_t)(value_of(world, "hero.body.velocityY") == -660 + 60) << tick;
    }
    world_destroy(world);
    return jumps;
}

#define AT(tick) ((uint64_t)1 << (tick))

static const char *animation_at(World *world, int tick) {
    step_to(world, tick);
    Self hero = object_named(world, "hero");
    return atoms_string(&world->atoms, hero.object->type->playing(hero));
}

Test(controller, a_platformer_speeds_up_to_its_limit_slows_by_friction_and_keeps_facing_that_way) {
    static const double SPEEDS[] = {0, 60, 120, 180, 240, 300, 300, 240, 180, 120, 60, 0, 0};
    World *world = level(PLATFORMER, 0, HOLD(0, "ArrowLeft") KEY(6, "ArrowLeft", false));
    for (size_t tick = 1; tick < COUNT_OF(SPEEDS); tick++) {
        step_to(world, (int64_t)tick);
        cr_expect_float_eq(value_of(world, "hero.body.velocityX"), -SPEEDS[tick], 1e-9);
        cr_expect(value_of(world, "hero.flipX"));
    }
    world_destroy(world);
}

Test(controller, each_new_press_in_the_air_spends_an_air_jump_until_landing) {
    const char *presses =
        TAP(2, "ArrowUp") TAP(6, "ArrowUp") TAP(9, "ArrowUp") TAP(50, "ArrowUp") TAP(55, "ArrowUp");
    cr_expect_eq(jumps_of(level(PLATFORMER, 0, presses)), AT(3) | AT(51));
    cr_expect_eq(jumps_of(level(PLATFORMER "'airJumps': 1", 0, presses)),
                 AT(3) | AT(7) | AT(51) | AT(56));
    cr_expect_eq(jumps_of(level(PLATFORMER "'airJumps': 1", 0,
                                HOLD(2, "ArrowUp") KEY(15, "ArrowUp", false))),
                 AT(3));
    cr_expect_eq(jumps_of(level(PLATFORMER "'airJumps': -1", 0,
                                HOLD(2, "ArrowUp") KEY(5, "ArrowUp", false))),
                 AT(3) | AT(4) | AT(5));
}

Test(controller, coyote_time_allows_one_jump_for_that_long_after_walking_off) {
    // It clears the ledge in tick 6, and 50 ms are three ticks.
    const char *coyote = PLATFORMER "'coyoteTime': 50";
    cr_expect_eq(jumps_of(level(coyote, 0, HOLD(0, "ArrowRight") TAP(8, "ArrowUp"))), AT(9));
    cr_expect_eq(jumps_of(level(coyote, 0, HOLD(0, "ArrowRight") TAP(9, "ArrowUp"))), 0);
    cr_expect_eq(jumps_of(level(coyote, 0, TAP(2, "ArrowUp") TAP(4, "ArrowUp"))), AT(3));
    cr_expect_eq(jumps_of(level(coyote, 50, TAP(0, "ArrowUp"))), 0);
}

Test(controller, a_press_shortly_before_landing_is_kept_for_the_jump_buffer) {
    // It lands in tick 10.
    const char *buffered = PLATFORMER "'jumpBuffer': 50";
    cr_expect_eq(jumps_of(level(buffered, 50, TAP(7, "ArrowUp"))), AT(11));
    cr_expect_eq(jumps_of(level(buffered, 50, TAP(6, "ArrowUp"))), 0);
    cr_expect_eq(jumps_of(level(PLATFORMER, 50, TAP(9, "ArrowUp"))), 0);
}

Test(controller, it_hears_only_its_own_player_and_keys) {
    const char *presses =
        TAP(2, "w") "{'tick': 5, 'do': 'input', 'player': 'two', 'keys': {'w': true}},"
                    "{'tick': 6, 'do': 'input', 'player': 'two', 'release': true}";
    cr_expect_eq(jumps_of(level(PLATFORMER "'player': 'two', 'keys': {'jump': 'w'}", 0, presses)),
                 AT(6));
    cr_expect_eq(jumps_of(level(PLATFORMER "'player': 'two'", 0, presses)), 0);
}

Test(controller, a_platformer_plays_what_it_does_and_falling_defaults_to_jumping) {
    World *world = level(PLATFORMER "'animations': {'idle': 'a', 'run': 'b', 'jump': 'c'}", 3,
                         HOLD(5, "ArrowLeft") TAP(8, "ArrowUp"));
    cr_expect_str_eq(animation_at(world, 1), "c");
    cr_expect_str_eq(animation_at(world, 5), "a");
    cr_expect_str_eq(animation_at(world, 6), "b");
    cr_expect_str_eq(animation_at(world, 9), "c");
    cr_expect_eq(value_of(world, "hero.frame"), 0);
    cr_expect_str_eq(animation_at(world, 24), "c");
    cr_expect_eq(value_of(world, "hero.frame"), 6);
    world_destroy(world);
}

Test(controller, top_down_is_as_fast_diagonally_and_shows_sideways_first) {
    World *world = level("'type': 'topDown', 'animations': {'idle': 'a', 'left': 'b', 'up': 'c'}",
                         99, HOLD(1, "ArrowUp") HOLD(2, "ArrowLeft") HOLD(3, "ArrowRight"));
    cr_expect_str_eq(animation_at(world, 1), "a");
    cr_expect_str_eq(animation_at(world, 2), "c");
    cr_expect_str_eq(animation_at(world, 3), "b");
    cr_expect_float_eq(value_of(world, "hero.body.velocityX"), -200 / sqrt(2), 1e-9);
    cr_expect_str_eq(animation_at(world, 4), "c");
    cr_expect_eq(value_of(world, "hero.body.velocityX"), 0);
    cr_expect_not(value_of(world, "hero.flipX"));
    world_destroy(world);
}

Test(controller, any_key_of_a_list_will_do) {
    cr_expect_eq(jumps_of(level(PLATFORMER "'keys': {'jump': ['Space', 'KeyW']}", 0,
                                TAP(2, "KeyW") TAP(30, "ArrowUp") TAP(40, "Space"))),
                 AT(3) | AT(41));
    cr_expect_str_eq(refusal("{'objects': [{'type': 'circle', 'controller': {'type': 'topDown', "
                             "'keys': {'up': ['KeyW', 1]}}}]}",
                             0)
                         .pointer,
                     "/objects/0/controller/keys/up/1");
}

Test(controller, one_that_is_disabled_leaves_the_body_alone) {
    World *world = level(PLATFORMER "'enable': false", 0, HOLD(0, "ArrowUp") HOLD(0, "ArrowRight"));
    run_commands(world, "[{'do': 'set', 'target': 'hero', 'props': {'body.velocityX': -600}}]");
    step_to(world, 10);
    cr_expect_float_eq(value_of(world, "hero.x"), -100, 1e-9);
    cr_expect(value_of(world, "hero.y") == 0 && !value_of(world, "hero.flipX"));
    run_commands(world, "[{'do': 'set', 'target': 'hero', 'props': {'controller.enable': true}}]");
    step_to(world, 11);
    cr_expect_lt(value_of(world, "hero.y"), 0);
    world_destroy(world);
}
