#include "tests/support/expect.h"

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
