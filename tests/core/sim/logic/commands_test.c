#include "core/sim/logic/commands.h"
#include "tests/support/expect.h"

#define STAGE                                                                                   \
    "{'prefabs': {'shot': {'type': 'circle', 'radius': 2, 'group': 'shots', 'body': "           \
    "{'velocityX': 60, 'mass': 3}}},"                                                           \
    " 'objects': [{'id': 'a', 'type': 'rectangle', 'x': 10, 'data': {'score': 1, 'name': 'n', " \
    "'stats': {'hp': 5}}},"                                                                     \
    " {'id': 'bag', 'type': 'container', 'children': [{'id': 'kid', 'type': 'circle'}]}]}"

Test(commands, set_takes_values_sums_and_null_and_ignores_what_is_not_finite) {
    World *world = world_of(STAGE);
    run_commands(
        world,
        "[{'do': 'set', 'target': ['a', 'kid'], 'props': {'x': '+=5', 'y': '/=0', 'alpha': '*=3',"
        " 'scaleX': 4, 'scale': 2, 'origin': 0, 'displayHeight': 64}},"
        " {'do': 'set', 'target': 'kid', 'props': {'x': null, 'originX': null, 'displayHeight': "
        "null}}]");
    EXPECT_AT(world, 0, "a.x", "15", "a.y", "0", "a.alpha", "1", "a.scaleX", "4", "a.scaleY", "0.5",
              "kid.x", "0", "kid.originX", "0.5", "kid.originY", "0", "kid.scaleY", "1");
    world_destroy(world);
}

// Each member costs the size of the data, so one command can outlast the time limit.
Test(commands, a_set_of_many_members_of_data_stops_half_way_when_it_is_halted) {
    for (int is_own = 0; is_own < 2; is_own++) {
        Buffer text = {0};
        buffer_printf(&text,
                      "{'data': {'rows': {}}, 'objects': [{'id': 'a', 'type': 'circle', 'data':"
                      " {'rows': {}}}], 'timeline': [{'tick': 9, 'do': 'set', %s 'props': {",
                      is_own ? "'target': 'a'," : "");
        for (int i = 100; i < 300; i++) {
            buffer_printf(&text, "'data.rows.k%d': 1,", i);
        }
        buffer_add_string(&text, "}}]}");
        World *world = world_of(buffer_string(&text));
        Halt halt = {0};
        Error err;
        halt_cancel(&halt);
        world->halt = &halt;
        cr_expect_not(command_run(world, world_document(world)->timeline.items, NULL, &err));
        cr_expect_eq(err.code, ERROR_CANCELLED);
        world->halt = NULL;
        cr_expect_str_eq(json_at(world, is_own ? "a.data.rows.k100" : "/data.rows.k100"), "1");
        cr_expect_str_eq(json_at(world, is_own ? "a.data.rows.k299" : "/data.rows.k299"), "absent");
        world_destroy(world);
        buffer_free(&text);
    }
}

Test(commands, set_reaches_into_data_where_text_stays_text) {
    World *world = world_of(STAGE);
    run_commands(world,
                 "[{'do': 'set', 'target': 'a', 'props': {'data.score': '+=2', 'data.name': '+=2',"
                 " 'data.stats.hp': '-=1', 'data.new': '+=4'}},"
                 " {'do': 'set', 'target': ['a', 'kid'], 'props': {'data.new': null}},"
                 " {'do': 'set', 'target': 'bag', 'props': {'data.list': [1]}}]");
    EXPECT_AT(world, 0, "a.data", "{'score':3,'name':'+=2','stats':{'hp':4}}", "kid.data", "null",
              "bag.data", "{'list':[1]}");
    world_destroy(world);
}

Test(commands, set_replaces_rates_and_binds) {
    World *world = world_of(STAGE);
    run_commands(world, "[{'do': 'set', 'target': 'a', 'props': {'rates': {'x': 60, 'scale': 6},"
                        " 'bind': {'y': {'from': 'pointer.y', 'range': [10, 70], 'player': 'p'}}}},"
                        " {'do': 'input', 'pointer': {'y': 600}}]");
    EXPECT_AT(world, 10, "a.x", "20", "a.scaleY", "2", "a.y", "0");
    run_commands(world, "[{'do': 'set', 'target': 'a', 'props': {'rates': null}}, {'do': 'input', "
                        "'player': 'p', 'pointer': {'y': 150}}]");
    EXPECT_AT(world, 20, "a.x", "20", "a.y", "25");
    world_destroy(world);
}

Test(commands, a_spawn_merges_its_prefab_and_is_numbered_without_an_id) {
    World *world = world_of(STAGE);
    run_commands(world, "[{'do': 'spawn', 'object': {'prefab': 'shot', 'radius': null, 'body': "
                        "{'velocityX': 120}}},"
                        " {'do': 'spawn', 'parent': 'bag', 'object': {'prefab': 'shot', 'id': "
                        "'still', 'body': null}},"
                        " {'do': 'set', 'target': 'still', 'props': {'y': 3}}]");
    EXPECT_AT(world, 0, "/events.1", "{'type':'spawn','tick':0,'a':'_1'}");
    EXPECT_AT(world, 5, "_1.x", "10", "_1.radius", "128", "_1.body.mass", "3", "still.body",
              "absent", "still.y", "3");
    run_commands(world, "[{'do': 'destroy', 'target': ['bag', 'kid']}]");
    EXPECT_AT(world, 5, "kid", "absent", "still", "absent", "/events",
              "[{'type':'destroy','tick':5,'a':'bag'}]");
    run_commands(world, "[{'do': 'set', 'target': 'shots', 'props': {'y': 1}}, {'do': 'spawn', "
                        "'object': {'id': 'kid', 'type': 'circle'}}]");
    EXPECT_AT(world, 7, "_1.x", "14", "_1.y", "1", "kid.type", "'circle'");
    world_destroy(world);
}

Test(commands, a_wrong_one_is_refused_at_its_place) {
    const char *const CASES[][3] = {
        {"{}", "", "a list"},
        {"[{'do': 'sett'}]", "/0/do", "\"set\""},
        {"[{'do': 'pause'}, {'do': 'destroy', 'target': 'nobody'}]", "/1/target", "nobody"},
        {"[{'do': 'destroy', 'target': '$a'}]", "/0/target", "rule"},
        {"[{'do': 'set', 'target': 'a', 'props': {'body.mass': 1}}]", "/0/props/body.mass",
         "no body"},
        {"[{'do': 'spawn', 'object': {'id': 'a', 'type': 'circle'}}]", "/0/object/id", "in use"},
        {"[{'do': 'spawn', 'object': {'id': 'shots', 'type': 'circle'}}]", "/0/object/id", "group"},
        {"[{'do': 'spawn', 'parent': 'a', 'object': {'type': 'circle'}}]", "/0/parent",
         "container"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        World *world = world_of(STAGE);
        expect_error(refusal_of_commands(world, CASES[i][0]), CASES[i][1], CASES[i][2]);
        world_destroy(world);
    }
}

Test(commands, a_scheduled_one_is_due_at_or_after_its_time_and_passes_over_what_is_gone_or_taken) {
    World *world = world_of(
        "{'objects': [{'id': 'a', 'type': 'circle'}, {'id': 'b', 'type': 'circle'}], 'timeline': ["
        "{'at': 17, 'do': 'set', 'target': 'a', 'props': {'x': '*=3'}},"
        "{'at': 16.666666666666668, 'do': 'set', 'target': 'a', 'props': {'x': 2}},"
        "{'tick': 0, 'do': 'destroy', 'target': 'b'}, {'tick': 1, 'do': 'destroy', 'target': 'b'},"
        "{'tick': 1, 'do': 'spawn', 'object': {'id': 'a', 'type': 'rectangle'}}]}");
    EXPECT_AT(world, 1, "a.x", "2", "a.type", "'circle'", "/events", "[]");
    EXPECT_AT(world, 2, "a.x", "6");
    world_destroy(world);
}

Test(commands, input_raises_an_event_for_each_change_and_release_lets_go_of_all) {
    World *world = world_of("{}");
    step_to(world, 1);
    run_commands(world, "[{'do': 'input', 'player': 'p', 'seq': 7, 'keys': {'a': true, 'b': "
                        "false}, 'pointer': {'x': 3, 'down': true}},"
                        " {'do': 'input', 'player': 'p', 'keys': {'a': true}}]");
    EXPECT_AT(world, 1, "/players",
              "{'p':{'seq':7,'keys':['a'],'pointer':{'x':3,'y':0,'down':true}}}", "/events.0",
              "{'type':'keydown','tick':1,'key':'a','player':'p'}", "/events.1",
              "{'type':'pointerdown','tick':1,'x':3,'y':0,'player':'p'}", "/events.2", "absent");
    step_to(world, 2);
    run_commands(world, "[{'do': 'input', 'player': 'p', 'release': true}]");
    EXPECT_AT(world, 2, "/players.p.keys", "[]", "/events.0.type", "'keyup'", "/events.1.type",
              "'pointerup'");
    world_destroy(world);
}

Test(commands, a_tapped_key_counts_for_one_tick_and_a_released_one_for_none) {
    World *world = world_of("{'objects': [{'id': 'a', 'type': 'circle', 'controller': {'type': "
                            "'topDown', 'speed': 60}}]}");
    run_commands(world, "[{'do': 'input', 'keys': {'ArrowRight': true}}, {'do': 'input', 'keys': "
                        "{'ArrowRight': false, 'ArrowDown': true}}]");
    step_to(world, 1);
    run_commands(world, "[{'do': 'input', 'keys': {'ArrowDown': false}}]");
    EXPECT_AT(world, 5, "a.x", "0.7071067812", "a.y", "0.7071067812");
    world_destroy(world);
}

Test(commands, a_scene_stands_still_while_it_is_left_or_paused_and_restarts_as_written) {
    World *world =
        world_of("{'scenes': {'one': {'objects': [{'id': 'a', 'type': 'circle', 'rates': {'x': 60},"
                 " 'tweens': [{'y': 60}]}]}, 'two': {'objects': [{'id': 'b', 'type': 'circle', "
                 "'rates': {'x': 60}}]}},"
                 " 'timeline': [{'tick': 5, 'do': 'togglePause'}, {'tick': 10, 'do': 'goToScene', "
                 "'scene': 'two'},"
                 " {'tick': 11, 'do': 'set', 'target': 'a', 'props': {'depth': 1}}, {'tick': 12, "
                 "'do': 'goToScene', 'scene': 'one'},"
                 " {'tick': 20, 'do': 'goToScene', 'scene': 'one', 'restart': true}]}");
    EXPECT_AT(world, 9, "a.x", "5", "/paused", "true");
    EXPECT_AT(world, 11, "b.x", "1", "a", "absent", "/paused", "false", "/scene", "'two'");
    EXPECT_AT(world, 15, "a.x", "8", "a.y", "8", "a.depth", "1");
    EXPECT_AT(world, 22, "a.x", "2", "a.y", "2", "a.depth", "0");
    world_destroy(world);
}

Test(commands, a_group_that_a_session_has_made_can_do_what_its_members_can) {
    World *world = world_of(STAGE);
    run_commands(world, "[{'do': 'spawn', 'object': {'id': 'c', 'type': 'circle', 'group': 'g'}}]");
    run_commands(world, "[{'do': 'set', 'target': 'g', 'props': {'radius': 3}}]");
    EXPECT_AT(world, 0, "c.radius", "3");
    expect_error(
        refusal_of_commands(world, "[{'do': 'set', 'target': 'g', 'props': {'body.mass': 3}}]"),
        "/0/props/body.mass", "no body");
    world_destroy(world);
}

Test(commands, a_tween_that_finds_no_target_does_nothing_and_never_completes) {
    World *world = world_of(
        "{'prefabs': {'p': {'group': 'none'}}, 'rules': [{'on': 'tweencomplete', 'commands': ["
        "{'do': 'tween', 'tween': {'targets': 'none', 'x': 1}}]}],"
        " 'timeline': [{'tick': 1, 'do': 'tween', 'tween': {'targets': 'none', 'x': 1}}]}");
    EXPECT_AT(world, 1, "/events", "[]");
    world_destroy(world);
}

Test(commands, keys_past_the_most_that_a_player_holds_go_unseen_and_stop_nothing) {
    Buffer text = {0};
    buffer_add_string(&text, "{'timeline': [{'tick': 1, 'do': 'input', 'keys': {");
    for (int i = 0; i < 300; i++) {
        buffer_printf(&text, "'k%d': true,", i);
    }
    buffer_add_string(&text, "}}]}");
    World *world = world_of(buffer_string(&text));
    EXPECT_AT(world, 2, "/players.default.keys.255", "'k255'", "/players.default.keys.256",
              "absent");
    world_destroy(world);
    buffer_free(&text);
}

Test(commands, a_storm_of_restarts_is_refused_before_its_dead_fill_memory) {
    Limits limits = LIMITS_DEFAULT;
    limits.objects = 10;
    expect_error(
        refusal_within(&limits,
                       "{'objects': [{'type': 'circle'}], 'rules': [{'on': 'sceneenter', "
                       "'commands': [{'do': 'goToScene', 'scene': 'main', 'restart': true},"
                       " {'do': 'goToScene', 'scene': 'main'}]}]}",
                       0),
        "/rules/0/commands/0", "--max-objects");
}

Test(commands, an_object_overrules_its_prefab_whichever_way_each_gives_size_and_turn) {
    World *world = world_of("{'prefabs': {'p': {'type': 'rectangle', 'displayWidth': 64, "
                            "'displayHeight': 64, 'angle': 90}},"
                            " 'objects': [{'id': 'a', 'prefab': 'p', 'scale': 2, 'rotation': null},"
                            " {'id': 'b', 'prefab': 'p', 'displayWidth': 32, 'scale': 2}]}");
    EXPECT_AT(world, 0, "a.scaleX", "2", "a.scaleY", "2", "a.rotation", "0", "b.scaleX", "0.25",
              "b.scaleY", "2");
    world_destroy(world);
}

Test(commands, an_origin_that_is_set_to_null_goes_back_to_the_pivot) {
    World *world =
        world_of("{'assets': {'t': {'type': 'atlas', 'image': 'art/balloon.png', 'src': "
                 "'data:application/json,"
                 "{%22frames%22:{%22f%22:{%22frame%22:{%22x%22:0,%22y%22:0,%22w%22:4,%22h%22:4},"
                 "%22pivot%22:{%22x%22:0.25,%22y%22:1}}}}'}},"
                 " 'objects': [{'id': 'a', 'type': 'sprite', 'texture': 't', 'origin': 0}]}");
    run_commands(world, "[{'do': 'set', 'target': 'a', 'props': {'origin': null}}]");
    EXPECT_AT(world, 0, "a.originX", "0.25", "a.originY", "1");
    world_destroy(world);
}

Test(commands, a_group_stays_right_while_its_members_come_and_go_within_a_tick) {
    World *world = world_of(STAGE);
    for (int round = 0; round < 3; round++) {
        run_commands(world, "[{'do': 'spawn', 'object': {'prefab': 'shot', 'id': 'first'}},"
                            " {'do': 'spawn', 'object': {'prefab': 'shot'}},"
                            " {'do': 'spawn', 'object': {'prefab': 'shot', 'id': 'last'}},"
                            " {'do': 'destroy', 'target': ['first', 'last']},"
                            " {'do': 'set', 'target': 'shots', 'props': {'y': '+=1'}}]");
    }
    EXPECT_AT(world, 0, "_1.y", "3", "_2.y", "2", "_3.y", "1");
    world_destroy(world);
}

Test(commands, those_of_rules_count_for_more_the_more_targets_they_have) {
    Limits limits = LIMITS_DEFAULT;
    limits.rule_commands = 2;
    Buffer text = {0};
    buffer_add_string(&text, "{'rules': [{'on': 'sceneenter', 'commands': [{'do': 'destroy', "
                             "'target': 'g'}, {'do': 'pause'}]}], 'objects': [");
    for (int i = 0; i < 64; i++) {
        buffer_add_string(&text, "{'type': 'circle', 'group': 'g'},");
    }
    buffer_add_string(&text, "]}");
    expect_error(refusal_within(&limits, buffer_string(&text), 0), "/rules/0",
                 "--max-rule-commands");
    buffer_free(&text);
}

Test(commands, old_versions_of_data_are_given_back_even_if_no_tick_passes) {
    World *world = world_of(STAGE);
    for (int i = 0; i < 2000; i++) {
        run_commands(world, "[{'do': 'set', 'target': 'a', 'props': {'data.score': '+=1'}}]");
    }
    EXPECT_AT(world, 0, "a.data.score", "2001");
    cr_expect_lt(atoms_weight(&world->atoms), 32768);
    world_destroy(world);
}

Test(commands, a_rate_keeps_its_pace_on_a_property_that_is_always_whole) {
    World *world = world_of("{'objects': [{'id': 'a', 'type': 'fractal', 'rates': "
                            "{'maxIterations': 10, 'width': -45}}]}");
    EXPECT_AT(world, 60, "a.maxIterations", "74", "a.width", "211");
    EXPECT_AT(world, 600, "a.maxIterations", "164", "a.width", "1");
    world_destroy(world);
}
