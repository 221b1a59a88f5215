#include "core/render/reuse.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

#include <criterion/criterion.h>

enum { BOUND = 1 << 20 };

static void put(Reuse *reuse, uint64_t number, size_t size) {
    Blob *blob = blob_create(size);
    reuse_put(reuse, hash_mix(1, number), blob, number, ADMIT_AS_NEWCOMER);
    blob_release(blob);
}

static bool get(Reuse *reuse, uint64_t number) {
    uint64_t note = 0;
    Blob *blob = reuse_get(reuse, hash_mix(1, number), &note);
    cr_assert(!blob || note == number);
    blob_release(blob);
    return blob != NULL;
}

Test(reuse, what_is_never_asked_for_neither_fills_it_nor_pushes_out_what_is) {
    Reuse *reuse = reuse_create(BOUND);
    size_t empty = mem_used();
    put(reuse, 0, 10000);
    cr_assert(get(reuse, 0));
    for (int i = 1; i < 1000; i++) {
        put(reuse, i, 10000);
    }
    cr_expect_lt(mem_used() - empty, BOUND / 4);
    cr_expect(get(reuse, 0) && get(reuse, 999) && !get(reuse, 1));
    reuse_destroy(reuse);
}

Test(reuse, what_is_asked_for_only_once_does_not_fill_it_in_the_end) {
    Reuse *reuse = reuse_create(BOUND);
    size_t empty = mem_used();
    for (int i = 0; i < 20000; i++) {
        put(reuse, i, 10000);
        cr_assert(i % 100 || (get(reuse, i) && get(reuse, 0)));
    }
    cr_expect_lt(mem_used() - empty, BOUND / 3);
    reuse_destroy(reuse);
}

Test(reuse, stays_within_its_bound_and_drops_the_least_recently_used) {
    Reuse *reuse = reuse_create(BOUND);
    size_t empty = mem_used();
    for (int i = 0; i < 1000; i++) {
        put(reuse, i, 10000);
        cr_assert(get(reuse, i) && get(reuse, 0));
        cr_assert_leq(mem_used() - empty, BOUND);
    }
    cr_expect(get(reuse, 950) && !get(reuse, 1));
    reuse_destroy(reuse);
}

Test(reuse, something_large_is_kept_once_it_is_made_twice_if_it_fits_at_all) {
    Reuse *reuse = reuse_create(BOUND);
    for (int time = 1; time <= 2; time++) {
        put(reuse, 1, BOUND / 2);
        put(reuse, 2, BOUND);
        cr_expect_eq(get(reuse, 1), time == 2);
        cr_expect_not(get(reuse, 2));
    }
    reuse_destroy(reuse);
}
