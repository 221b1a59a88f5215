#include "core/base/memory.h"
#include "server/outputs/frame_cache.h"

#include <criterion/criterion.h>

static Digest key_of(int number) {
    Digester digester = digester_start();
    digester_add(&digester, &number, sizeof number);
    return digester_end(&digester);
}

static void put(FrameCache *cache, int number, size_t size) {
    Answer answer = {.tick = number};
    cr_assert(rope_append(&answer.bytes, blob_create(size)));
    frame_cache_put(cache, key_of(number), &answer);
    rope_free(&answer.bytes);
}

Test(digester, pieces_do_not_run_into_each_other) {
    Digester a = digester_start(), b = digester_start();
    digester_add_string(&a, "ab");
    digester_add_string(&a, "c");
    digester_add_string(&b, "a");
    digester_add_string(&b, "bc");
    cr_expect_neq(digester_end(&a).words[0], digester_end(&b).words[0]);
}

Test(frame_cache, it_stays_within_its_bytes_and_drops_what_was_used_longest_ago) {
    size_t before = mem_used();
    FrameCache *cache = &(FrameCache){.max_bytes = 1 << 20};
    for (int number = 0; number < 2000; number++) {
        put(cache, number, 2000);
        cr_assert_not_null(frame_cache_find(cache, key_of(0)));
        cr_assert_leq(mem_used() - before, cache->max_bytes + (16 << 10));
    }
    cr_expect_null(frame_cache_find(cache, key_of(1)));
    cr_expect_eq(frame_cache_find(cache, key_of(1700))->tick, 1700);
    frame_cache_free(cache);
    cr_expect_eq(mem_used(), before);
}

Test(frame_cache, one_huge_answer_does_not_push_out_the_rest) {
    FrameCache *cache = &(FrameCache){.max_bytes = 1 << 20};
    put(cache, 1, 1000);
    put(cache, 2, 1000 << 10);
    cr_expect_not_null(frame_cache_find(cache, key_of(1)));
    cr_expect_null(frame_cache_find(cache, key_of(2)));
    frame_cache_free(cache);
}
