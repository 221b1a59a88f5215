#include "api/json/fields.h"
#include "tests/api/history/steps.h"
#include "tests/support/worlds.h"

#include <criterion/criterion.h>
#include <stdio.h>

static History *begin(void) {
    return history_create(world_of("{}"), WINDOW, &(Error){0});
}

// The tick that each command of a step at `tick` is given, with a * for each that has `keys`.
static void expect_schedule(History *history, int64_t tick, const char *body, const char *wanted) {
    Arena arena = {0};
    Step step;
    Errors errors = {0};
    Buffer ticks = {0};
    cr_assert(schedule_step(history, tick, body, &arena, &step, &errors), "%s",
              errors.first.message);
    VALUE_EACH_ITEM(command, &step.commands) {
        buffer_printf(&ticks, "%d%s ", (int)field_number(command, "tick"),
                      value_get(command, "keys") ? "*" : "");
    }
    cr_expect_str_eq(buffer_string(&ticks), wanted);
    buffer_free(&ticks);
    arena_free(&arena);
}

#define INPUT(player, tick)                                                                      \
    "{\"do\": \"input\", \"keys\": {\"k\": true}, \"player\": \"" #player "\", \"tick\": " #tick \
    "},"
#define LEAVE(player, tick) "{\"do\": \"leave\", \"player\": \"" #player "\", \"tick\": " #tick "},"
#define STEP(ticks, commands) "{\"ticks\": " #ticks ", \"commands\": [" commands "]}"

Test(leaves, an_input_is_emptied_by_the_earliest_leave_of_its_player_that_stands_after_it) {
    History *history = begin();
    expect_schedule(history, 0,
                    STEP(0, INPUT(a, 9) INPUT(a, 3) INPUT(b, 9) LEAVE(a, 3) INPUT(a, 9) LEAVE(a, 7)
                                LEAVE(a, 8) INPUT(a, 9)),
                    "3 3* 9* 3 7 7 8 9* ");
    history_destroy(history);
}

Test(leaves, late_inputs_go_back_as_far_as_the_last_leave) {
    History *history = begin();
    Errors errors = {0};
    cr_assert(try_step(history, 0, STEP(8, LEAVE(a, 2) LEAVE(a, 4) LEAVE(a, 9)), &errors));
    history_keep(history);
    expect_schedule(
        history, 8,
        STEP(0, INPUT(b, 6) INPUT(b, 1) INPUT(b, 3) LEAVE(c, 8) INPUT(b, 6) INPUT(b, 10)),
        "6* 4* 4* 8 8* 10* ");
    history_destroy(history);
}

Test(leaves, leaves_drop_many_waiting_inputs_in_memory_that_grows_with_their_number) {
    enum { INPUTS = 6000, PLAYERS = 300, LEAVERS = 200 };
    History *history = begin();
    Buffer body = {0};
    Errors errors = {0};
    buffer_add_string(&body, "{\"ticks\": 0, \"commands\": [");
    for (int i = 0; i < INPUTS; i++) {
        buffer_printf(&body, "{\"do\": \"input\", \"player\": \"p%d\", \"tick\": %d},", i % PLAYERS,
                      90 - i % 7);
    }
    buffer_add_string(&body, "]}");
    cr_assert(try_step(history, 0, buffer_string(&body), &errors), "%s", errors.first.message);

    Arena arena = {0};
    Step leaves = step_at(0);
    for (int i = 0; i < 2 * LEAVERS; i++) { // Each leaves twice, and their inputs go once.
        char name[16];
        snprintf(name, sizeof name, "p%d", i % LEAVERS);
        cr_assert(step_add(&leaves, "leave", name, &arena));
    }
    StepTerms terms = {.document = world_document(history_world(history))};
    size_t before = arena.bytes;
    cr_assert(step_schedule(&leaves, history, &terms, &arena, &errors));
    cr_expect_lt(arena.bytes - before, (size_t)INPUTS * 1024);
    cr_expect_eq(leaves.dropped.count, INPUTS / PLAYERS * LEAVERS);
    cr_expect_eq(field_number(leaves.dropped.items, "tick"), 84);

    cr_assert(history_drop(history, &leaves.dropped, &(Error){0}));
    history_check(history);
    cr_expect_eq(history_waiting_inputs(history, 0, "p199"), 0);
    cr_expect_eq(history_waiting_inputs(history, 0, "p200"), INPUTS / PLAYERS);
    arena_free(&arena);
    buffer_free(&body);
    history_destroy(history);
}
