#include "tests/support/expect.h"

#define COUNT(name) \
    "'commands': [{'do': 'set', 'target': 'log', 'props': {'data." name "': '+=1'}}]"
#define RULED(objects, rules) \
    "{'objects': [{'id': 'log', 'type': 'container'}" objects "], 'rules': [" rules "]}"

Test(rules, a_timer_fires_at_or_after_each_time_and_at_most_once_a_tick) {
    World *world = world_of(RULED(
        "",
        "{'on': 'timer', 'every': 70, " COUNT("uneven") "}, {'on': 'timer', 'every': 1, " COUNT(
            "fast") "},"
                    "{'on': 'timer', 'after': 0, " COUNT(
                        "now") "}, {'on': 'timer', 'every': 50, 'once': true, " COUNT("once") "}"));
    EXPECT_AT(world, 0, "log.data", "{'now':1}");
    EXPECT_AT(world, 4, "log.data", "{'now':1,'fast':4,'once':1}");
    EXPECT_AT(world, 4200, "log.data", "{'now':1,'fast':4200,'once':1,'uneven':1000}");
    world_destroy(world);
}

Test(rules, filters_are_the_fields_of_the_event) {
    World *world = world_of(RULED(
        "", "{'on': 'keydown', 'key': 'k', 'player': 'p', " COUNT(
                "key") "},"
                       "{'on': 'emit', 'name': 'e', 'data': {'a': 1, 'b': 2}, " COUNT(
                           "emit") "},"
                                   "{'on': 'sceneenter', 'scene': 'main', " COUNT("enter") "}"));
    run_commands(
        world,
        "[{'do': 'input', 'keys': {'k': true}}, {'do': 'input', 'player': 'p', 'keys': {'j': true, "
        "'k': true}},"
        " {'do': 'emit', 'name': 'e'}, {'do': 'emit', 'name': 'e', 'data': {'b': 2, 'a': 1}}]");
    EXPECT_AT(world, 0, "log.data", "{'enter':1,'key':1,'emit':1}", "/events.5.data",
              "{'b':2,'a':1}");
    world_destroy(world);
}

Test(rules, a_condition_compares_what_state_shows) {
    World *world = world_of(RULED(
        ", {'id': 'a', 'type': 'circle', 'group': 'g', 'x': 5, 'fillColor': 'red', 'data': {'n': "
        "2}}, {'type': 'circle', 'group': 'g'}",
        "{'on': 'emit', 'if': {'a.x': {'gt': 4, 'lte': 5}, 'a.fillColor': {'eq': '#f00'}, "
        "'a.visible': {'ne': false}}, " COUNT(
            "all") "},"
                   "{'on': 'emit', 'if': {'g.x': {'lt': 1}, 'camera.zoom': {'gte': 1}, "
                   "'a.data.none': {'eq': null}}, " COUNT(
                       "any") "},"
                              "{'on': 'emit', 'if': {'a.x': {'lt': 5}}, " COUNT(
                                  "never") "}, {'on': 'emit', 'if': {'a.data.none': {'lt': "
                                           "5}}, " COUNT("never") "},"
                                                                  "{'on': 'destroy', 'a': 'g', "
                                                                  "'if': {'$a.data.n': {'eq': "
                                                                  "2}}, " COUNT("dead") "}"));
    run_commands(world, "[{'do': 'emit', 'name': 'e'}, {'do': 'destroy', 'target': 'g'}]");
    EXPECT_AT(world, 0, "log.data", "{'all':1,'any':1,'dead':1}");
    world_destroy(world);
}

Test(rules, one_is_skipped_once_its_object_is_destroyed) {
    World *world = world_of(RULED(
        "",
        "{'on': 'spawn', 'commands': [{'do': 'destroy', 'target': '$a'}]}, {'on': 'spawn', " COUNT(
            "late") "}"));
    run_commands(world, "[{'do': 'spawn', 'object': {'id': 'x', 'type': 'circle'}}]");
    EXPECT_AT(world, 0, "log.data", "null", "x", "absent");
    world_destroy(world);
}

Test(rules, a_pointer_finds_the_topmost_visible_interactive_object) {
    World *world = world_of(
        RULED(", {'id': 'top', 'type': 'rectangle', 'interactive': true, 'depth': 1, 'width': 20, "
              "'height': 20, 'x': 100},"
              " {'id': 'low', 'type': 'rectangle', 'interactive': true, 'x': 100}, {'type': "
              "'rectangle', 'depth': 2, 'x': 100},"
              " {'type': 'rectangle', 'interactive': true, 'visible': false, 'depth': 3, 'x': 100},"
              " {'id': 'button', 'type': 'container', 'interactive': true, 'x': 400, 'angle': 90, "
              "'children': ["
              "   {'type': 'polygon', 'points': [[50, -5], [70, -5], [70, 5]]}]}",
              ""));
    const char *const CASES[][2] = {
        {"[{'do': 'input', 'pointer': {'x': 105, 'down': true}}]", "'top'"},
        {"[{'do': 'input', 'pointer': {'x': 115, 'down': false}}]", "'low'"},
        {"[{'do': 'input', 'pointer': {'x': 400, 'y': 60, 'down': true}}]", "'button'"},
        {"[{'do': 'input', 'pointer': {'x': 460, 'y': 0, 'down': false}}]", "absent"}};
    for (int i = 0; i < 4; i++) {
        step_to(world, i + 1);
        run_commands(world, CASES[i][0]);
        EXPECT_AT(world, i + 1, "/events.0.a", CASES[i][1]);
    }
    world_destroy(world);
}

Test(rules, the_scene_that_a_rule_enters_does_not_hear_the_same_event) {
    World *world = world_of(
        "{'scenes': {'one': {'rules': [{'on': 'emit', 'commands': [{'do': 'goToScene', 'scene': "
        "'two'}]}]},"
        " 'two': {'rules': [{'on': 'emit', 'commands': [{'do': 'goToScene', 'scene': 'one'}]}]}}}");
    run_commands(world, "[{'do': 'emit', 'name': 'e'}]");
    EXPECT_AT(world, 0, "/scene", "'two'");
    world_destroy(world);
}

Test(rules, careless_documents_meet_a_limit_and_not_a_hang) {
    Limits limits = LIMITS_DEFAULT;
    limits.objects = limits.tweens = 50;
    limits.rule_commands = 1000;
    const char *const CASES[][3] = {
        {RULED("", "{'on': 'sceneenter', 'commands': [{'do': 'goToScene', 'scene': 'main', "
                   "'restart': true}]}"),
         "/rules/0", "--max-rule-generations"},
        {RULED("", "{'on': 'timer', 'after': 50, 'commands': [{'do': 'emit', 'name': 'e'}]},"
                   "{'on': 'emit', 'commands': [{'do': 'emit', 'name': 'e'}, {'do': 'emit', "
                   "'name': 'e'}]}"),
         "/rules/1", "--max-rule-commands"},
        {RULED("", "{'on': 'timer', 'every': 0, 'commands': [{'do': 'spawn', 'object': {'type': "
                   "'circle'}}]}"),
         "/rules/0/commands/0", "--max-objects"},
        {RULED("", "{'on': 'timer', 'every': 0, 'commands': [{'do': 'tween', 'tween': {'targets': "
                   "'log', 'x': 1, 'repeat': -1}}]}"),
         "/rules/0/commands/0", "--max-tweens"},
        {RULED(", {'type': 'circle', 'tweens': [{'loop': -1, 'tweens': [{'x': 1, 'duration': "
               "1e-9}]}]}",
               ""),
         "", "links"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        expect_error(refusal_within(&limits, CASES[i][0], 100), CASES[i][1], CASES[i][2]);
    }
}
