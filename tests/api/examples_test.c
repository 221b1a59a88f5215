#include "tests/support/expect.h"

Test(examples, the_julia_set_turns_round_after_4_and_16_seconds) {
    World *world = world_of_example("julia.json");
    EXPECT_AT(world, 0, "julia.displayWidth", "512", "julia.left", "-1.5");
    EXPECT_AT(world, 240, "julia.left", "1.5", "julia.spanX", "-3", "julia.top", "1", "julia.spanY",
              "-2");
    EXPECT_AT(world, 960, "julia.left", "-1.5", "julia.red", "16", "julia.green", "10",
              "julia.blue", "0");
    EXPECT_AT(world, 1920, "julia.red", "8");
    world_destroy(world);
}

Test(examples, the_mandelbrot_dive_keeps_its_pixels_square) {
    World *world = world_of_example("mandelbrot.json");
    for (int tick = 0; tick <= 480; tick += 120) {
        step_to(world, tick);
        cr_expect_float_eq(number_at(world, "set.spanX") / number_at(world, "set.spanY"), 4.0 / 3,
                           1e-9);
    }
    EXPECT_AT(world, 480, "set.spanX", "0.02");
    world_destroy(world);
}

Test(examples, the_constant_follows_the_pointer_once_there_is_one) {
    World *world = world_of_example("julia-pointer.json");
    EXPECT_AT(world, 60, "julia.cRe", "-0.4");
    EXPECT_AT(world, 61, "julia.cRe", "-0.8125", "julia.cIm", "0.1875");
    world_destroy(world);
}

Test(examples, buttons_switch_and_pause_and_the_game_resumes_where_it_stopped) {
    World *world = world_of_example("scenes.json");
    EXPECT_AT(world, 59, "/scene", "'menu'");
    EXPECT_AT(world, 70, "/scene", "'game'", "balloon.rotation", "1");
    EXPECT_AT(world, 149, "/paused", "true", "balloon.rotation", "6");
    EXPECT_AT(world, 200, "/scene", "'menu'");
    EXPECT_AT(world, 241, "/scene", "'game'", "balloon.rotation", "9.1");
    world_destroy(world);
}

Test(examples, the_camera_keeps_up_with_the_bus_as_its_wheels_turn) {
    World *world = world_of_example("traffic.json");
    EXPECT_AT(world, 0, "/camera.scrollX", "0", "bus.frame", "4");
    EXPECT_AT(world, 246, "bus.x", "569", "racer.x", "955", "/camera.scrollX", "249", "bus.frame",
              "5");
    EXPECT_AT(world, 960, "bus.x", "200");
    world_destroy(world);
}
