#include "tests/support/expect.h"

Test(rates_binds, a_bind_stays_within_its_range_whichever_way_that_runs) {
    World *world =
        world_of("{'objects': [{'id': 'a', 'type': 'rectangle', 'bind': {"
                 "'x': {'from': 'pointer.x', 'range': [-200, 200]}, 'y': {'from': 'pointer.y', "
                 "'range': [50, 10]}}}],"
                 " 'timeline': [{'tick': 1, 'do': 'input', 'pointer': {'x': 16400, 'y': -900}},"
                 "{'tick': 2, 'do': 'input', 'pointer': {'x': -1, 'y': 601}},"
                 "{'tick': 3, 'do': 'input', 'pointer': {'x': 600, 'y': 150}}]}");
    EXPECT_AT(world, 2, "a.x", "200", "a.y", "50");
    EXPECT_AT(world, 3, "a.x", "-200", "a.y", "10");
    EXPECT_AT(world, 4, "a.x", "100", "a.y", "40");
    world_destroy(world);
}
