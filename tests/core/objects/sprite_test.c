#include "tests/support/expect.h"
#include "tests/support/letters.h"

Test(sprite, a_mirrored_one_has_a_positive_size_though_a_shape_has_not) {
    World *world = world_of(
        "{'assets': {'t': {'type': 'spritesheet', 'src': 'art/tileset.png', 'frameWidth': 16}},"
        " 'objects': [{'id': 'a', 'type': 'sprite', 'texture': 't', 'scale': -2},"
        " {'id': 'b', 'type': 'rectangle', 'width': 16, 'scale': -2}]}");
    EXPECT_AT(world, 0, "a.displayWidth", "32", "a.displayHeight", "32", "b.displayWidth", "-32");
    world_destroy(world);
}

Test(sprite, each_way_of_an_aseprite_pingpong_counts_as_one_play) {
    static const char *const SHOWN[] = {"012222222", "012100000", "012101222"};
    for (int plays = 1; plays <= 3; plays++) {
        Buffer atlas = {0};
        buffer_add_string(&atlas, "{'frames': [");
        for (int i = 0; i < 3; i++) {
            buffer_printf(&atlas,
                          "{'filename': '%d', 'duration': 100,"
                          " 'frame': {'x': %d, 'y': 0, 'w': 1, 'h': 1}},",
                          i, i);
        }
        buffer_printf(&atlas,
                      "], 'meta': {'image': 't.png', 'frameTags': [{'name': 'swing', 'from': 0,"
                      " 'to': 2, 'direction': 'pingpong', 'repeat': '%d'}]}}",
                      plays);
        World *world = samples_world(
            SAMPLES({NULL, "{'tickRate': 10, 'assets': {'t': 't.json'},"
                           " 'objects': [{'id': 'a', 'type': 'sprite', 'play': 'swing'}]}"},
                    {"t.json", buffer_string(&atlas)}, {"t.png", "abc"}));
        for (int tick = 0; SHOWN[plays - 1][tick]; tick++) {
            step_to(world, tick);
            cr_expect_eq(state_at(world, "a.frame")->string[0], SHOWN[plays - 1][tick],
                         "%d plays, tick %d", plays, tick);
            cr_expect_eq(world->events.count, tick == 0 || tick == 2 * plays + 1);
        }
        world_destroy(world);
        buffer_free(&atlas);
    }
}
