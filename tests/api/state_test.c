#include "api/state/state.h"
#include "tests/support/expect.h"

static const char DOCUMENT[] =
    "{'objects': [{'id': 'a', 'type': 'circle', 'group': 'g', 'x': 0.1, 'angle': 90, 'body': {}}, "
    "{'id': 'b', 'type': 'text', 'text': '<\\u0001>'}],"
    " 'timeline': [{'tick': 1, 'do': 'spawn', 'object': {'id': 'c', 'type': 'circle', 'group': "
    "'g'}}, {'tick': 2, 'do': 'destroy', 'target': 'b'},"
    " {'tick': 2, 'do': 'emit', 'name': 'e'}]}";

// Expects the state from its "objects" on.
static void expect_state(StateWriter *writer, World *world, const char *expected) {
    Buffer out = {0};
    state_write(writer, world, &out);
    out.size--; // Its closing brace.
    char *objects = strstr(buffer_string(&out), "\"objects\"");
    for (char *quote = objects; (quote = strchr(quote, '"'));) {
        *quote = '\'';
    }
    cr_expect_str_eq(objects, expected);
    buffer_free(&out);
}

static StateWriter *writer_of(const char *object, const char *const *fields, size_t field_count) {
    Error err;
    StateWriter *writer = state_writer_create(test_engine(),
                                              &(StateFilter){.objects = &object,
                                                             .object_count = object != NULL,
                                                             .fields = fields,
                                                             .field_count = field_count},
                                              &err);
    cr_assert_not_null(writer, "%s", err.message);
    return writer;
}

Test(state, fields_take_names_shorthands_and_nested_objects) {
    World *world = world_of(DOCUMENT);
    StateWriter *writer = writer_of(
        NULL, (const char *[]){"body.blocked", "type", "scale", "angle", "body.velocityX", "text"},
        6);
    state_writer_skip(writer, world);
    expect_state(
        writer, world,
        "'objects':{'a':{'type':'circle','scaleX':1,'scaleY':1,'angle':90,'body':{'velocityX':0,"
        "'blocked':{'up':false,'down':false,'left':false,'right':false}}},"
        "'b':{'type':'text','text':'<\\u0001>','scaleX':1,'scaleY':1,'angle':0}},'players':{},'"
        "events':[]");
    state_writer_destroy(writer);
    world_destroy(world);
}

Test(state, objects_keeps_its_members_their_events_and_those_about_no_object) {
    World *world = world_of(DOCUMENT);
    StateWriter *writer = writer_of("g", (const char *[]){"x"}, 1);
    for (int tick = 1; tick <= 2; tick++) {
        step_to(world, tick);
        state_writer_collect(writer, world);
    }
    expect_state(
        writer, world,
        "'objects':{'a':{'x':0.1},'c':{'x':0}},'players':{},"
        "'events':[{'type':'spawn','tick':1,'a':'c'},{'type':'emit','tick':2,'name':'e'}]");
    expect_state(writer, world, "'objects':{'a':{'x':0.1},'c':{'x':0}},'players':{},'events':[]");
    state_writer_destroy(writer);
    world_destroy(world);
}

Test(state, a_rewind_drops_the_events_that_will_come_again) {
    World *world = world_of(DOCUMENT);
    StateWriter *writer = writer_of("b", (const char *[]){"x"}, 1);
    step_to(world, 2);
    state_writer_collect(writer, world);
    state_writer_rewind(writer, 2, 1);
    expect_state(writer, world,
                 "'objects':{},'players':{},'events':[{'type':'destroy','tick':2,'a':'b'},{'type':'"
                 "emit','tick':2,'name':'e'}]");
    state_writer_destroy(writer);
    world_destroy(world);
}

Test(state, a_field_that_no_type_has_is_refused_with_the_nearest) {
    Error err;
    cr_assert_null(state_writer_create(
        test_engine(), &(StateFilter){.fields = (const char *[]){"body.velocityx"}, 1}, &err));
    cr_expect_eq(err.code, ERROR_PARAMETER);
    expect_error(err, "", "\"body.velocityX\"");
}

Test(state, a_controller_shows_only_what_its_type_has) {
    World *world =
        world_of("{'objects': [{'id': 'a', 'type': 'circle', 'controller': {'type': 'topDown'}},"
                 " {'id': 'b', 'type': 'circle', 'controller': {'type': 'platformer'}}]}");
    EXPECT_AT(world, 0, "a.controller", "{'speed':200,'enable':true}", "b.controller.speed",
              "absent", "b.controller.maxSpeed", "300");
    world_destroy(world);
}
