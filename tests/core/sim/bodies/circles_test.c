#include "tests/support/expect.h"

#include <stdio.h>

#define WITH_BALLS(rest)                                                                      \
    "{'height': 100, 'prefabs': {'ball': {'type': 'circle', 'radius': 5, 'body': {'radius': " \
    "5}}}, " rest "}"

Test(circles, one_that_the_floor_turns_toward_a_static_one_stops_at_its_rim) {
    World *world = world_of(WITH_BALLS(
        "'physics': {'colliders': [['a', 's']]}, 'objects': ["
        "{'id': 's', 'prefab': 'ball', 'x': 35, 'y': 95, 'body': {'static': true}},"
        "{'id': 'a', 'prefab': 'ball', 'x': 10, 'y': 95,"
        " 'body': {'velocityX': 3000, 'velocityY': 3000, 'collideWorldBounds': true}}]"));
    EXPECT_AT(world, 1, "a.x", "25", "a.y", "95", "/events.0.type", "'collide'");
    world_destroy(world);
}

Test(circles, one_is_not_pushed_into_a_static_one) {
    World *world = world_of(WITH_BALLS(
        "'physics': {'colliders': [['a', 's'], ['p', 'a']]}, 'objects': ["
        "{'id': 's', 'prefab': 'ball', 'x': 40, 'body': {'static': true}},"
        "{'id': 'a', 'prefab': 'ball', 'x': 20}, {'id': 'p', 'type': 'rectangle', 'width': 10,"
        " 'height': 10, 'body': {'immovable': true, 'velocityX': 60}}]"));
    for (int tick = 1; tick <= 60; tick++) {
        step_to(world, tick);
        cr_assert_leq(number_at(world, "a.x"), 30 + 1e-9, "tick %d", tick);
    }
    world_destroy(world);
}

// The ball's rim meets the corner (100, 100) of a box, on the line through its centre (97, 96).
static World *ball_at_corner(const char *ball, const char *box) {
    char text[600];
    (void)snprintf(text, sizeof text,
                   WITH_BALLS("'physics': {'colliders': [['a', 'b']]}, 'objects': ["
                              "{'id': 'a', 'prefab': 'ball', 'x': 91, 'y': 88, 'body': {%s}},"
                              "{'id': 'b', 'type': 'rectangle', 'x': 120, 'y': 120, 'width': 40,"
                              " 'height': 40, 'body': {%s}}]"),
                   ball, box);
    return world_of(text);
}

Test(circles, one_bounces_off_a_corner_where_its_rim_meets_it_at_any_speed) {
    static const char *const BOXES[] = {"'static': true", "'immovable': true"};
    for (size_t i = 0; i < COUNT_OF(BOXES); i++) {
        World *world = ball_at_corner(
            "'velocityX': 36, 'velocityY': 48, 'bounceX': 1, 'bounceY': 1", BOXES[i]);
        EXPECT_AT(world, 10, "a.x", "97", "a.y", "96", "a.body.touching.down", "false");
        EXPECT_AT(world, 11, "a.x", "97", "a.y", "96", "a.body.velocityX", "-36",
                  "a.body.velocityY", "-48", "a.body.blocked.down", "true", "/events.0.type",
                  "'collide'");
        world_destroy(world);
        world = ball_at_corner("'velocityX': 6000, 'velocityY': 8000", BOXES[i]);
        EXPECT_AT(world, 1, "a.x", "97", "a.y", "96", "a.body.velocityX", "0");
        world_destroy(world);
    }
}

Test(circles, one_hands_its_speed_to_a_loose_box_along_the_line_to_the_corner) {
    World *world = ball_at_corner("'velocityX': 36, 'velocityY': 48", "");
    EXPECT_AT(world, 11, "a.body.velocityX", "18", "b.body.velocityX", "18", "b.body.velocityY",
              "24");
    world_destroy(world);
}

Test(circles, one_and_a_box_pass_each_others_corners_whichever_moves) {
    static const char *const KINDS[] = {"'static': true", "'immovable': true", "'mass': 1"};
    for (int i = 0; i < 24; i++) {
        char text[600];
        int speed = 60 << i / 6 * 2;
        (void)snprintf(
            text, sizeof text,
            "{'physics': {'colliders': [['a', 'b']]}, 'prefabs': {'p': {'type': 'rectangle', "
            "'width': 40, 'height': 40}}, 'objects': [{'id': 'a', 'prefab': 'p', 'x': -130, 'y': "
            "61,"
            " 'body': {'radius': %d, 'velocityX': %d, 'velocityY': %d}},"
            "{'id': 'b', 'prefab': 'p', 'body': {'radius': %d, %s}}]}",
            i % 2 * 20, speed, -speed, 20 - i % 2 * 20, KINDS[i / 2 % 3]);
        World *world = world_of(text);
        EXPECT_AT(world, 15360 / speed, "a.x", "126", "a.y", "-195", "b.x", "0");
        world_destroy(world);
    }
}

Test(circles, one_comes_to_rest_between_two_corners_and_rolls_off_a_single_one) {
    World *world = world_of(
        WITH_BALLS("'physics': {'gravity': {'y': 600}, 'colliders': [[['a', 'c'], 'left'], ['a', "
                   "'right']]}, 'objects': ["
                   "{'id': 'a', 'prefab': 'ball', 'x': 1}, {'id': 'c', 'prefab': 'ball', 'x': -1},"
                   "{'id': 'left', 'type': 'rectangle', 'x': -13, 'y': 30, 'width': 20, 'height': "
                   "20, 'body': {'static': true}},"
                   "{'id': 'right', 'type': 'rectangle', 'x': 13, 'y': 30, 'width': 20, 'height': "
                   "20, 'body': {'static': true}}]"));
    EXPECT_AT(world, 120, "a.body.velocityX", "0", "a.body.velocityY", "0");
    cr_expect_float_eq(number_at(world, "a.x"), 0, 1e-5);
    cr_expect_float_eq(number_at(world, "a.y"), 16, 1e-5);
    cr_expect_gt(number_at(world, "c.y"), 100);
    world_destroy(world);
}
