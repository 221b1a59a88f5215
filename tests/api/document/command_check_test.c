#include "tests/support/expect.h"

// `few` has one frame, and `many` has more than ten.
#define STAGE(more)                                                                          \
    "{'assets': {'few': 'art/balloon.png', 'many': {'type': 'spritesheet', 'src': "          \
    "'art/character.png', 'frameWidth': 16, 'frameHeight': 16}},"                            \
    " 'animations': {'run': {'texture': 'many', 'frames': [1]}},"                            \
    " 'objects': [{'id': 'small', 'group': 'all', 'type': 'sprite', 'texture': 'few'},"      \
    " {'id': 'big', 'group': 'all', 'type': 'sprite', 'texture': 'many'},"                   \
    " {'id': 'map', 'type': 'tilemap', 'texture': 'many', 'map': {'width': 2, 'height': 1, " \
    "'tiles': [0, 0]}}]" more "}"
#define TIMELINE(commands) STAGE(", 'timeline': [" commands "]")
#define RULE(filter, command) \
    STAGE(", 'rules': [{'on': 'pointerdown', " filter "'commands': [{" command "}]}]")
#define FRAME(target, frame) "'do': 'set', 'target': '" target "', 'props': {'frame': " frame "}"
#define TILE(target, column, tile) \
    "'do': 'setTile', 'target': '" target "', 'row': 0, 'column': " column ", 'tile': " tile
#define AT(tick, command) "{'tick': " #tick ", " command "}"
#define SPAWN_SMALL "'do': 'spawn', 'object': {'id': 'new', 'type': 'sprite', 'texture': 'few'}"
#define ENLARGE(target) "'do': 'set', 'target': '" target "', 'props': {'texture': 'many'}"

Test(command_check, what_no_target_could_take_is_refused_at_load) {
    const char *const CASES[][3] = {
        {TIMELINE(AT(9, FRAME("small", "5"))), "/timeline/0/props/frame", "no frame 5"},
        {TIMELINE(AT(9, FRAME("all", "'x'"))), "/timeline/0/props/frame", "no frame \"x\""},
        {TIMELINE(AT(9, FRAME("_1", "9999"))), "/timeline/0/props/frame", "no frame"},
        {TIMELINE(AT(9, SPAWN_SMALL) "," AT(9, FRAME("new", "5"))), "/timeline/1/props/frame",
         "no frame"},
        {TIMELINE(AT(1, "'do': 'play', 'target': 'big', 'animation': 'run'") "," AT(
             9, FRAME("small", "5"))),
         "/timeline/1/props/frame", "no frame"},
        {TIMELINE(AT(9, "'do': 'set', 'target': 'big', 'props': {'frame': 5, 'texture': 'few'}")),
         "/timeline/0/props/frame", "\"few\""},
        {RULE("'a': 'small', ", FRAME("$a", "5")), "/rules/0/commands/0/props/frame", "no frame"},
        {RULE("", FRAME("$a", "9999")), "/rules/0/commands/0/props/frame", "no frame"},
        {TIMELINE(AT(9, TILE("map", "2", "0"))), "/timeline/0", "outside the map"},
        {RULE("", TILE("$a", "0", "9999")), "/rules/0/commands/0", "no tile 9999"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_error(refusal(CASES[i][0], 0), CASES[i][1], CASES[i][2]);
    }
}

Test(command_check, a_frame_may_be_of_a_texture_that_its_target_gets_later_under_any_name) {
    const char *const CASES[] = {
        TIMELINE(AT(1, ENLARGE("small")) "," AT(2, FRAME("small", "5"))),
        TIMELINE(AT(2, FRAME("small", "5")) "," AT(1, ENLARGE("all"))),
        TIMELINE(AT(1, "'do': 'play', 'target': 'small', 'animation': 'run'") "," AT(
            2, FRAME("small", "5"))),
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        World *world = world_of(CASES[i]);
        EXPECT_AT(world, 2, "small.frame", "5");
        world_destroy(world);
    }
}

Test(command_check, at_its_tick_a_command_passes_over_what_cannot_take_it) {
    World *world = world_of(TIMELINE(
        "{'tick': 1, 'do': 'set', 'target': 'all', 'props': {'frame': 5, 'displayWidth': 7}},"
        "{'tick': 1, 'do': 'spawn', 'object': {'id': 'wide', 'group': 'maps', 'type': 'tilemap',"
        " 'texture': 'many', 'map': {'width': 3, 'height': 1, 'tiles': [0, 0, 0]}}},"
        "{'tick': 1, 'do': 'setTile', 'target': ['map', 'maps'],"
        " 'row': 0, 'column': 2, 'tile': 1}"));
    EXPECT_AT(world, 1, "big.frame", "5", "small.frame", "0", "small.displayWidth", "7");
    world_destroy(world);
}

Test(command_check, a_session_is_told_when_it_sends_the_command_whenever_that_is_due) {
    const char *const CASES[][3] = {
        {"[{" FRAME("small", "5") "}]", "/0/props/frame", "no frame"},
        {"[" AT(9, FRAME("small", "5")) "]", "/0/props/frame", "no frame"},
        {"[" AT(9, SPAWN_SMALL) "," AT(9, FRAME("new", "5")) "]", "/1/props/frame", "no frame"},
        {"[{" TILE("map", "2", "0") "}]", "/0", "outside the map"},
        {"[" AT(9, TILE("map", "2", "0")) "]", "/0", "outside the map"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        World *world = world_of(STAGE(""));
        expect_error(refusal_of_commands(world, CASES[i][0]), CASES[i][1], CASES[i][2]);
        world_destroy(world);
    }
    World *world = world_of(STAGE(""));
    run_commands(world, "[{" FRAME("all", "4") "}]");
    EXPECT_AT(world, 0, "big.frame", "4", "small.frame", "0");
    run_commands(world, "[" AT(8, ENLARGE("small")) "," AT(9, FRAME("small", "5")) "]");
    EXPECT_AT(world, 0, "small.frame", "5");
    world_destroy(world);
}
