#include "clients/cli/load/measure/timeline.h"

#include <criterion/criterion.h>

Test(timeline, an_even_pace_has_one_rate_in_every_stretch_however_long_it_goes_on) {
    enum { COUNT = 1003, APART_NS = 7300000 };
    static LoadTimeline timeline = {.slice_ns = 1000000, .origin_ns = -APART_NS};
    for (int64_t i = 0; i < COUNT; i++) {
        timeline_add(&timeline, OUTCOME_SUCCESS, i * APART_NS, 1000);
    }
    uint64_t seen = 0, stretches = 0;
    for (RunStretch stretch = {0}; timeline_next(&timeline, 100, &stretch); stretches++) {
        cr_expect_float_eq(stretch_rate(&stretch, OUTCOME_SUCCESS), 1e9 / APART_NS, 1e-6);
        cr_expect(histogram_supports(&stretch.sum.successes, 99));
        cr_expect_not(histogram_supports(&stretch.sum.successes, 99.9));
        seen += stretch.sum.successes.count;
    }
    cr_expect_eq(seen, COUNT);
    cr_expect_geq(stretches, 8);
}
