#include "clients/cli/load/measure/histogram.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

static int compare(const void *a, const void *b) {
    int64_t x = *(const int64_t *)a, y = *(const int64_t *)b;
    return (x > y) - (x < y);
}

Test(histogram, every_percentile_is_that_of_the_sorted_values_within_its_stated_error) {
    enum { COUNT = 1000 };
    static LatencyHistogram histogram;
    int64_t values[COUNT];
    unsigned short seed[3] = {7};
    for (int i = 0; i < COUNT; i++) {
        values[i] = (int64_t)pow(10, 2 + 11 * erand48(seed)); // 100 ns to nearly three hours.
        histogram_add(&histogram, values[i]);
    }
    qsort(values, COUNT, sizeof *values, compare);

    for (int rank = 1; rank <= COUNT; rank++) {
        double want = (double)values[rank - 1] / 1e6;
        double got = histogram_ms(&histogram, rank / 10.0);
        cr_assert_leq(fabs(got - want), fmax(0.004 * want, 0.001), "rank %d", rank);
    }
}

Test(histogram, the_maximum_is_exact_even_beyond_the_last_bucket) {
    static LatencyHistogram histogram;
    cr_expect(isnan(histogram_ms(&histogram, 50)));
    histogram_add(&histogram, -5);
    histogram_add(&histogram, INT64_C(1) << 60);

    cr_expect_lt(histogram_ms(&histogram, 50), 0.001);
    cr_expect_eq(histogram_ms(&histogram, 100), 0x1p60 / 1e6);
}
