// Lua in documents. A ' in these strings stands for ", so Lua's strings are in [[brackets]].
#include "core/sim/step.h"
#include "tests/support/exercise.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>
#include <stdio.h>

#define OBJECTS                                                                        \
    "'objects': [{'id': 'p', 'type': 'rectangle', 'group': 'g', 'x': 10, 'body': {}}," \
    "{'id': 'q', 'type': 'circle', 'group': 'g', 'x': 50, 'data': {'hp': 3}},"         \
    "{'id': 't', 'type': 'text'}]"

#define EXPECT_JSON(world, path, json) cr_expect_str_eq(json_at(world, path), json)

static const char *running(const char *lua) {
    static char text[2048];
    snprintf(text, sizeof text,
             "{'data': {'list': [1, null, 3], 'map': {'k': 1}}, " OBJECTS
             ", 'rules': [{'on': 'tick', 'run': '%s'}]}",
             lua);
    return text;
}

Test(script, statements_leave_these_values) {
    static const char *const CASES[][3] = {
        {"objects.p.alpha = 7", "p.alpha", "1"},
        {"objects.p.x = 0/0", "p.x", "10"},
        {"objects.p.scale = 2", "p.scaleY", "2"},
        {"objects.p.body = {mass = 4}", "p.body.mass", "4"},
        {"objects.p.tint = [[red]]; data.r = objects.p.tint", "/data.r", "'#ff0000'"},
        {"objects.p.blendMode = [[add]]; data.r = objects.p.blendMode", "/data.r", "'add'"},
        {"objects.t.padding = 3; data.r = objects.t.padding.x", "/data.r", "3"},
        {"data.r = spawn{type = [[line]], points = {{1, 2}, {3.5, 4}}}.points", "/data.r",
         "[[1,2],[3.5,4]]"},
        {"local n = spawn{type = [[noise]]}; n.palette = {[[red]], 255}; data.r = n.palette",
         "/data.r", "['#ff0000','#0000ff']"},
        {"data.r = {spawn{type = [[fractal]]}.palette == nil, objects.t.fontFamily == nil}",
         "/data.r", "[true,true]"},
        {"spawn{type = [[noise]], id = [[n]]}; data.r = spawn{type = [[particles]], texture = "
         "[[n]], speed = {min = 1, max = 2}}.speed.max",
         "/data.r", "2"},
        {"after(0, [[destroy]], objects.p); after(0, [[command]], [[set]], {target = [[g]], props "
         "= {x = 7}})",
         "q.x", "7"},
        {"objects.t.text = objects.q.x", "t.text", "'50'"},
        {"data.r = {objects.q.body == nil, objects.p.body.blocked.down}", "/data.r",
         "[true,false]"},
        {"local s = {[objects.q] = 1}; data.r = s[group([[g]])[2]]", "/data.r", "1"},
        {"local p = objects.p; data.r = {p.body == p.body, p.body == p, p.body.blocked == p.body, "
         "p.body == spawn{type = [[circle]], body = {}}.body}",
         "/data.r", "[true,false,false,false]"},
        {"local p = objects.p; p.y = 2.5; data.r = {math.type(p.x), math.type(p.y), p.visible}",
         "/data.r", "['integer','float',true]"},
        {"local key = [[veloc]] .. [[ityY]]; objects.p.body[key] = 60; data.r = "
         "objects.p.body[key]",
         "/data.r", "60"},
        {"data.r = {objects.p.group, objects.t.group == nil, spawn{type = [[circle]], group = "
         "{[[g]], [[h]]}}.group}",
         "/data.r", "['g',true,['g','h']]"},
        {"local box = spawn{type = [[container]]}; data.r = {spawn({type = [[circle]]}, "
         "box).parent == box, box.parent == nil}",
         "/data.r", "[true,true]"},
        {"local before = objects.late; spawn{type = [[circle]], id = [[late]]}; data.r = {not "
         "before, objects.late.id}",
         "/data.r", "[true,'late']"},
        {"local p = objects.p; local one, none, both = nearest(p, [[g]]), nearest(p, [[p]]), "
         "{nearest(p, [[g]])}; data.r = {one.id, none == nil, both[2]}",
         "/data.r", "['q',true,40]"},
        {"objects.p.data.n = 1", "p.data", "{'n':1}"},
        {"objects.q.data.hp = nil", "q.data", "{}"},
        {"objects.q.data = nil; objects.q.data.x = 1", "q.data", "{'x':1}"},
        {"data.list[1] = 5", "/data.list", "[5,null,3]"},
        {"table.insert(data.list, 4); table.insert(data.list, 5)", "/data.list", "[1,null,3,4,5]"},
        {"table.remove(data.list)", "/data.list", "[1]"},
        {"local m = data.map; m.k = (1 << 60) + 5; m.k = m.k & 255", "/data.map", "{'k':5}"},
        {"data.r = {}", "/data.r", "[]"},
        {"local t = {}; data.r = t; t[1] = 2", "/data.r", "[2]"},
        {"data.r = data.map; data.map.k = 2", "/data.r", "{'k':2}"},
        {"data.map = nil; local s = [[]] for k in pairs(data) do s = s .. k end data.r = s",
         "/data.r", "'list'"},
        {"data.n = 1; command([[set]], {props = {[ [[data.n]] ] = [[+=2]]}}); data.r = data.n",
         "/data.r", "3"},
        {"local p = objects.p; destroy(p); data.r = {p.id, p.alive}", "/data.r", "['p',false]"},
        {"destroy({}); data.r = spawn{type = [[circle]], id = [[p]]} == nil", "/data.r", "true"},
        {"spawn{type = [[circle]], id = [[n]], body = {velocityX = 60}}.y = 4", "n.x", "1"},
        {"data.r = spawn{type = [[circle]], body = {}, rates = {}}.body.mass", "/data.r", "1"},
        {"spawn{type = [[circle]], id = [[n]], body = {}, data = {body = {}}}", "n.data",
         "{'body':[]}"},
        {"tween{targets = group([[none]]), y = 60, duration = 0}", "p.y", "0"},
        {"command([[set]], {target = group([[none]]), props = {y = 60}})", "p.y", "0"},
        {"data.r = {spawn{type = [[text]], text = 5, data = {text = 6}}.text, objects._1.data}",
         "/data.r", "['5',{'text':6}]"},
        {"data.r = {text = 2.5}; command([[set]], {target = [[t]], props = data.r}); data.r.t = "
         "objects.t.text",
         "/data.r", "{'t':'2.5','text':2.5}"},
        {"objects.p.visible = data.missing", "p.visible", "false"},
        {"data.n, data.map.k = 4 / 2, 6 / 2; data.r = data.n .. data.map.k", "/data.r", "'23'"},
        {"tween{targets = objects.p, y = 60, duration = 0}", "p.y", "60"},
        {"emit([[e]], data.map, [[ann]])", "/events.0",
         "{'type':'emit','tick':1,'name':'e','data':{'k':1},'to':['ann']}"},
        {"print(objects.p, 1.5)", "/events.0.text", "'p\\u00091.5'"},
        {"data.r = {tick, scene, event.type, time == delta}", "/data.r", "[1,'main','tick',true]"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        World *world = world_of(running(CASES[i][0]));
        step_to(world, 1);
        cr_expect_str_eq(json_at(world, CASES[i][1]), CASES[i][2], "%s: %s", CASES[i][0],
                         json_at(world, CASES[i][1]));
        world_destroy(world);
    }
}

Test(script, mistakes_are_named_at_their_rule) {
    static const char *const CASES[][2] = {
        {"objects.p.body.velocityx = 1", "velocityX"},
        {"objects.p.body.blocked.up = true", "can only be read"},
        {"objects.p.visible = 3", "true or false"},
        {"objects.q.body = {}", "has no body"},
        {"local p = objects.p; destroy(p); return p.x", "has been destroyed"},
        {"local body = objects.p.body; destroy(objects.p); body.mass = 2", "has been destroyed"},
        {"objects.p.parent = objects.q", "can only be read"},
        {"return objects.p + 1", "object value"},
        {"local _ = nearest(objects.p.body, [[g]])", "object expected, got part of an object"},
        {"destroy(objects.p.body)", "a part of an object"},
        {"return objects.p.parnt", "the nearest is \"parent\""},
        {"data.r = objects.p", "keep its `id`"},
        {"data.r = {objects.p}", "keep its `id`"},
        {"data.r = {1, nil, 3}", "hole"},
        {"data.map[1] = 1", "mixed keys"},
        {"data.r = 0/0", "NaN"},
        {"data.map.self = data.map", "data.map.self is not JSON: it holds itself"},
        {"return objects.p[([[x]]):rep(999)]", "a name of 999 bytes"},
        {"data.r = data", "itself"},
        {"players.ann = {}", "can only be read"},
        {"spawn{type = [[sprite]], texture = [[none]]}", "unknown texture"},
        {"spawn{type = [[text]], bind = {text = [[tick]]}}", "only the document itself"},
        {"objects.t.bind = {text = [[tick]]}", "only the document itself"},
        {"after(1, [[missing]])", "missing"},
        {"command([[set]], [[]])", "table of fields"},
        {"local m = data.map; command([[set]], {props = {[ [[data.map]] ] = 1}}); m.k = 2",
         "replaced"},
    };
    for (size_t i = 0; i < COUNT_OF(CASES); i++) {
        Error err = refusal(running(CASES[i][0]), 1);
        cr_expect(strstr(err.message, CASES[i][1]), "%s: %s", CASES[i][0], err.message);
        cr_expect_str_eq(err.pointer, "/rules/0/run", "%s: %s", CASES[i][0], err.pointer);
        cr_expect(err.is_from_script);
    }
}

// Odd ticks make the same random changes to `data.lazy` and to a copy in plain tables. Even ticks
// compare the two, and the copy that an `emit` took.
Test(script, data_changes_as_plain_tables_do) {
    World *world =
        world_of("{'seed': 7, 'data': {'lazy': [0], 'plain': [0]}, 'scripts': [{'code': ["
                 "'function copy(v) if type(v) ~= [[table]] then return v end',"
                 "'  local t = {} for k, x in pairs(v) do t[k] = copy(x) end return t end',"
                 "'function show(v) if type(v) ~= [[table]] then return tostring(v) end',"
                 "'  local s = [[(]] for k, x in pairs(v) do s = s .. k .. [[=]] .. show(x) .. [[ "
                 "]] end return s end',"
                 "'function make(depth) local kind, t = math.random(depth > 1 and 4 or 6), {}',"
                 "'  if kind < 5 then return ({math.random(9), 0.5, true, [[text]]})[kind] end',"
                 "'  for i = 1, math.random(24) do t[kind == 5 and i or [[k]] .. i] = make(depth + "
                 "1) end return t end',"
                 "'function change(lazy, plain, depth) local i = math.random(#plain > 0 and #plain "
                 "+ 1 or 24)',"
                 "'  local key = #plain > 0 and i or [[k]] .. i',"
                 "'  assert(#lazy == #plain and type(lazy[key]) == type(plain[key]))',"
                 "'  if type(plain[key]) == [[table]] and math.random(8) > 1 then return "
                 "change(lazy[key], plain[key], depth + 1) end',"
                 "'  assert(type(plain[key]) == [[table]] or lazy[key] == plain[key])',"
                 "'  if math.random(2) == 1 then plain[key] = make(depth) lazy[key] = "
                 "copy(plain[key]) end end',"
                 "'function step() if tick % 2 == 0 then data.same = (data.same or 0) + 1',"
                 "'    return assert(show(data.lazy) == show(data.plain)) end',"
                 "'  data.plain = copy(data.plain)',"
                 "'  for _ = 1, math.random(40) do change(data.lazy, data.plain, 0) end',"
                 "'  if tick % 4 == 1 then emit([[taken]], data.lazy) end end']}],"
                 "'rules': [{'on': 'tick', 'run': 'step()'},"
                 "{'on': 'emit', 'run': 'assert(show(event.data) == show(data.plain)) data.taken = "
                 "(data.taken or 0) + 1'}]}");
    step_to(world, 400);
    EXPECT_JSON(world, "/data.same", "200");
    EXPECT_JSON(world, "/data.taken", "100");
    world_destroy(world);
}

Test(script, what_an_earlier_rule_has_read_does_not_show) {
    static const char *const READS[] = {"", "for _, t in pairs(data) do next(t) end"};
    for (size_t i = 0; i < COUNT_OF(READS); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'data': {'list': [1, null, true, null], 'map': {'z': 1, 'n': null, 'a': [2]}},"
                 " 'rules': [{'on': 'tick', 'run': '%s'}, {'on': 'tick', 'run': ["
                 " 'data.list[3] = 5', 'data.map.z = #data.list', 'data.map.a[1] = false']}]}",
                 READS[i]);
        World *world = world_of(text);
        step_to(world, 1);
        EXPECT_JSON(world, "/data.list", "[1,null,5,null]");
        EXPECT_JSON(world, "/data.map", "{'z':4,'n':null,'a':[false]}");
        world_destroy(world);
    }
}

Test(script, a_board_of_nulls_can_be_filled_in_any_order) {
    World *world = world_of("{'data': {'board': [null, null, null, null, null]},"
                            " 'rules': [{'on': 'tick', 'run': 'data.board[2 * tick] = [[x]]'}]}");
    step_to(world, 2);
    EXPECT_JSON(world, "/data.board", "[null,'x',null,'x',null]");
    world_destroy(world);
}

Test(script, what_is_not_json_is_named_by_the_whole_way_to_it) {
    Error err = refusal("{'data': {'deep': {'a': [0, {'b': [1]}]}},"
                        " 'rules': [{'on': 'tick', 'run': 'data.deep.a[2].b[3] = 1'}]}",
                        1);
    cr_expect(strstr(err.message, "data.deep.a[2].b is not JSON"), "%s", err.message);
}

Test(script, a_long_key_and_a_search_for_a_property_count_as_many_steps) {
    static const char *const WORK[] = {"_ = map[nul]", "_ = data[key]", "_ = p.scale",
                                       "p.scale = 1"};
    Limits limits = LIMITS_DEFAULT;
    limits.script_steps = 100000;
    for (size_t i = 0; i < COUNT_OF(WORK); i++) {
        char lua[256];
        snprintf(lua, sizeof lua,
                 "local map, p, key, _ = data.map, objects.p, ([[x]]):rep(9999) "
                 "local nul = key .. string.char(0) for i = 1, 9999 do %s end",
                 WORK[i]);
        cr_expect_eq(refusal_within(&limits, running(lua), 1).code, ERROR_LIMIT, "%s", WORK[i]);
    }
}

Test(script, a_table_that_sinks_a_level_in_each_tick_meets_a_limit) {
    cr_expect(strstr(refusal(running("data.map = {data.map}"), 100).message, "nested too deeply"));
}

Test(script, a_table_that_doubles_in_each_tick_meets_a_limit) {
    cr_expect_eq(refusal(running("data.map = {data.map, data.map}"), 60).code, ERROR_LIMIT);
}

Test(script, an_if_and_a_bind_can_neither_write_nor_roll) {
    static const char *const EXPRESSIONS[] = {"math.random()", "table.insert(data.list, 1)",
                                              "destroy(a)", "after(1, [[f]])",
                                              "(function() a.y = 1 end)()"};
    for (size_t i = 0; i < 2 * COUNT_OF(EXPRESSIONS); i++) {
        char text[512];
        snprintf(text, sizeof text,
                 "{'data': {'list': []}, 'rules': [{'on': 'tick', 'each': 'p', 'if': '%s', "
                 "'run': ''}], 'objects': [{'id': 'p', 'type': 'circle', 'bind': {'x': '%s'}}]}",
                 i % 2 ? EXPRESSIONS[i / 2] : "true", i % 2 ? "1" : EXPRESSIONS[i / 2]);
        Error err = refusal(text, 1);
        cr_expect(strstr(err.message, "cannot change the world"), "%s", err.message);
        cr_expect_str_eq(err.pointer, i % 2 ? "/rules/0/if" : "/objects/0/bind/x");
    }
}

Test(script, a_step_can_call_a_function_and_spawn_a_bound_prefab_but_brings_no_lua) {
    World *world = world_of(
        "{'scripts': [{'code': 'function add(n, t) data.n = n + t.more end'}],"
        " 'prefabs': {'label': {'type': 'text', 'bind': {'text': 'a.id .. tostring(data.n)'}}}}");
    run_commands(world, "[{'do': 'spawn', 'object': {'prefab': 'label', 'id': 'l'}},"
                        " {'do': 'call', 'name': 'add', 'args': [2, {'more': 3}]}]");
    EXPECT_JSON(world, "l.text", "'l5'");
    Error err =
        refusal_of_commands(world, "[{'do': 'set', 'target': 'l', 'props': {'bind': {'x': '1'}}}]");
    cr_expect(strstr(err.message, "only the document itself"), "%s", err.message);
    cr_expect_eq(refusal_of_commands(world, "[{'do': 'call', 'name': 'spawn'}]").code,
                 ERROR_REFERENCE);
    world_destroy(world);
    cr_expect_str_eq(refusal("{'timeline': [{'do': 'call', 'name': 'f', 'tick': 9}]}", 0).pointer,
                     "/timeline/0/name");
}

Test(script, commands_and_statements_of_one_rule_see_each_others_data) {
    World *world = world_of("{'data': {'n': 0}, " OBJECTS ", 'rules': [{'on': 'tick', 'each': 'g',"
                            " 'commands': [{'do': 'set', 'props': {'data.n': '+=1'}}],"
                            " 'run': 'data.n = data.n * 10'}]}");
    step_to(world, 1);
    EXPECT_JSON(world, "/data.n", "110");
    world_destroy(world);
}

Test(script, what_a_tick_rule_destroys_neither_moves_nor_collides) {
    World *world = world_of(
        "{'physics': {'colliders': [['p', 'w']]}, 'objects': ["
        " {'id': 'p', 'type': 'rectangle', 'width': 10, 'height': 10, 'body': {'velocityX': 600}},"
        " {'id': 'w', 'type': 'rectangle', 'x': 15, 'width': 10, 'height': 10,"
        "  'body': {'static': true}, 'tweens': [{'alpha': 0, 'duration': 1}]}],"
        " 'rules': [{'on': 'tick', 'each': 'w', 'run': 'destroy(a)'}]}");
    step_to(world, 1);
    EXPECT_JSON(world, "p.x", "10");
    EXPECT_JSON(world, "/events", "[{'type':'destroy','tick':1,'a':'w'}]");
    world_destroy(world);
}

Test(script, a_delayed_call_is_not_leapt_over_and_knows_its_object_from_a_namesake) {
    World *world =
        world_of("{'scripts': [{'code': 'function mark(o, n) data[o.id] = tick + n end'}], " OBJECTS
                 ", 'rules': [{'on': 'sceneenter', 'run': ['after(1000, [[mark]], objects.q, 0.5)',"
                 " 'after(1000, [[mark]], objects.p, 0)', 'destroy([[p]])',"
                 " 'spawn{type = [[circle]], id = [[p]]}']}]}");
    cr_assert(world_seek(world, 1000, NULL, &(Error){0}));
    EXPECT_JSON(world, "/data", "{'q':60.5}");
    cr_expect_eq(world_scene(world)->delays.count + world_scene(world)->delay_objects.count, 0);
    world_destroy(world);
}

Test(script, a_document_weighs_what_its_constants_hold) {
    World *world = world_of("{'scripts': [{'code': 'BIG = string.rep([[x]], 1 << 20)'}]}");
    cr_expect_gt(document_weight(world->document), 2 << 20, "the heap and its saved copy");
    cr_expect_lt(document_weight(world->document), 3 << 20);
    world_destroy(world);
}

Test(script, a_tap_counts_as_held_for_one_tick) {
    World *world = world_of(running("data.r = players.ann.keys.x or false"));
    run_commands(world, "[{'do': 'input', 'player': 'ann', 'keys': {'x': true}},"
                        " {'do': 'input', 'player': 'ann', 'keys': {'x': false}}]");
    step_to(world, 1);
    EXPECT_JSON(world, "/data.r", "true");
    step_to(world, 2);
    EXPECT_JSON(world, "/data.r", "false");
    world_destroy(world);
}

Test(script, a_copy_and_a_snapshot_go_on_as_the_world_does) {
    World *first = world_of(
        "{'data': {'rolls': []}, 'names': ['dots'],"
        " 'prefabs': {'dot': {'type': 'text', 'bind': {'text': '#data.rolls'}}},"
        " 'scripts': [{'code': 'function bye(o) table.insert(data.rolls, o.x) destroy(o) end'}],"
        " 'rules': [{'on': 'tick', 'run': ['local o = spawn{prefab = [[dot]], group = [[dots]]}',"
        "  'o.x = math.random(1000)', 'after(math.random(200), [[bye]], o)']},"
        "  {'on': 'timer', 'every': 100, 'each': 'dots', 'if': 'a.x < 99', 'run': 'destroy(a)'}]}");
    Error err = {0};
    World *seeded = world_create_seeded(world_document(first), UINT64_MAX, NULL, &err);
    cr_assert(seeded);
    for (int i = 0; i < 40; i++) {
        cr_assert(exercise_twins(seeded, NULL, &err), "%s", err.message);
    }
    step_to(first, world_tick(seeded));
    cr_expect(state_at(first, "/data.rolls")->count > 10);
    cr_expect_str_neq(json_at(first, "/data.rolls"), json_at(seeded, "/data.rolls"));
    world_destroy(seeded);
    world_destroy(first);
}
