#include "tests/support/probes.h"

#include <criterion/criterion.h>
#include <stdio.h>

static void expect_pose(World *world, int64_t tick, const char *animation, double feet,
                        bool faces_left) {
    step_to(world, tick);
    cr_expect_str_eq(json_at(world, "hero.animation"), animation, "tick %d", (int)tick);
    cr_expect(isnan(feet) || value_of(world, "hero.y") + 22 == feet, "tick %d", (int)tick);
    cr_expect_eq(value_of(world, "hero.flipX"), faces_left, "tick %d", (int)tick);
}

Test(examples, the_platformers_character_falls_runs_jumps_onto_the_platform_and_turns_back) {
    enum { GROUND = 256, PLATFORM = 192 };
    World *world = world_of_example("platformer.json");
    expect_pose(world, 10, "'fall'", NAN, false);
    expect_pose(world, 50, "'idle'", GROUND, false);
    expect_pose(world, 70, "'run'", GROUND, false);
    expect_pose(world, 80, "'jump'", NAN, false);
    expect_pose(world, 150, "'idle'", PLATFORM, false);
    expect_pose(world, 300, "'idle'", GROUND, true);
    world_destroy(world);
}

static void press(World *world, const char *key, bool down) {
    char text[100];
    (void)snprintf(text, sizeof text, "[{'do': 'input', 'keys': {'%s': %s}}]", key,
                   down ? "true" : "false");
    run_commands(world, text);
}

static void wait_ticks(World *world, int ticks) {
    step_to(world, world_tick(world) + ticks);
}

// Steps until a property has risen or fallen to `mark`.
static void wait_until(World *world, const char *path, double mark) {
    double sign = mark > value_of(world, path) ? 1 : -1;
    for (int ticks = 0; (mark - value_of(world, path)) * sign > 0; ticks++) {
        cr_assert_lt(ticks, 600, "%s does not reach %g", path, mark);
        wait_ticks(world, 1);
    }
}

static void run_right_to(World *world, double x) {
    press(world, "ArrowRight", true);
    wait_until(world, "hero.x", x - 10); // It slides the rest of the way.
    press(world, "ArrowRight", false);
    wait_ticks(world, 6);
}

static void jump(World *world) {
    press(world, "ArrowUp", true);
    press(world, "ArrowUp", false);
    wait_ticks(world, 40);
}

Test(examples, the_coin_game_is_won_by_riding_the_lift_and_collecting_every_coin) {
    World *world = world_of_example("coins.json");
    run_right_to(world, 144);
    jump(world);
    cr_expect_eq(number_at(world, "hero.data.score"), 2);
    run_right_to(world, 210);
    wait_until(world, "lift.x", 257);
    run_right_to(world, 256);
    wait_until(world, "lift.x", 415);
    cr_expect_eq(number_at(world, "hero.data.score"), 3);
    run_right_to(world, 560);
    cr_expect_str_eq(json_at(world, "/scene"), "'game'");
    jump(world);
    cr_expect_str_eq(json_at(world, "/scene"), "'win'");

    press(world, "Enter", true);
    cr_expect_eq(number_at(world, "hero.data.score"), 0);
    world_destroy(world);
}

Test(examples, in_the_coin_game_a_fall_into_the_pit_leads_back_to_the_start) {
    World *world = world_of_example("coins.json");
    wait_until(world, "lift.x", 400);
    run_right_to(world, 260);
    wait_ticks(world, 90);
    cr_expect_eq(value_of(world, "hero.x"), 56);
    cr_expect(value_of(world, "hero.body.blocked.down"));
    world_destroy(world);
}

static int pixels_drawn_by(World *world, const char *id) {
    Image *with = picture_of(world, &(ViewDesc){0});
    Image *without = picture_of(world, &(ViewDesc){.hide = &id, .hide_count = 1});
    int count = 0;
    for (int i = 0; i < with->width * with->height; i++) {
        count += with->pixels[i] != without->pixels[i];
    }
    image_release(with);
    image_release(without);
    return count;
}

Test(examples, the_weather_turns_from_rain_to_snow_and_back) {
    World *world = world_of_example("weather.json");
    for (int spell = 0; spell < 3; spell++) {
        step_to(world, spell * 360 + 350);
        cr_expect_gt(pixels_drawn_by(world, spell % 2 ? "snow" : "rain"), 1000);
        cr_expect_eq(pixels_drawn_by(world, spell % 2 ? "rain" : "snow"), 0);
    }
    world_destroy(world);
}
