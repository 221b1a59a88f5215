#include "core/sim/logic/listeners.h"
#include "core/sim/world/directory.h"
#include "tests/support/expect.h"

Test(listeners, rules_fire_once_each_and_in_their_order_whichever_filter_lists_them) {
    static const char *const FILTERS[] = {
        "'a': 'red',", "", "'a': ['x', 'red', 'round'],", "'a': 'y',", "'a': 'round',", "'a': 'x',",
    };
    Buffer text = {0};
    buffer_add_string(&text, "{'objects': [{'id': 'log', 'type': 'container', 'data': {'n': 0}},"
                             " {'id': 'x', 'type': 'circle', 'group': ['round', 'red']},"
                             " {'id': 'y', 'type': 'circle', 'group': 'round'}], 'rules': [");
    for (size_t i = 0; i < COUNT_OF(FILTERS); i++) {
        buffer_printf(&text,
                      "{'on': 'destroy', %s 'commands': ["
                      "{'do': 'set', 'target': 'log', 'props': {'data.n': '*=10'}},"
                      "{'do': 'set', 'target': 'log', 'props': {'data.n': '+=%zu'}}]},",
                      FILTERS[i], i + 1);
    }
    buffer_add_string(&text, "]}");
    World *world = world_of(buffer_string(&text));
    run_commands(world, "[{'do': 'destroy', 'target': ['x', 'y']}]");
    EXPECT_AT(world, 0, "log.data.n", "123562345");
    world_destroy(world);
    buffer_free(&text);
}

Test(listeners, an_event_is_tried_only_on_the_rule_that_names_its_coin) {
    enum { COINS = 200 };
    Buffer text = {0};
    buffer_add_string(&text, "{'objects': [{'id': 'hero', 'type': 'circle'}");
    for (int i = 0; i < COINS; i++) {
        buffer_printf(&text, ", {'id': 'coin%d', 'type': 'circle'}", i);
    }
    buffer_add_string(&text, "], 'rules': [");
    for (int i = 0; i < COINS; i++) {
        buffer_printf(&text,
                      "{'on': 'overlap', 'a': 'hero', 'b': 'coin%d', 'commands': []},"
                      "{'on': 'overlap', 'a': 'coin%d', 'b': 'hero', 'commands': []},",
                      i, i);
    }
    buffer_add_string(&text, "]}");
    World *world = world_of(buffer_string(&text));
    uint32_t pair[2];
    for (int i = 0; i < 2; i++) {
        Atom id = atoms_find_string(&world->atoms, i ? "coin7" : "hero");
        pair[i] = self_handle(world_find_id(world, id)).object;
    }
    for (uint32_t way = 0; way < 2; way++) {
        cr_assert(listeners_find(world, &(Event){EVENT_OVERLAP, .a = pair[way], .b = pair[!way]}));
        cr_assert_eq(world->listeners.count, 1);
        cr_expect_eq(world->listeners.items[0].rule, 2 * 7 + way);
    }
    world_destroy(world);
    buffer_free(&text);
}
