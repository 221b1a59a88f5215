#include "core/base/maths.h"
#include "core/draw/geometry.h"

#include <criterion/criterion.h>
#include <math.h>

Test(geometry, a_place_scales_then_turns_clockwise_then_moves) {
    Affine m = affine_place(10, 20, maths_radians(90), 2, 3);
    Point p = affine_apply(&m, (Point){1, 1});
    cr_expect(p.x == 7 && p.y == 22);
}

Test(geometry, quarter_turns_are_exact_after_many_turns) {
    for (int quarter = -40; quarter <= 40; quarter++) {
        Affine m = affine_place(0, 0, maths_radians(90.0 * quarter), 1, 1);
        cr_assert(m.a * m.b == 0 && fabs(m.a + m.b) == 1, "%d", quarter);
    }
}

Test(geometry, an_inverse_undoes_its_transform) {
    Affine m = affine_place(5, -7, 0.4, 2, -0.5), back;
    cr_assert(affine_invert(&m, &back));
    Point p = affine_apply(&back, affine_apply(&m, (Point){3, 11}));
    cr_expect(fabs(p.x - 3) < 1e-12 && fabs(p.y - 11) < 1e-12);
}

Test(geometry, what_is_flat_or_not_finite_has_no_inverse) {
    Affine back;
    cr_expect_not(affine_invert(&(Affine){.a = 1, .b = 2, .c = 2, .d = 4}, &back));
    cr_expect_not(affine_invert(&(Affine){.a = 1, .d = 1, .e = INFINITY}, &back));
    cr_expect_not(affine_invert(&(Affine){.a = NAN, .d = 1}, &back));
}

Test(geometry, bounds_hold_a_turned_rectangle) {
    Affine m = affine_place(100, 0, maths_radians(90), 1, 1);
    Rect bounds = affine_bounds(&m, (Rect){1, 2, 30, 40});
    cr_expect(bounds.x == 58 && bounds.y == 1 && bounds.width == 40 && bounds.height == 30);
}

Test(geometry, an_empty_rectangle_adds_nothing_to_a_union) {
    IntRect a = {5, 6, 2, 3},
            united = int_rect_unite(int_rect_unite((IntRect){0}, a), (IntRect){0});
    cr_expect_arr_eq(&united, &a, sizeof a);
    united = int_rect_unite(a, (IntRect){1, 7, 2, 9});
    cr_expect_arr_eq(&united, (&(IntRect){1, 6, 6, 10}), sizeof a);
}
