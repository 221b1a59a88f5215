#include "api/problem/problem.h"
#include "core/draw/layout.h"

#include <criterion/criterion.h>
#include <string.h>

static Layout resolved(LayoutDesc desc) {
    Layout layout;
    Error err;
    cr_assert(layout_resolve(&desc, 800, 600, &LIMITS_DEFAULT, &layout, &err), "%s", err.message);
    return layout;
}

static bool is_rect(IntRect rect, int x, int y, int width, int height) {
    return rect.x == x && rect.y == y && rect.width == width && rect.height == height;
}

Test(layout, one_side_sets_the_other) {
    cr_expect(is_rect(resolved((LayoutDesc){.width = 100}).place, 0, 0, 100, 75));
    cr_expect(is_rect(resolved((LayoutDesc){.height = 50}).place, 0, 0, 67, 50));
    cr_expect(is_rect(resolved((LayoutDesc){.scale = 1e-9}).place, 0, 0, 1, 1));
}

Test(layout, an_enlarged_view_is_drawn_large_and_a_reduced_one_at_its_own_size) {
    Layout large = resolved((LayoutDesc){.scale = 2}), small = resolved((LayoutDesc){.scale = 0.5});
    cr_expect(is_rect(large.canvas, 0, 0, 1600, 1200) && large.to_canvas.a == 2);
    cr_expect(is_rect(small.canvas, 0, 0, 800, 600) && small.to_canvas.a == 1 &&
              small.width == 400);
}

Test(layout, contain_centres_the_view_and_draws_no_padding) {
    Layout layout = resolved((LayoutDesc){.width = 16000, .height = 3});
    cr_expect(is_rect(layout.place, 7998, 0, 4, 3) && is_rect(layout.canvas, 0, 0, 800, 600));
}

Test(layout, cover_draws_only_the_middle_of_the_view) {
    Layout small = resolved((LayoutDesc){.width = 100, .height = 100, .fit = FIT_COVER});
    cr_expect(is_rect(small.place, 0, 0, 100, 100) && is_rect(small.canvas, 0, 0, 602, 600));
    cr_expect_eq(small.to_canvas.e, -99);
    Layout large = resolved((LayoutDesc){.width = 1200, .height = 1200, .fit = FIT_COVER});
    cr_expect(is_rect(large.canvas, 0, 0, 1200, 1200) && large.to_canvas.e == -200);
}

Test(layout, fill_may_enlarge_one_axis_and_reduce_the_other) {
    Layout layout = resolved((LayoutDesc){.width = 1600, .height = 60, .fit = FIT_FILL});
    cr_expect(is_rect(layout.place, 0, 0, 1600, 60) && is_rect(layout.canvas, 0, 0, 1600, 600));
}

Test(layout, an_output_over_the_limit_is_refused_by_its_flag) {
    Layout layout;
    Error err;
    cr_assert_not(
        layout_resolve(&(LayoutDesc){.scale = 1e300}, 8, 6, &LIMITS_DEFAULT, &layout, &err));
    cr_expect(err.code == ERROR_LIMIT && strstr(problem_detail(&err).text, "max-image-side"));
}
