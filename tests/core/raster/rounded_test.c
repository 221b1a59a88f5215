#include "core/base/maths.h"
#include "core/draw/rounded.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <math.h>
#include <stdlib.h>

enum { SIDE = 200 };

static Image *by_distance(const Paint *paint, const RoundedBox *shape) {
    DrawList *list = canvas_begin(SIDE, SIDE, 0xFF302010);
    cr_assert(draw_rounded(list, paint, shape));
    return canvas_finish(list);
}

static Image *by_outline(const Paint *paint, const RoundedBox *shape) {
    DrawList *list = canvas_begin(SIDE, SIDE, 0xFF302010);
    Outline outline = {.detail = 100}, stroke = {0};
    if (shape->is_ellipse) {
        outline_ellipse(&outline, shape->box);
    } else {
        outline_rectangle(&outline, shape->box, shape->radius);
    }
    outline_stroke(&outline, shape->line_width, JOIN_MITRE, CAP_BUTT, &stroke);
    draw_outline(list, paint, &outline, shape->fill);
    draw_outline(list, paint, &stroke, shape->stroke);
    outline_free(&outline);
    outline_free(&stroke);
    return canvas_finish(list);
}

static Paint random_paint(Rng *rng, int round) {
    double x = SIDE * rng_unit(rng), y = SIDE * rng_unit(rng), angle = 7 * rng_unit(rng);
    Paint paint = PLAIN_PAINT;
    paint.transform = affine_place(x, y, round % 3 ? angle : 0, round % 5 ? 1.5 : -1.5, 1.5);
    paint.blend = (Blend)(round % 4);
    paint.alpha = round % 7 ? 1 : 0.5;
    return paint;
}

static void expect_as_its_outline(const Paint *paint, const RoundedBox *shape, int round) {
    Image *got = by_distance(paint, shape), *want = by_outline(paint, shape);
    int worst = 0;
    for (int i = 0; i < 4 * SIDE * SIDE; i++) {
        worst =
            maths_max_int(worst, abs(((uint8_t *)got->pixels)[i] - ((uint8_t *)want->pixels)[i]));
    }
    cr_assert_leq(worst, 28, "round %d is off by %d", round, worst);
    image_release(got);
    image_release(want);
}

Test(rounded, a_box_looks_as_its_outline_does_under_every_blend_turn_and_flip) {
    Rng rng = {.seed = 1};
    for (int round = 0; round < 120; round++) {
        Paint paint = random_paint(&rng, round);
        RoundedBox shape = {{-20, -30, 0, 0}, .fill = 0xB040C0FF, .stroke = 0xFFFF8020};
        shape.box.width = 8 + 120 * rng_unit(&rng);
        shape.box.height = 8 + 120 * rng_unit(&rng);
        shape.radius = 3 + 60 * pow(rng_unit(&rng), 2);
        shape.line_width = round % 9 ? 4 * rng_unit(&rng) : 0;
        expect_as_its_outline(&paint, &shape, round);
    }
}

// Each is as pointed as its stroke allows, or a little blunter.
Test(rounded, an_ellipse_looks_as_its_outline_does) {
    Rng rng = {.seed = 1};
    for (int round = 0; round < 240; round++) {
        Paint paint = random_paint(&rng, round);
        double reach = round % 9 ? 3 * pow(rng_unit(&rng), 2) : 0,
               ratio = 1 + 7 * pow(rng_unit(&rng), 2);
        double shorter = 2 * ratio * (1 + reach * reach) * (1.001 + pow(rng_unit(&rng), 4));
        RoundedBox shape = {
            {-3, -3, shorter, shorter}, 0, 2 * reach / 1.5, 0xB040C0FF, 0xFFFF8020, true};
        *(round % 11 < 5 ? &shape.box.width : &shape.box.height) *= ratio;
        expect_as_its_outline(&paint, &shape, round);
    }
}

Test(rounded, straight_sides_cover_exactly_their_share_of_a_pixel) {
    DrawList *list = canvas_begin(SIDE, SIDE, COLOR_CLEAR);
    RoundedBox shape = {{10, 20.5, 150, 100}, 7.3, .fill = COLOR_WHITE};
    cr_assert(draw_rounded(list, &PLAIN_PAINT, &shape));
    Image *picture = canvas_finish(list);
    cr_expect_eq(canvas_at(picture, 9, 60), COLOR_CLEAR);
    cr_expect_eq(canvas_at(picture, 10, 60), COLOR_WHITE);
    cr_expect_eq(canvas_at(picture, 159, 60), COLOR_WHITE);
    cr_expect_eq(canvas_at(picture, 160, 60), COLOR_CLEAR);
    cr_expect_eq(canvas_at(picture, 80, 20), 0x80808080);
    cr_expect_eq(canvas_at(picture, 10, 21), COLOR_CLEAR);
    image_release(picture);
}

Test(rounded, what_distance_would_draw_badly_is_left_to_outlines) {
    DrawList *list = canvas_begin(SIDE, SIDE, COLOR_CLEAR);
    const RoundedBox sharp = {{0, 0, 50, 50}, 1, .fill = COLOR_WHITE},
                     sharp_inside = {{0, 0, 50, 50}, 5, 10, .stroke = COLOR_WHITE},
                     pointed = {{0, 0, 50, 10}, .fill = COLOR_WHITE, .is_ellipse = true},
                     vast = {{0, 0, 1e6, 1e6}, 5e5, .fill = COLOR_WHITE},
                     circle = {{0, 0, 50, 50}, 25, .fill = COLOR_WHITE};
    Paint squashed = PLAIN_PAINT;
    squashed.transform.d = 0.9;
    cr_expect_not(draw_rounded(list, &PLAIN_PAINT, &sharp));
    cr_expect_not(draw_rounded(list, &PLAIN_PAINT, &sharp_inside));
    cr_expect_not(draw_rounded(list, &PLAIN_PAINT, &pointed));
    cr_expect_not(draw_rounded(list, &PLAIN_PAINT, &vast));
    cr_expect_not(draw_rounded(list, &squashed, &circle));
    Image *picture = canvas_finish(list);
    cr_expect_eq(canvas_at(picture, 25, 25), COLOR_CLEAR);
    image_release(picture);
}
