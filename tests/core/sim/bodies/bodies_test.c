#include "core/sim/bodies/bodies.h"

#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "core/sim/step.h"
#include "tests/support/expect.h"
#include "tests/support/probes.h"

#include <criterion/criterion.h>
#include <stdio.h>

// The prefab `box` is 10 px square and has a body; `tiles` is a sheet of 16 px frames.
#define WITH_BOXES(rest) "{" BOXES rest "}"
#define BOXES                                                                            \
    "'prefabs': {'box': {'type': 'rectangle', 'width': 10, 'height': 10, 'body': {}}}, " \
    "'assets': {'tiles': {'type': 'spritesheet', 'src': 'art/tileset.png', "             \
    "'frameWidth': 16, 'frameHeight': 16}}, "

#define EXPECT_NEAR(world, name, wanted)                                                 \
    cr_expect_float_eq(value_of(world, name), wanted, 1e-9, "%s is %.17g, not %g", name, \
                       value_of(world, name), (double)(wanted))

// Steps to `tick`, and counts the events of one type on the way.
static int events_until(World *world, int64_t tick, EventType type) {
    int count = 0;
    while (world_tick(world) < tick) {
        step_to(world, world_tick(world) + 1);
        ARRAY_EACH(event, &world->events) {
            count += event->type == type;
        }
    }
    return count;
}

Test(bodies, velocity_changes_before_position_and_drag_rests_while_accelerating) {
    World *world = world_of(WITH_BOXES(
        "'tickRate': 10, 'physics': {'gravity': {'y': 100}}, 'objects': [ {'id': 'a', "
        "'prefab': 'box', 'body': {'gravityY': 50, 'velocityX': 25, 'dragX': 100, "
        "'angularVelocity': 900}}, {'id': 'b', 'prefab': 'box', 'body': {'allowGravity': "
        "false, 'accelerationX': 30, 'dragX': 999}}, {'id': 'off', 'prefab': 'box', 'body': "
        "{'enable': false, 'velocityX': 5}}]"));
    step_to(world, 3);
    EXPECT_NEAR(world, "a.y", 1.5 + 3 + 4.5);
    EXPECT_NEAR(world, "a.x", 1.5 + 0.5);
    EXPECT_NEAR(world, "a.angle", 270);
    EXPECT_NEAR(world, "b.body.velocityX", 9);
    EXPECT_NEAR(world, "b.y", 0);
    EXPECT_NEAR(world, "off.x", 0);
    world_destroy(world);
}

Test(bodies, damping_is_the_share_left_after_a_second_and_limits_apply_by_axis_then_length) {
    World *world = world_of(WITH_BOXES(
        "'objects': [ {'id': 'a', 'prefab': 'box', 'body': {'useDamping': true, 'dragX': "
        "0.25, 'velocityX': 80, 'dragY': 0.001, 'velocityY': 0.5}}, {'id': 'b', 'prefab': "
        "'box', 'body': {'velocityX': 900, 'velocityY': -40, 'maxVelocityX': 30, 'maxSpeed': "
        "10}}]"));
    step_to(world, 60);
    EXPECT_NEAR(world, "a.body.velocityX", 20);
    EXPECT_NEAR(world, "a.body.velocityY", 0);
    EXPECT_NEAR(world, "b.body.velocityX", 6);
    EXPECT_NEAR(world, "b.body.velocityY", -8);
    world_destroy(world);
}

Test(bodies, the_box_follows_origin_offset_scale_and_container_but_not_rotation) {
    World *world = world_of(WITH_BOXES(
        "'width': 100, 'objects': [ {'id': 'a', 'prefab': 'box', 'x': 50, 'y': 50, 'scale': "
        "2, 'angle': 30, 'flipX': true, 'body': {'width': 4, 'offsetX': 1, 'velocityX': 600, "
        "'collideWorldBounds': true}}, {'id': 'mirrored', 'prefab': 'box', 'x': 50, 'y': 50, "
        "'scaleX': -2, 'origin': 0, 'body': {'velocityX': -600, 'collideWorldBounds': true}}, "
        "{'id': 'spike', 'type': 'polygon', 'x': 50, 'y': 50, 'points': [[-7, 0], [3, 0], [0, "
        "9]], 'body': {'velocityX': -600, 'collideWorldBounds': true}}, {'type': 'container', "
        "'x': 20, 'scale': 2, 'children': [{'id': 'child', 'prefab': 'box', 'y': 20, 'body': "
        "{'velocityX': 600, 'collideWorldBounds': true}}]}]"));
    step_to(world, 1);
    EXPECT_NEAR(world, "child.x", 5);
    step_to(world, 20);
    EXPECT_NEAR(world, "a.x", 100);
    EXPECT_NEAR(world, "a.body.height", 10);
    EXPECT_NEAR(world, "mirrored.x", 20);
    EXPECT_NEAR(world, "spike.x", 7);
    EXPECT_NEAR(world, "child.x", 35);
    world_destroy(world);
}

#define CONVOY(pairs)                                                                              \
    WITH_BOXES(                                                                                    \
        "'tickRate': 10, 'physics': {" pairs "}, 'objects': [{'id': 'cart', 'type': 'container', " \
        "'body': {'velocityX': 300}, 'children': [{'id': 'kid', 'prefab': 'box', 'y': 50, "        \
        "'body': "                                                                                 \
        "{'collideWorldBounds': true}}, {'id': 'tray', 'type': 'container', 'x': 0.1, 'body': "    \
        "{'velocityX': 10}, 'children': [{'type': 'container', 'children': [{'id': 'cup', "        \
        "'prefab': "                                                                               \
        "'box', 'x': 20.3, 'y': 90, 'body': {'collideWorldBounds': true}}]}]}]}, {'id': 'wall', "  \
        "'prefab': 'box', 'x': 85, 'y': 50, 'body': {'static': true}}]")

Test(bodies, a_container_does_not_carry_its_child_through_a_solid) {
    World *world = world_of(CONVOY("'colliders': [['kid', 'wall']]"));
    cr_expect_eq(events_until(world, 12, EVENT_COLLIDE), 1);
    EXPECT_NEAR(world, "cart.x", 360);
    EXPECT_NEAR(world, "kid.x", 75 - 360);
    EXPECT_AT(world, 12, "kid.body.blocked.right", "true", "cup.x", "20.3");
    world_destroy(world);
}

Test(bodies, children_stop_at_the_edge_whether_or_not_their_containers_are_in_a_pair) {
    const char *const DOCUMENTS[] = {CONVOY(""), CONVOY("'overlaps': [['cart', 'wall']]"),
                                     CONVOY("'overlaps': [[['kid', 'tray'], 'wall']]")};
    for (size_t i = 0; i < COUNT_OF(DOCUMENTS); i++) {
        World *world = world_of(DOCUMENTS[i]);
        step_to(world, 30);
        EXPECT_NEAR(world, "kid.x", 795 - 900);
        EXPECT_NEAR(world, "cup.x", 795 - 930.1);
        world_destroy(world);
    }
}

Test(bodies, each_bounce_is_an_event_and_resting_is_one_more_and_exactly_still) {
    World *world = world_of(WITH_BOXES(
        "'height': 100, 'physics': {'gravity': {'y': 900}}, 'objects': [ {'id': 'a', "
        "'prefab': 'box', 'x': 20, 'y': 33.3, 'body': {'bounceY': 0.5, 'collideWorldBounds': "
        "true}}]"));
    cr_expect_geq(events_until(world, 200, EVENT_WORLD_BOUNDS), 4);
    double rest = value_of(world, "a.y");
    cr_expect_eq(events_until(world, 2000, EVENT_WORLD_BOUNDS), 0);
    cr_expect_eq(value_of(world, "a.y"), rest);
    cr_expect_eq(value_of(world, "a.body.velocityY"), 0);
    cr_expect(value_of(world, "a.body.blocked.down") && !value_of(world, "a.body.touching.down"));
    EXPECT_NEAR(world, "a.y", 95);
    world_destroy(world);
}

Test(bodies, a_mirrored_or_flipped_map_collides_where_it_is_drawn_and_a_turned_one_does_not) {
    static const struct {
        const char *placing;
        double stop;
    } CASES[] = {{"'scaleX': 1", 127},
                 {"'scaleX': -2", -1},
                 {"'flipX': true", 95},
                 {"'origin': 0.5", 103},
                 {"'angle': 1", 500}};
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char text[600];
        (void)snprintf(text, sizeof text,
                       WITH_BOXES("'objects': [ {'type': 'tilemap', 'texture': 'tiles', 'x': 100, "
                                  "%s, 'map': {'width': "
                                  "3, 'height': 1, 'tiles': [0, 0, 0], 'collision': [0, 0, 1]}}, "
                                  "{'id': 'a', 'prefab': "
                                  "'box', 'x': -100, 'y': 4, 'body': {'velocityX': 600}}]"),
                       CASES[i].placing);
        World *world = world_of(text);
        step_to(world, 60);
        EXPECT_NEAR(world, "a.x", CASES[i].stop);
        world_destroy(world);
    }
}

Test(bodies, a_one_way_tile_stops_only_what_comes_down_from_above_it) {
    World *world = world_of(WITH_BOXES(
        "'objects': [ {'type': 'tilemap', 'texture': 'tiles', 'y': 100, 'map': {'width': 1, "
        "'height': 1, 'tiles': [0], 'collision': [2]}}, {'id': 'above', 'prefab': 'box', 'x': "
        "8, 'y': 95, 'body': {'velocityY': 60}}, {'id': 'within', 'prefab': 'box', 'x': 8, "
        "'y': 96, 'body': {'velocityY': 60}}, {'id': 'below', 'prefab': 'box', 'x': 8, 'y': "
        "130, 'body': {'velocityY': -60}}, {'id': 'ghost', 'prefab': 'box', 'x': 8, 'y': 90, "
        "'body': {'velocityY': 60, 'collideTiles': false}}]"));
    cr_expect_eq(events_until(world, 60, EVENT_COLLIDE), 1);
    EXPECT_NEAR(world, "above.y", 95);
    EXPECT_NEAR(world, "within.y", 156);
    EXPECT_NEAR(world, "below.y", 70);
    EXPECT_NEAR(world, "ghost.y", 150);
    world_destroy(world);
}

Test(bodies, one_that_is_deep_in_a_solid_moves_through_it_and_one_beyond_the_edge_comes_back) {
    World *world = world_of(WITH_BOXES(
        "'physics': {'colliders': [['rock', ['deep', 'middle']]]}, 'objects': [ {'id': "
        "'rock', 'prefab': 'box', 'width': 100, 'height': 100, 'body': {'static': true}}, "
        "{'id': 'deep', 'prefab': 'box', 'body': {'velocityX': 60}}, {'id': 'middle', "
        "'prefab': 'box', 'x': 45, 'y': -45}, {'id': 'lost', 'prefab': 'box', 'x': -5000, "
        "'y': 9000, 'body': {'collideWorldBounds': true}}]"));
    cr_expect_eq(events_until(world, 5, EVENT_COLLIDE), 0);
    EXPECT_NEAR(world, "deep.x", 5);
    EXPECT_NEAR(world, "middle.y", -55);
    EXPECT_NEAR(world, "lost.x", 5);
    EXPECT_NEAR(world, "lost.y", 595);
    world_destroy(world);
}

// Two boxes that meet head on in the first tick, 2 px deep.
static World *head_on(const char *first, const char *second) {
    char text[600];
    (void)snprintf(
        text, sizeof text,
        WITH_BOXES(
            "'physics': {'colliders': [['a', 'b']]}, 'objects': [ {'id': 'a', 'prefab': 'box', "
            "'body': {'velocityX': 120, %s}}, {'id': 'b', 'prefab': 'box', 'x': 11, 'body': "
            "{'velocityX': -60, %s}}]"),
        first, second);
    World *world = world_of(text);
    step_to(world, 1);
    return world;
}

Test(bodies, two_that_collide_give_way_by_how_firm_they_are) {
    static const struct {
        const char *first, *second;
        double x, velocity, other_x, other_velocity;
        bool is_blocked;
    } CASES[] = {
        {"'mass': 4, 'bounceX': 1", "'bounceX': 0", 1, -30, 11, 105, false},
        {"'bounceX': 0.5", "'pushable': false", 0, -120, 10, -60, true},
        {"'immovable': true", "'pushable': false", 2, 120, 12, 120, false},
        {"'pushable': false", "'pushable': false", 1, 0, 11, 0, true},
        {"'immovable': true", "'immovable': true", 2, 120, 10, -60, false},
        {"'radius': 5, 'mass': 3, 'bounceX': 1", "'radius': 5, 'bounceX': 0.5", 1, 30, 11, 105,
         false},
        {"'radius': 5, 'bounceX': 1", "'radius': 5, 'immovable': true", 0, -240, 10, -60, true},
        {"'radius': 5, 'bounceX': 1", "'radius': 5, 'static': true", 1, -120, 11, -60, true},
        {"'radius': 5, 'pushable': false", "'radius': 5, 'pushable': false", 1, 0, 11, 0, true},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        World *world = head_on(CASES[i].first, CASES[i].second);
        EXPECT_NEAR(world, "a.x", CASES[i].x);
        EXPECT_NEAR(world, "a.body.velocityX", CASES[i].velocity);
        EXPECT_NEAR(world, "b.x", CASES[i].other_x);
        EXPECT_NEAR(world, "b.body.velocityX", CASES[i].other_velocity);
        EXPECT_NEAR(world, "a.body.blocked.right", CASES[i].is_blocked);
        world_destroy(world);
    }
}

Test(bodies, of_two_that_are_not_pushable_one_at_rest_stays_and_one_that_catches_up_follows) {
    for (int radius = 0; radius <= 5; radius += 5) {
        char text[900];
        (void)snprintf(
            text, sizeof text,
            "{'physics': {'colliders': [['ram', 'post'], ['leader', 'chaser']]}, 'prefabs': "
            "{'firm': "
            "{'type': 'rectangle', 'width': 10, 'height': 10, 'body': {'pushable': false, "
            "'radius': %d}}},"
            " 'objects': [{'id': 'ram', 'prefab': 'firm', 'body': {'accelerationX': 7200}},"
            "{'id': 'post', 'prefab': 'firm', 'x': 31},"
            "{'id': 'chaser', 'prefab': 'firm', 'body': {'velocityY': 240}},"
            "{'id': 'leader', 'prefab': 'firm', 'y': 11, 'body': {'velocityY': 60}}]}",
            radius);
        World *world = world_of(text);
        EXPECT_AT(world, 60, "post.x", "31", "ram.x", "21", "post.body.blocked.left", "true",
                  "leader.y", "72", "chaser.y", "62", "chaser.body.velocityY", "60");
        world_destroy(world);
    }
}

Test(bodies, one_that_is_not_pushable_rests_on_a_crate_that_has_nowhere_to_go) {
    World *world =
        world_of(WITH_BOXES("'height': 100, 'physics': {'gravity': {'y': 600}, 'colliders': [['a', "
                            "'crate']]}, 'objects': ["
                            "{'id': 'a', 'prefab': 'box', 'x': 50, 'body': {'pushable': false}},"
                            "{'id': 'crate', 'prefab': 'box', 'x': 50, 'y': 95, 'body': "
                            "{'collideWorldBounds': true}}]"));
    EXPECT_AT(world, 90, "a.y", "85", "crate.y", "95", "a.body.velocityY", "0");
    world_destroy(world);
}

Test(bodies, a_fast_circle_does_not_pass_through_a_static_one_but_misses_its_corner) {
    World *world = world_of(WITH_BOXES(
        "'physics': {'colliders': [[['shot', 'graze'], 'peg']]}, 'objects': [ {'id': 'peg', "
        "'prefab': 'box', 'x': 100, 'body': {'radius': 5, 'static': true}}, {'id': 'shot', "
        "'prefab': 'box', 'body': {'radius': 5, 'velocityX': 10000, 'bounceX': 1}}, {'id': "
        "'graze', 'prefab': 'box', 'x': 68, 'y': 17, 'body': {'radius': 5, 'velocityX': 60, "
        "'velocityY': -60}}]"));
    cr_expect_eq(events_until(world, 1, EVENT_COLLIDE), 1);
    EXPECT_NEAR(world, "shot.x", 90);
    EXPECT_NEAR(world, "shot.body.velocityX", -10000);
    cr_expect_eq(events_until(world, 60, EVENT_COLLIDE), 0);
    world_destroy(world);
}

Test(bodies, circles_whose_rims_are_flush_collide_only_if_they_are_closing_in) {
    World *world = world_of(WITH_BOXES(
        "'physics': {'colliders': [['a', 'b'], ['c', 'd']]}, 'objects': ["
        "{'id': 'a', 'prefab': 'box', 'x': -1, 'body': {'radius': 5, 'velocityX': 60}},"
        "{'id': 'b', 'prefab': 'box', 'x': 10, 'body': {'radius': 5}},"
        "{'id': 'c', 'prefab': 'box', 'body': {'radius': 5, 'velocityY': 60}},"
        "{'id': 'd', 'prefab': 'box', 'x': 10, 'body': {'radius': 5, 'velocityY': 60}}]"));
    cr_expect_eq(events_until(world, 1, EVENT_COLLIDE), 1);
    EXPECT_NEAR(world, "a.body.velocityX", 0);
    EXPECT_NEAR(world, "c.body.velocityY", 60);
    world_destroy(world);
}

Test(bodies, a_tweened_platform_carries_its_rider_as_far_as_a_wall) {
    World *world = world_of(WITH_BOXES(
        "'physics': {'gravity': {'y': 600}, 'colliders': [['rider', ['lift', 'wall']]]}, "
        "'objects': [ {'id': 'lift', 'prefab': 'box', 'x': -70, 'y': 10, 'width': 200, "
        "'body': {'directControl': true}, 'tweens': [{'x': {'from': 0, 'to': 60}}]}, {'id': "
        "'wall', 'prefab': 'box', 'x': 40, 'body': {'static': true}}, {'id': 'rider', "
        "'prefab': 'box'}]"));
    step_to(world, 20);
    EXPECT_NEAR(world, "rider.x", 20);
    EXPECT_NEAR(world, "lift.body.velocityX", 60);
    step_to(world, 50);
    EXPECT_NEAR(world, "rider.x", 30);
    EXPECT_NEAR(world, "rider.y", 0);
    cr_expect(value_of(world, "rider.body.touching.right") &&
              value_of(world, "lift.body.touching.up"));
    cr_expect_not(value_of(world, "wall.body.touching.left"));
    world_destroy(world);
}

Test(bodies, direct_control_that_is_switched_on_later_counts_from_there) {
    World *world = world_of(WITH_BOXES(
        "'objects': [{'id': 'a', 'prefab': 'box', 'body': {'velocityX': 600}}], 'timeline': "
        "[{'tick': 5, 'do': 'set', 'target': 'a', 'props': {'body.directControl': true, 'x': "
        "'+=2'}}]"));
    step_to(world, 6);
    EXPECT_NEAR(world, "a.x", 52);
    EXPECT_NEAR(world, "a.body.velocityX", 120);
    world_destroy(world);
}

Test(bodies, an_overlap_fires_once_in_the_listed_order_even_when_objects_are_renumbered) {
    World *world = world_of(WITH_BOXES(
        "'physics': {'overlaps': [['b', 'all'], ['all', 'all']]}, 'objects': [ {'id': 'gone', "
        "'prefab': 'box', 'y': 99}, {'id': 'a', 'group': 'all', 'prefab': 'box'}, {'id': 'b', "
        "'group': 'all', 'prefab': 'box', 'x': 9}, {'group': 'all', 'prefab': 'box', 'x': -9, "
        "'y': -9, 'body': {'radius': 5}}], 'timeline': [{'tick': 3, 'do': 'destroy', "
        "'target': 'gone'}, {'tick': 9, 'do': 'spawn', 'object': {'group': 'all', 'prefab': "
        "'box', 'x': 18}}]"));
    cr_assert_eq(events_until(world, 1, EVENT_OVERLAP), 1);
    cr_expect_gt(world->events.items[0].a, world->events.items[0].b);
    cr_expect_eq(events_until(world, 9, EVENT_OVERLAP), 0);
    cr_expect_eq(events_until(world, 20, EVENT_OVERLAP), 1);
    cr_expect_not(value_of(world, "a.body.touching.right"));
    world_destroy(world);
}

// `count` boxes in one group that collides with itself, `gap` apart.
static World *crowd(int count, double gap) {
    Buffer text = {0};
    buffer_add_string(&text, "{" BOXES "'physics': {'colliders': [['all', 'all']]}, 'objects': [");
    for (int i = 0; i < count; i++) {
        buffer_printf(&text,
                      "{'prefab': 'box', 'group': 'all', 'x': %g, 'body': {'immovable': %s, "
                      "'velocityX': %d, 'bounceX': 1, 'collideWorldBounds': true}},",
                      10 + i * gap, gap == 0 ? "true" : "false", gap == 0 ? 0 : i % 7 * 40);
    }
    buffer_add_string(&text, "]}");
    World *world = world_of(buffer_string(&text));
    buffer_free(&text);
    return world;
}

Test(bodies, candidate_pairs_are_allowed_up_to_the_limit_and_refused_beyond_it_by_name) {
    test_limits()->pairs = 100 * 99 / 2;
    World *within = crowd(100, 0), *beyond = crowd(101, 0);
    Error err = {0};
    cr_expect(world_step(within, NULL, &err), "%s", err.message);
    cr_expect_not(world_step(beyond, NULL, &err));
    cr_expect_eq(err.code, ERROR_LIMIT);
    cr_expect(strstr(problem_detail(&err).text, "--max-pairs"), "%s", err.message);
    world_destroy(within);
    world_destroy(beyond);
}

Test(bodies, a_group_that_is_named_in_very_many_pairs_counts_against_the_same_limit) {
    Buffer text = {0};
    buffer_add_string(&text, "{" BOXES "'objects': [");
    for (int i = 0; i < 100; i++) {
        buffer_printf(&text, "{'id': 'o%d', 'prefab': 'box', 'group': 'all', 'x': %d},", i, 20 * i);
    }
    buffer_add_string(&text, "], 'physics': {'colliders': [");
    for (int i = 0; i < 100; i++) {
        buffer_printf(&text, "['o%d', 'all'],", i);
    }
    buffer_add_string(&text, "]}}");
    Limits limits = test_engine()->limits;
    limits.pairs = 5000;
    expect_error(refusal_within(&limits, buffer_string(&text), 1), "", "--max-pairs");
    World *world = world_of(buffer_string(&text));
    step_to(world, 1);
    world_destroy(world);
    buffer_free(&text);
}

Test(bodies, a_long_tick_stops_when_it_is_cancelled) {
    World *world = crowd(1000, 0);
    Halt halt = {0};
    Error err = {0};
    halt_cancel(&halt);
    world->halt = &halt;
    cr_assert(bodies_begin(world, world_scene(world), &err));
    cr_expect_not(bodies_step(world, world_scene(world), &err));
    cr_expect_eq(err.code, ERROR_CANCELLED);
    world_destroy(world);
}

Test(bodies, ticks_allocate_nothing_once_the_storage_has_grown) {
    World *world = crowd(60, 13);
    Error err = {0};
    World *start = world_copy(world, &err);
    step_to(world, 300);
    cr_assert(world_assign(world, start, &err));
    step_to(world, 1);
    mem_fail_after(0);
    cr_expect_gt(events_until(world, 300, EVENT_COLLIDE), 100);
    cr_expect(mem_fail_after(-1));
    world_destroy(start);
    world_destroy(world);
}

Test(bodies, a_result_that_is_not_finite_changes_nothing) {
    World *world = world_of(WITH_BOXES(
        "'physics': {'colliders': [['all', 'all']]}, 'objects': [ {'id': 'far', 'group': "
        "'all', 'prefab': 'box', 'x': 1.797e308, 'body': {'velocityX': 1e308, 'maxVelocityX': "
        "1e308}}, {'id': 'vast', 'group': 'all', 'prefab': 'box', 'scale': 1e308, 'body': "
        "{'velocityX': 60}}]"));
    step_to(world, 3);
    cr_expect_eq(value_of(world, "far.x"), 1.797e308);
    cr_expect_eq(value_of(world, "vast.x"), 0);
    world_destroy(world);
}

Test(bodies, debug_outlines_bodies_and_solid_tiles_on_their_outermost_pixels) {
    World *world = world_of(WITH_BOXES(
        "'width': 64, 'height': 64, 'objects': [ {'type': 'tilemap', 'texture': 'tiles', "
        "'visible': false, 'map': {'width': 3, 'height': 1, 'tiles': [0, 0, 0], 'collision': "
        "[1, 2, 0]}}, {'prefab': 'box', 'x': 15, 'y': 35, 'alpha': 0}, {'prefab': 'box', 'x': "
        "35, 'y': 35, 'alpha': 0, 'body': {'static': true}}, {'prefab': 'box', 'x': 55, 'y': "
        "35, 'alpha': 0, 'body': {'radius': 5}}]"));
    Image *plain = picture_of(world, &(ViewDesc){0}),
          *shot = picture_of(world, &(ViewDesc){.debug = true});
    cr_expect_eq(canvas_at(plain, 10, 35), COLOR_BLACK);
    cr_expect_eq(canvas_at(shot, 10, 35), color_rgba(255, 0, 255, 255));
    cr_expect_eq(canvas_at(shot, 11, 35), COLOR_BLACK);
    cr_expect_eq(canvas_at(shot, 39, 30), color_rgba(0, 0, 255, 255));
    cr_expect_eq(canvas_at(shot, 50, 30), COLOR_BLACK);
    cr_expect_neq(canvas_at(shot, 50, 35), COLOR_BLACK);
    cr_expect_eq(canvas_at(shot, 8, 15), color_rgba(255, 128, 0, 255));
    cr_expect_eq(canvas_at(shot, 24, 0), color_rgba(255, 255, 0, 255));
    cr_expect_eq(canvas_at(shot, 24, 15), COLOR_BLACK);
    cr_expect_eq(canvas_at(shot, 40, 0), COLOR_BLACK);
    image_release(plain);
    image_release(shot);
    world_destroy(world);
}
