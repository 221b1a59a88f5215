#include "api/history/keys.h"

#include <criterion/criterion.h>

Test(keys, the_latest_are_remembered_through_a_save) {
    enum { KEYS_MAX = 1024 };
    Keys keys = {.most = KEYS_MAX}, loaded = {.most = KEYS_MAX};
    for (int64_t n = 1; n <= KEYS_MAX + 10; n++) {
        cr_assert(keys_add(&keys, n * 1000, n));
    }
    Arena arena = {0};
    Value saved;
    cr_assert(keys_save(&keys, &arena, &saved) && keys_load(&loaded, &saved));
    cr_assert(keys_add(&loaded, 5, 9999));
    cr_expect_eq(keys_find(&loaded, 11000), 0);
    cr_expect_eq(keys_find(&loaded, 12000), 12);
    cr_expect_eq(keys_find(&loaded, 5), 9999);
    keys_free(&keys);
    keys_free(&loaded);
    arena_free(&arena);
}
