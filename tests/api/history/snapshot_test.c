#include "api/history/snapshot.h"

#include <criterion/criterion.h>

Test(snapshots, few_are_kept_and_none_lies_much_further_back_than_the_point_asked_for) {
    enum { TAKEN = 5000 };
    static bool is_dropped[TAKEN + 1];
    for (int64_t number = 1; number <= TAKEN; number++) {
        is_dropped[snapshot_superseded_by(number)] = snapshot_superseded_by(number) > 0;
    }
    int kept = 0;
    for (int number = 0, last = 0; number <= TAKEN; number++) {
        last = is_dropped[number] ? last : number;
        kept += !is_dropped[number];
        cr_assert_leq(number - last, (TAKEN - number) / 2);
    }
    cr_expect_leq(kept, 50);
}
