#include "tests/support/expect.h"

#define FILMED(camera)                                                                            \
    "{'width': 100, 'height': 80, 'objects': [{'id': 'a', 'type': 'circle', 'x': 200, 'y': 100, " \
    "'rates': {'x': 600}}], 'camera': " camera "}"

Test(camera, it_starts_on_its_object_and_closes_a_share_of_the_gap) {
    World *world = world_of(FILMED("{'follow': 'a', 'lerp': 0.5, 'followOffsetY': 10}"));
    EXPECT_AT(world, 0, "/camera", "{'scrollX':150,'scrollY':50,'zoom':1,'rotation':0}");
    EXPECT_AT(world, 2, "/camera.scrollX", "162.5");
    world_destroy(world);
}

Test(camera, with_a_dead_zone_the_gap_is_to_its_edge) {
    World *world = world_of(FILMED("{'follow': 'a', 'deadzone': {'width': 50, 'height': 10}}"));
    EXPECT_AT(world, 2, "/camera.scrollX", "150");
    EXPECT_AT(world, 4, "/camera.scrollX", "165");
    run_commands(world, "[{'do': 'set', 'target': 'camera', 'props': {'deadzone': null}}]");
    EXPECT_AT(world, 5, "/camera.scrollX", "200");
    world_destroy(world);
}

Test(camera, bounds_hold_the_zoomed_view_at_once) {
    World *world = world_of(FILMED(
        "{'scrollX': -50, 'scrollY': 900, 'bounds': {'x': 10, 'width': 300, 'height': 200}}"));
    EXPECT_AT(world, 0, "/camera.scrollX", "10", "/camera.scrollY", "120");
    run_commands(world,
                 "[{'do': 'set', 'target': 'camera', 'props': {'scrollX': 900, 'zoom': 2}}]");
    EXPECT_AT(world, 0, "/camera.scrollX", "235", "/camera.scrollY", "140");
    world_destroy(world);
}

Test(camera, it_jumps_to_an_object_that_appears_later_and_stays_when_that_goes) {
    World *world = world_of(FILMED("{'lerp': 0.1}"));
    run_commands(world, "[{'do': 'set', 'target': 'camera', 'props': {'follow': 'kid'}},"
                        " {'do': 'spawn', 'object': {'type': 'container', 'x': 500, 'scale': 2, "
                        "'children': [{'id': 'kid', 'type': 'circle', 'x': 5}]}},"
                        " {'do': 'destroy', 'target': 'kid'}]");
    EXPECT_AT(world, 9, "/camera.scrollX", "460");
    world_destroy(world);
}
