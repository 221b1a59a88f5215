#include "tests/support/expect.h"

#include <stdio.h>

Test(input, join_is_raised_once_until_the_player_has_left) {
    World *world = world_of("{}");
    run_commands(world, "[{'do': 'join', 'player': 'ann'}, {'do': 'disconnect', 'player': 'ann'},"
                        " {'do': 'join', 'player': 'ann'}, {'do': 'leave', 'player': 'ann'},"
                        " {'do': 'leave', 'player': 'ann'}, {'do': 'disconnect', 'player': 'bob'},"
                        " {'do': 'join', 'player': 'ann'}]");
    cr_expect_str_eq(json_at(world, "/events.1.type"), "'join'");
    cr_expect_str_eq(json_at(world, "/events.2"), "{'type':'leave','tick':0,'player':'ann'}");
    cr_expect_str_eq(json_at(world, "/events.3.type"), "'join'");
    cr_expect_str_eq(json_at(world, "/events.4"), "absent");
    cr_expect_str_eq(json_at(world, "/players"), "{'ann':{'seq':null,'keys':[],'connected':true}}");
    world_destroy(world);
}

Test(input, those_who_stay_keep_their_keys_and_axes) {
    World *world = world_of("{}");
    run_commands(world, "[{'do': 'input', 'player': 'ann', 'keys': {'a': true}, 'axes': {'x': 1}},"
                        " {'do': 'input', 'player': 'bob', 'keys': {'b': true}, 'axes': {'x': -1}},"
                        " {'do': 'leave', 'player': 'ann'},"
                        " {'do': 'input', 'player': 'bob', 'axes': {'y': 0.5}}]");
    step_to(world, 3);
    cr_expect_str_eq(json_at(world, "/players"),
                     "{'bob':{'seq':null,'keys':['b'],'axes':{'x':-1,'y':0.5}}}");
    cr_expect_str_eq(refusal_of_commands(world, "[{'do': 'input', 'axes': {'x': 1.5}}]").pointer,
                     "/0/axes/x");
    world_destroy(world);
}

Test(input, rules_hear_messages_and_lua_reads_the_players) {
    World *world = world_of(
        "{'rules': [{'on': 'message', 'player': 'ann', 'run': 'local p = players[event.player]"
        " data.got = {event.data.buy, p.axes.x, p.connected, p.pointer.worldX}'}]}");
    run_commands(world, "[{'do': 'join', 'player': 'ann'}, {'do': 'input', 'player': 'ann',"
                        " 'axes': {'x': 0.25}, 'pointer': {'worldX': 7}, 'message': {'buy': 2}},"
                        " {'do': 'input', 'player': 'bob', 'message': 1}]");
    cr_expect_str_eq(json_at(world, "/data.got"), "[2,0.25,true,7]");
    world_destroy(world);
}

Test(input, a_pointer_picks_by_its_place_in_the_world_but_for_what_does_not_scroll) {
    World *world =
        world_of("{'camera': {'zoom': 2}, 'objects': ["
                 "{'id': 'far', 'type': 'rectangle', 'x': 5000, 'y': 300, 'interactive': true},"
                 "{'id': 'near', 'type': 'rectangle', 'x': 400, 'y': 300, 'interactive': true},"
                 "{'id': 'hud', 'type': 'rectangle', 'x': 250, 'y': 200, 'width': 9, 'height': 9,"
                 " 'scrollFactor': 0, 'interactive': true}]}");
    const char *const CASES[][2] = {
        {"{'x': 400, 'y': 300, 'worldX': 5000, 'worldY': 300, 'down': true}", "'far'"},
        {"{'down': false}", "'far'"},
        {"{'x': 100, 'y': 100, 'worldX': 5000, 'worldY': 300, 'down': true}", "'hud'"},
        {"{'x': 400, 'y': 300, 'down': false}", "'near'"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        char commands[256];
        snprintf(commands, sizeof commands, "[{'do': 'input', 'pointer': %s}]", CASES[i][0]);
        step_to(world, (int64_t)i + 1);
        run_commands(world, commands);
        cr_expect_str_eq(json_at(world, "/events.0.a"), CASES[i][1], "%s", CASES[i][0]);
    }
    world_destroy(world);
}

Test(input, an_owner_is_by_default_the_controllers_player) {
    World *world =
        world_of("{'objects': [{'id': 'tank', 'type': 'circle', 'body': {}, 'controller': {'type': "
                 "'topDown',"
                 " 'player': 'ann'}}, {'id': 'card', 'type': 'circle', 'owner': 'bob'}]}");
    cr_expect_str_eq(json_at(world, "tank.owner"), "'ann'");
    cr_expect_str_eq(json_at(world, "card.owner"), "'bob'");
    run_commands(world, "[{'do': 'set', 'target': 'tank', 'props': {'owner': 'cat'}},"
                        " {'do': 'set', 'target': 'card', 'props': {'owner': null}}]");
    cr_expect_str_eq(json_at(world, "tank.owner"), "'cat'");
    cr_expect_str_eq(json_at(world, "card.owner"), "null");
    world_destroy(world);
}
