#include "api/run/checkpoints.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>

#define A_MINUTE_NS INT64_C(60000000000)

static World *origin;
static Checkpoints *checkpoints;
static Error err;

static void set_up(void) {
    origin = world_of("{'objects': [{'type': 'circle', 'radius': 1, 'rates': {'x': 1}}]}");
    checkpoints = checkpoints_create(world_document(origin));
}

static void tear_down(void) {
    checkpoints_destroy(checkpoints);
    world_destroy(origin);
}

TestSuite(checkpoints, .init = set_up, .fini = tear_down);

static World *world_at(int64_t tick) {
    World *world = world_copy(origin, &err);
    step_to(world, tick);
    return world;
}

static int64_t start_for(int64_t tick) {
    World *world = checkpoints_take(checkpoints, tick, NULL, &err);
    int64_t start = world_tick(world);
    world_destroy(world);
    return start;
}

Test(checkpoints, the_latest_spare_that_is_not_too_late_is_taken_once) {
    checkpoints_give(checkpoints, world_at(10));
    checkpoints_give(checkpoints, world_at(30));
    checkpoints_give(checkpoints, world_at(20));
    cr_expect_eq(start_for(29), 20);
    cr_expect_eq(start_for(29), 10);
    cr_expect_eq(start_for(29), 0);
    cr_expect_eq(start_for(30), 30);
    cr_expect_eq(checkpoints_weight(checkpoints), 0);
}

Test(checkpoints, a_keyframe_is_laid_only_for_real_work_and_then_stays) {
    World *world = world_at(500);
    cr_expect_not(checkpoints_offer(checkpoints, world, 1000));
    cr_expect(checkpoints_offer(checkpoints, world, A_MINUTE_NS));
    checkpoints_give(checkpoints, world_at(400));
    cr_expect_eq(start_for(600), 500);
    cr_expect_eq(start_for(600), 500);
    cr_expect_eq(start_for(499), 400);
    world_destroy(world);
}

Test(checkpoints, a_long_seek_leaves_a_bounded_number_of_keyframes_evenly_spread) {
    for (int64_t tick = 10; tick <= 4000; tick += 10) {
        step_to(origin, tick);
        cr_assert(checkpoints_offer(checkpoints, origin, A_MINUTE_NS));
    }
    cr_expect_leq(checkpoints_weight(checkpoints), 16 * world_weight(origin));
    cr_expect_eq(start_for(4000), 4000);
    for (int64_t tick = 0; tick < 4000; tick += 7) {
        cr_assert_lt(tick - start_for(tick), 4000 / 7, "tick %d", (int)tick);
    }
}
