#include "core/sim/world/snapshot.h"
#include "tests/support/expect.h"

// Ten ticks a second, so that a tick is 100 ms.
#define TWEENED(tweens)                                                                     \
    "{'tickRate': 10, 'objects': [{'id': 'a', 'type': 'rectangle', 'group': 'g', 'x': 10}," \
    " {'id': 'b', 'type': 'circle', 'group': 'g', 'scaleY': 3}], 'tweens': [" tweens "]}"

Test(tween, a_cycle_is_out_hold_and_back_with_the_start_shown_between_cycles) {
    World *world = world_of(
        TWEENED("{'targets': 'a', 'id': 't', 'x': 30, 'delay': 100, 'duration': 200, 'hold': 100,"
                " 'yoyo': true, 'repeat': 1, 'repeatDelay': 200, 'flipX': true}"));
    const char *const X[] = {"10", "10", "20", "30", "30", "20", "10",
                             "10", "10", "20", "30", "30", "20", "10"};
    for (int tick = 0; tick < 14; tick++) {
        bool is_flipped = tick == 5 || tick == 6 || tick >= 12;
        EXPECT_AT(world, tick, "a.x", X[tick], "a.flipX", is_flipped ? "true" : "false",
                  "/events.0.id", tick == 13 ? "'t'" : "absent");
    }
    world_destroy(world);
}

Test(tween, values_may_be_relative_explicit_colours_or_shorthands) {
    World *world = world_of(
        TWEENED("{'targets': 'a', 'x': '*=3', 'y': {'from': 5, 'to': '+=10', 'duration': 200},"
                " 'props': {'fillColor': '#000', 'strokeColor': 'red', 'angle': 180, 'alpha': -1}},"
                "{'targets': 'b', 'scale': 5}"));
    EXPECT_AT(world, 0, "a.y", "5");
    EXPECT_AT(world, 5, "a.x", "20", "a.y", "15", "a.fillColor", "'#808080'", "a.strokeColor",
              "'#ff0000'", "a.rotation", "1.5707963268", "b.scaleX", "3", "b.scaleY", "4");
    EXPECT_AT(world, 10, "a.alpha", "0");
    world_destroy(world);
}

Test(tween, a_list_is_the_whole_path) {
    World *world =
        world_of(TWEENED("{'targets': 'a', 'duration': 400, 'x': [0, 100, 40], 'y': {'value': [0, "
                         "100, 40], 'interpolation': 'bezier'},"
                         " 'depth': {'value': [0, 100, 40], 'interpolation': 'catmull'}, "
                         "'fillColor': ['red', 'blue', 'lime'],"
                         " 'originX': {'value': [0, 100, 0], 'interpolation': 'catmull'}}"));
    EXPECT_AT(world, 1, "a.x", "50", "a.y", "40", "a.depth", "53.75", "a.fillColor", "'#800080'",
              "a.originX", "50");
    EXPECT_AT(world, 4, "a.x", "40", "a.y", "40", "a.depth", "40", "a.fillColor", "'#00ff00'");
    world_destroy(world);
}

Test(tween, stagger_delays_each_further_target_and_a_type_without_the_property_is_left_alone) {
    World *world = world_of(TWEENED("{'targets': 'g', 'y': 10, 'width': 28, 'stagger': 300}"));
    EXPECT_AT(world, 5, "a.y", "5", "b.y", "2", "a.width", "78", "b.width", "absent");
    world_destroy(world);
}

Test(tween, a_chain_reads_each_start_as_its_link_begins_and_never_drifts) {
    World *world =
        world_of(TWEENED("{'targets': 'a', 'loop': -1, 'tweens': [{'x': '+=7', 'duration': 70},"
                         " {'duration': 160}, {'targets': 'b', 'y': '+=1', 'duration': 20}]}"));
    EXPECT_AT(world, 3, "a.x", "22", "b.y", "1");
    EXPECT_AT(world, 36000, "a.x", "100810", "b.y", "14400");
    world_destroy(world);
}

Test(tween, the_later_of_two_wins_only_while_it_runs) {
    World *world = world_of(TWEENED("{'targets': 'a', 'x': 110}, {'targets': 'a', 'x': {'from': 0, "
                                    "'to': -2}, 'duration': 200}"));
    EXPECT_AT(world, 2, "a.x", "-2");
    EXPECT_AT(world, 3, "a.x", "40");
    world_destroy(world);
}

Test(tween, one_that_is_stopped_or_loses_its_targets_never_completes) {
    World *world = world_of(TWEENED("{'targets': 'a', 'id': 'one', 'x': 110}, {'targets': 'g', "
                                    "'y': 10}, {'targets': 'b', 'x': 10}"));
    step_to(world, 2);
    run_commands(world, "[{'do': 'stopTween', 'id': 'one'}]");
    step_to(world, 4);
    run_commands(world, "[{'do': 'stopTween', 'target': 'a'}]");
    EXPECT_AT(world, 6, "a.x", "30", "a.y", "4", "b.y", "6");
    run_commands(world, "[{'do': 'destroy', 'target': 'b'}]");
    EXPECT_AT(world, 10, "/events", "[]");
    cr_expect_eq(world->live_tweens + world->live_tracks, 0);
    world_destroy(world);
}

Test(tween, one_without_time_completes_at_once) {
    World *world = world_of("{'objects': [{'id': 'a', 'type': 'circle',"
                            " 'tweens': [{'x': 4, 'duration': 0, 'id': 'now'}]}]}");
    EXPECT_AT(world, 0, "a.x", "4", "/events.1.id", "'now'");
    world_destroy(world);
}

Test(tween, one_without_time_in_another_scene_completes_when_that_runs) {
    World *world = world_of(
        "{'scenes': {'menu': {}, 'game': {'objects': [{'id': 'a', 'type': 'circle',"
        " 'tweens': [{'x': 4, 'duration': 0, 'id': 'now'}]}], 'rules': [{'on': 'tweencomplete',"
        " 'commands': [{'do': 'set', 'target': 'a', 'props': {'y': '+=1'}}]}]}},"
        " 'timeline': [{'tick': 2, 'do': 'goToScene', 'scene': 'game'}]}");
    EXPECT_AT(world, 0, "/events.1", "absent");
    EXPECT_AT(world, 2, "a.x", "4", "a.y", "0");
    EXPECT_AT(world, 3, "/events.0.id", "'now'");
    EXPECT_AT(world, 9, "a.y", "1");
    world_destroy(world);
}

Test(tween, parameters_reach_only_the_eases_that_take_them) {
    World *world = world_of(
        TWEENED("{'targets': 'b', 'easeParams': [4], 'x': {'value': 100, 'ease': 'Stepped'},"
                " 'y': {'value': 100, 'ease': 'Quad.in'}}"));
    EXPECT_AT(world, 3, "b.x", "50", "b.y", "9");
    world_destroy(world);
}

Test(tween, a_stop_spares_what_is_started_after_it_in_the_same_tick) {
    World *world = world_of(TWEENED("{'targets': 'g', 'id': 't', 'x': 110}, {'targets': 'b', "
                                    "'y': 10}, {'targets': 'a', 'alpha': 0}"));
    run_commands(world, "[{'do': 'stopTween', 'id': 't'},"
                        " {'do': 'tween', 'tween': {'targets': 'a', 'id': 't', 'y': 20}},"
                        " {'do': 'stopTween', 'target': 'b'},"
                        " {'do': 'tween', 'tween': {'targets': 'b', 'depth': 30}},"
                        " {'do': 'stopTween', 'target': 'b'},"
                        " {'do': 'tween', 'tween': {'targets': 'b', 'rotation': 2}}]");
    Arena arena = {0};
    Value saved;
    Error err;
    cr_assert(world_save(world, &arena, &saved, &err));
    World *restored = world_load(world->document, &saved, &err);
    cr_assert(restored, "%s", err.message);
    for (World **each = (World *[]){world, restored, NULL}; *each; each++) {
        EXPECT_AT(*each, 5, "a.x", "10", "a.y", "10", "a.alpha", "0.5", "b.x", "0", "b.y", "0",
                  "b.depth", "0", "b.rotation", "1");
    }
    cr_expect_eq(world_hash(world), world_hash(restored));
    arena_free(&arena);
    world_destroy(restored);
    world_destroy(world);
}

Test(tween, stopped_ones_do_not_count_against_the_limit) {
    Limits limits = test_engine()->limits;
    limits.tweens = 2;
    Error err = refusal_within(
        &limits,
        "{'objects': [{'id': 'a', 'type': 'circle', 'tweens': [{'x': 1}, {'y': 1}]}], 'timeline': ["
        "{'tick': 1, 'do': 'stopTween', 'target': 'a'},"
        "{'tick': 1, 'do': 'tween', 'tween': {'targets': 'a', 'x': 2}},"
        "{'tick': 1, 'do': 'tween', 'tween': {'targets': 'a', 'x': 3}},"
        "{'tick': 1, 'do': 'tween', 'tween': {'targets': 'a', 'x': 4}}]}",
        1);
    expect_error(err, "/timeline/3", "--max-tweens");
}

Test(tween, boundaries_hold_for_durations_that_no_double_is) {
    World *world =
        world_of("{'objects': [{'id': 'a', 'type': 'circle', 'tweens': ["
                 "{'x': 100, 'duration': 333.3333333333333, 'repeat': -1},"
                 "{'y': 100, 'duration': 16.666666666666668, 'repeat': 29, 'ease': 'Expo.easeIn'},"
                 "{'id': 'chain', 'loop': 9, 'tweens': [{'depth': {'from': 0, 'to': 7},"
                 " 'duration': 116.66666666666667}]}]}]}");
    for (int tick = 1; tick <= 600; tick++) {
        step_to(world, tick);
        cr_assert_eq(number_at(world, "a.x") == 100, tick % 20 == 0, "tick %d", tick);
        cr_assert_eq(number_at(world, "a.y"), 100, "tick %d", tick);
        cr_assert_eq(number_at(world, "a.depth") == 7, tick % 7 == 0 || tick > 70, "tick %d", tick);
        cr_assert_eq(world->events.count, tick == 30 || tick == 70, "tick %d", tick);
    }
    world_destroy(world);
}
