#include "core/base/memory.h"

#include "core/base/arena.h"
#include "core/base/blob.h"

#include <criterion/criterion.h>

Test(memory, what_is_freed_goes_back_to_the_budget) {
    size_t before = mem_used();
    mem_set_budget(before + 10000);
    void *block = mem_alloc(6000);
    cr_assert_not_null(block);
    cr_expect_null(mem_zeroed(6000, 1));
    cr_expect_null(mem_resize(block, 12000));
    block = mem_resize(block, 9000);
    cr_assert_not_null(block);
    mem_free(block);
    cr_expect_eq(mem_used(), before);
}

Test(memory, a_size_that_overflows_is_refused) {
    Arena arena = {0};
    ARRAY(double) numbers = {0};
    Buffer buffer = {0};
    cr_expect_null(mem_zeroed(SIZE_MAX / 2, 4));
    cr_expect_null(arena_alloc(&arena, SIZE_MAX / 2, 4));
    cr_expect_null(blob_create(SIZE_MAX));
    cr_expect_not(ARRAY_RESERVE(&numbers, SIZE_MAX / 4));
    cr_expect_null(buffer_room(&buffer, SIZE_MAX));
    cr_expect(buffer.failed);
}

Test(memory, a_splice_keeps_both_sides_and_zeroes_the_gap) {
    ARRAY(int) numbers = {0};
    for (int i = 1; i <= 4; i++) {
        cr_assert(ARRAY_PUSH(&numbers, i));
    }
    cr_assert(array_splice(&numbers.any, sizeof(int), 1, 2, 3));
    cr_assert_eq(numbers.count, 5);
    cr_expect_arr_eq(numbers.items, ((int[]){1, 0, 0, 0, 4}), 5 * sizeof(int));
    ARRAY_FREE(&numbers);
}

static int compare_ints(const void *left, const void *right) {
    return *(const int *)left - *(const int *)right;
}

Test(memory, a_unique_sort_keeps_one_of_each) {
    ARRAY(int) numbers = {0};
    ARRAY_SORT_UNIQUE(&numbers, compare_ints);
    cr_expect_eq(numbers.count, 0);
    const int given[] = {3, 1, 3, 2, 1, 3}, sorted[] = {1, 2, 3};
    for (size_t i = 0; i < COUNT_OF(given); i++) {
        cr_assert(ARRAY_PUSH(&numbers, given[i]));
    }
    ARRAY_SORT_UNIQUE(&numbers, compare_ints);
    cr_assert_eq(numbers.count, COUNT_OF(sorted));
    cr_expect_arr_eq(numbers.items, sorted, sizeof sorted);
    ARRAY_FREE(&numbers);
}

Test(memory, an_arena_never_moves_what_it_gave) {
    Arena arena = {0};
    const char *first = arena_string(&arena, "first and more", 5);
    for (size_t size = 1; size < 100000; size *= 3) {
        const char *block = arena_alloc(&arena, size, 1);
        cr_expect(block[0] == 0 && block[size - 1] == 0 && (uintptr_t)block % 8 == 0);
    }
    cr_expect_str_eq(first, "first");
    arena_free(&arena);
}

Test(memory, a_rope_flattens_to_its_pieces_in_order) {
    Buffer text = {0};
    buffer_printf(&text, "%0200d", 7);
    Rope rope = {0}, twice = {0};
    cr_assert(rope_append(&rope, blob_copy("ab", 2)) &&
              rope_append(&rope, blob_from_buffer(&text)));
    cr_assert(rope_append_rope(&twice, &rope) && rope_append_rope(&twice, &rope));
    rope_free(&rope);
    Blob *whole = rope_flatten(&twice);
    cr_expect_eq(whole->size, 404);
    cr_expect_arr_eq(whole->bytes + 200, "07ab0", 5);
    blob_release(whole);
    rope_free(&twice);
}
