#include "server/outputs/pace.h"

#include <criterion/criterion.h>

#define MS INT64_C(1000000)

static const Range EVERY_OTHER = {.origin = 100, .stride = 2, .count = 50};
static const Pacer CLOCK = {
    .tick_rate = 100, .is_clocked = true, .start_tick = 100, .start_ns = 5 * MS, .slack_ms = 50};

Test(pace, an_item_is_due_at_its_time_and_not_before) {
    Due early = pacer_due(&CLOCK, &EVERY_OTHER, 3, INT64_MAX, 64 * MS);
    cr_expect_lt(early.last, early.first);
    cr_expect(early.at_ns >= 65 * MS && early.at_ns < 66 * MS);
    Due due = pacer_due(&CLOCK, &EVERY_OTHER, 3, INT64_MAX, early.at_ns);
    cr_expect(due.first == 3 && due.last == 3);
}

Test(pace, a_little_lateness_is_caught_up_and_more_is_skipped) {
    Due late = pacer_due(&CLOCK, &EVERY_OTHER, 3, INT64_MAX, 110 * MS);
    cr_expect(late.first == 3 && late.last == 5);
    Due later = pacer_due(&CLOCK, &EVERY_OTHER, 3, INT64_MAX, 210 * MS);
    cr_expect(later.first == 10 && later.last == 10);
}

Test(pace, the_last_item_is_never_skipped) {
    cr_expect_eq(pacer_due(&CLOCK, &EVERY_OTHER, 3, INT64_MAX, 60000 * MS).first, 49);
}

Test(pace, no_skip_goes_past_where_a_session_is) {
    cr_expect_eq(pacer_due(&CLOCK, &EVERY_OTHER, 3, 121, 60000 * MS).first, 10);
    Pacer live = {.tick_rate = 100, .slack_ms = 50};
    cr_expect_eq(pacer_due(&live, &EVERY_OTHER, 3, 104, 0).first, 3);
    cr_expect_eq(pacer_due(&live, &EVERY_OTHER, 3, 140, 0).first, 20);
}
