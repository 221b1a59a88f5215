#include "core/physics/broad.h"

#include "tests/core/physics/dice.h"

#include <criterion/criterion.h>

static void build(Broad *broad, const Box *boxes, uint32_t count) {
    Searches searches = {0};
    cr_assert(broad_clear(broad, count));
    for (uint32_t i = 0; i < count; i++) {
        cr_assert_eq(broad_add(broad, &boxes[i], i), i);
        searches_expect(&searches, &boxes[i]);
    }
    cr_assert(broad_build(broad, &searches));
}

static void expect_same_as_trying_all(const Broad *broad, const Box *boxes, const Box *region) {
    Effort effort = {0};
    Indices found = {0};
    broad_search(broad, region, &found, &effort);
    indices_sort(found.items, found.count);
    uint32_t matched = 0, wanted = 0;
    for (uint32_t i = 0; i < broad->entries.count; i++) {
        if (box_overlaps(&boxes[i], region)) {
            matched += wanted < found.count && found.items[wanted] == i;
            wanted++;
        }
    }
    cr_assert(found.count == wanted && matched == wanted, "%u found, not %u", found.count, wanted);
    ARRAY_FREE(&found);
}

Test(broad, a_search_finds_what_trying_every_box_finds_also_after_moves) {
    static const double PLACES[] = {0, -700, 1e9, -1e15};
    Rng rng = {.seed = 1};
    Broad broad = {0};
    Box boxes[400];
    for (int round = 0; round < 40; round++) {
        uint32_t count = 1 + rng_below(&rng, round % 5 ? COUNT_OF(boxes) : 20);
        double largest = round % 2 ? 20 : 3000;
        for (uint32_t i = 0; i < count; i++) {
            boxes[i] = random_box(&rng, 1000, largest);
            box_shift(&boxes[i], round % 3 == 0, PLACES[rng_below(&rng, COUNT_OF(PLACES))]);
        }
        build(&broad, boxes, count);
        for (int i = 0; i < 200; i++) {
            uint32_t moved = rng_below(&rng, count);
            box_shift(&boxes[moved], i % 2, between(&rng, -100, 100));
            broad_move(&broad, moved, &boxes[moved]);
            Box region = i % 2 ? random_box(&rng, 1000, 2000) : boxes[rng_below(&rng, count)];
            expect_same_as_trying_all(&broad, boxes, &region);
        }
    }
    broad_free(&broad);
}

// The steps that it takes for each box to find its neighbours.
static double steps_per_box(const Box *boxes, uint32_t count) {
    Broad broad = {0};
    Indices found = {0};
    double steps = 0;
    build(&broad, boxes, count);
    for (uint32_t i = 0; i < count; i++) {
        Effort effort = {0};
        broad_search(&broad, &boxes[i], &found, &effort);
        steps += (double)effort.unpolled;
    }
    ARRAY_FREE(&found);
    broad_free(&broad);
    return steps / count;
}

enum { MANY = 10000, FEW_STEPS = 40 };
static Box many[MANY];

Test(broad, a_giant_and_far_outliers_do_not_slow_the_search_for_small_boxes) {
    for (int i = 0; i < MANY; i++) {
        int row = i / 100;
        many[i] = box_at(i % 100 * 12 + (i % 7 ? 0 : 1e11), row * 12, 10, 10);
    }
    many[0] = box_at(-1e6, -1e6, 2e6, 2e6);
    cr_expect_lt(steps_per_box(many, MANY), FEW_STEPS);
}

Test(broad, long_thin_boxes_side_by_side_are_not_each_others_candidates) {
    for (int i = 0; i < MANY; i++) {
        many[i] = box_at(0, i * 3, 50000, 2);
    }
    cr_expect_lt(steps_per_box(many, MANY), FEW_STEPS);
}

Test(broad, sorting_orders_a_long_reversed_list) {
    uint32_t items[500];
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        items[i] = COUNT_OF(items) - 1 - i;
    }
    indices_sort(items, COUNT_OF(items));
    for (uint32_t i = 0; i < COUNT_OF(items); i++) {
        cr_assert_eq(items[i], i);
    }
}
