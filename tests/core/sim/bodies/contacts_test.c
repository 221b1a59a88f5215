// What contacts tell, and one-way bodies.
#include "tests/support/probes.h"

#include <criterion/criterion.h>

#define BOX(id, x, y, width, body)                                                     \
    "{'id': '" id "', 'type': 'rectangle', 'x': " #x ", 'y': " #y ", 'width': " #width \
    ", 'height': 10, 'body': {" body "}},"

Test(contacts, an_overlap_ends_once_and_before_the_next_begins) {
    World *world = world_of(
        "{'tickRate': 1, 'physics': {'overlaps': [['p', ['one', 'two']]]}, 'objects': [" BOX(
            "p", 0, 0, 10, "'velocityX': 20") BOX("one", 20, 0, 10, "")
            BOX("two", 40, 0, 10, "") "]}");
    step_to(world, 2);
    cr_expect_str_eq(json_at(world, "/events"), "[{'type':'overlapend','tick':2,'a':'p','b':'one'},"
                                                "{'type':'overlap','tick':2,'a':'p','b':'two'}]");
    step_to(world, 3);
    cr_expect_str_eq(json_at(world, "/events"),
                     "[{'type':'overlapend','tick':3,'a':'p','b':'two'}]");
    uint64_t hash = world_hash(world);
    world->events.count = 0;
    cr_expect_eq(world_hash(world), hash, "stored hashes know of no such event");
    step_to(world, 4);
    cr_expect_eq(world->events.count, 0);
    world_destroy(world);
}

Test(contacts, a_collision_tells_the_side_of_the_first_of_its_pair) {
    World *world = world_of(
        "{'tickRate': 1, 'physics': {'colliders': [['wall', 'p'], ['q', 'r']]}, 'objects': [" BOX(
            "p", 0, 0, 10, "'velocityX': 20") BOX("wall", 20, 0, 10, "'static': true")
            BOX("q", 0, 50, 10, "'velocityY': 12")
                BOX("r", 0, 70, 10, "") "], 'rules': ["
                                        "{'on': 'collide', 'side': 'down', 'commands': [{'do': "
                                        "'destroy', 'target': '$b'}]},"
                                        "{'on': 'collide', 'column': 0, 'commands': [{'do': "
                                        "'destroy', 'target': '$a'}]}]}");
    step_to(world, 1);
    cr_expect_str_eq(json_at(world, "/events"),
                     "[{'type':'collide','tick':1,'a':'wall','b':'p','side':'left'},"
                     "{'type':'collide','tick':1,'a':'q','b':'r','side':'down'},{'type':'destroy','"
                     "tick':1,'a':'r'}]");
    world_destroy(world);
}

// The ledge's top is at y = 95. `p` rests on it at y = 90.
static World *with_ledge(const char *ledge, const char *more, double x, double y,
                         const char *body) {
    Buffer text = {0};
    buffer_printf(&text,
                  "{'physics': {'gravity': {'y': 1200}, 'colliders': [['p', 'ledge']]}, 'objects': "
                  "[{'id': 'ledge', "
                  "'type': 'rectangle', 'y': 100, 'width': 100, 'height': 10, %s 'body': "
                  "{'oneWay': true, 'allowGravity': false, %s}}, "
                  "{'id': 'p', 'type': 'rectangle', 'x': %g, 'y': %g, 'width': 10, 'height': 10, "
                  "'body': {%s}}]}",
                  more, ledge, x, y, body);
    World *world = world_of(buffer_string(&text));
    buffer_free(&text);
    return world;
}

Test(contacts, a_one_way_body_stops_only_what_comes_down_on_its_top) {
    static const char *const LEDGES[] = {"'static': true", "'immovable': true"};
    static const struct {
        double x, y;
        const char *body;
        bool lands;
    } CASES[] = {
        {0, 160, "'velocityY': -600", true},
        {0, 160, "'velocityY': -600, 'radius': 5", true},
        {0, -900, "'velocityY': 9000", true},
        {0, -900, "'velocityY': 9000, 'radius': 5", true},
        {0, 160, "'velocityY': -410", false}, // Its feet fall just short of the top.
        {0, 95, "", false},
        {-60, 95, "'velocityX': 600", false},
    };
    for (size_t i = 0; i < 2 * COUNT_OF(CASES); i++) {
        World *world =
            with_ledge(LEDGES[i % 2], "", CASES[i / 2].x, CASES[i / 2].y, CASES[i / 2].body);
        double speed = value_of(world, "p.body.velocityX");
        step_to(world, 120);
        double y = value_of(world, "p.y");
        cr_expect(CASES[i / 2].lands ? fabs(y - 90) < 1e-5 : y > 500, "case %zu: y is %g", i, y);
        cr_expect_float_eq(value_of(world, "p.x"), CASES[i / 2].x + 2 * speed, 1e-6, "case %zu", i);
        world_destroy(world);
    }
}

Test(contacts, a_one_way_lift_picks_up_its_rider_and_keeps_it) {
    World *worlds[] = {
        with_ledge("'immovable': true, 'velocityY': -100", "", 0, 80, ""),
        with_ledge("'immovable': true, 'velocityY': -3000", "", 0, 80, ""),
        with_ledge("'immovable': true", "'rates': {'y': -100},", 0, 80, ""),
        with_ledge("'directControl': true", "'rates': {'y': -100},", 0, 80, ""),
    };
    for (size_t i = 0; i < COUNT_OF(worlds); i++) {
        step_to(worlds[i], 100);
        cr_expect_float_eq(value_of(worlds[i], "ledge.y") - value_of(worlds[i], "p.y"), 10, 1e-5,
                           "lift %zu", i);
        world_destroy(worlds[i]);
    }
}
