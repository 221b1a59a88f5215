#include "core/base/maths.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <math.h>

enum { SIDE = 100 };

static Outline polygon(const Point *points, size_t count, bool closed) {
    Outline outline = {0};
    for (size_t i = 0; i < count; i++) {
        outline_line(&outline, points[i]);
    }
    if (closed) {
        outline_close(&outline);
    }
    return outline;
}

// These free the outline.
static Image *filled(Outline outline) {
    DrawList *list = canvas_begin(SIDE, SIDE, COLOR_CLEAR);
    draw_outline(list, &PLAIN_PAINT, &outline, COLOR_WHITE);
    outline_free(&outline);
    return canvas_finish(list);
}

static Outline stroked(Outline outline, double width, Join join) {
    Outline stroke = {0};
    outline_stroke(&outline, width, join, CAP_BUTT, &stroke);
    outline_free(&outline);
    return stroke;
}

static void expect_area(Outline outline, double want, double tolerance) {
    Image *picture = filled(outline);
    double area = 0;
    for (int i = 0; i < SIDE * SIDE; i++) {
        area += color_channel(picture->pixels[i], 3) / 255.0;
    }
    image_release(picture);
    cr_expect_float_eq(area, want, tolerance, "expected an area of %g, got %g", want, area);
}

static Outline rectangle(Rect rect, double radius) {
    Outline outline = {0};
    outline_rectangle(&outline, rect, radius);
    return outline;
}

static Outline ellipse(Rect box) {
    Outline outline = {0};
    outline_ellipse(&outline, box);
    return outline;
}

Test(outline, a_pixel_is_as_opaque_as_the_share_of_it_that_is_covered) {
    Image *picture = filled(rectangle((Rect){10.25, 60.5, 20, 10}, 0));
    cr_expect_eq(canvas_at(picture, 9, 65), COLOR_CLEAR);
    cr_expect_eq(canvas_at(picture, 10, 65), 0xBFBFBFBF);
    cr_expect_eq(canvas_at(picture, 10, 60), 0x60606060);
    cr_expect_eq(canvas_at(picture, 20, 64), COLOR_WHITE);
    cr_expect_eq(canvas_at(picture, 30, 70), 0x20202020);
    cr_expect_eq(canvas_at(picture, 31, 65), COLOR_CLEAR);
    image_release(picture);
}

Test(outline, shapes_cover_their_area) {
    expect_area(rectangle((Rect){30, 70, -20, -10}, 0), 200, 0);
    expect_area(ellipse((Rect){10.3, 5.1, 60, 90}), MATHS_PI * 30 * 45, 5);
    expect_area(ellipse((Rect){10, 10, 0, 50}), 0, 0);
    expect_area(rectangle((Rect){5, 5, 80, 40}, 10), 3200 - 100 * (4 - MATHS_PI), 2);
    const Point sliver[] = {{0.5, 50}, {99.5, 51.5}, {3, 52.25}};
    expect_area(polygon(sliver, 3, true), (99 * 2.25 - 1.5 * 2.5) / 2, 0.2);
}

Test(outline, a_corner_radius_is_at_most_half_the_shorter_side) {
    expect_area(rectangle((Rect){5, 5, 80, 40}, 999), 1600 + MATHS_PI * 400, 3);
}

Test(outline, curves_enclose_their_area) {
    Outline outline = {0};
    outline_move(&outline, (Point){10, 90});
    outline_quadratic(&outline, (Point){40, 0}, (Point){70, 90});
    expect_area(outline, 60 * 45 * 2 / 3.0, 2);
    outline = (Outline){0};
    outline_move(&outline, (Point){10, 90});
    outline_cubic(&outline, (Point){10, 10}, (Point){70, 10}, (Point){70, 90});
    expect_area(outline, 60 * 80 * 0.6, 3);
}

Test(outline, overlaps_are_filled_and_a_contour_the_other_way_round_is_a_hole) {
    Outline outline = rectangle((Rect){10, 10, 40, 40}, 0);
    outline_rectangle(&outline, (Rect){30, 30, 40, 40}, 0);
    const Point hole[] = {{12, 12}, {12, 22}, {22, 22}, {22, 12}};
    for (int i = 0; i < 4; i++) {
        (i ? outline_line : outline_move)(&outline, hole[i]);
    }
    expect_area(outline, 2 * 1600 - 400 - 100, 0);
}

Test(outline, what_reaches_far_outside_is_cut_without_moving_its_edges) {
    const Point half_plane[] = {{-1e9, -1e9}, {1e9, 1e9}, {-1e9, 1e9}};
    Image *picture = filled(polygon(half_plane, 3, true));
    for (int i = 1; i < SIDE; i++) {
        cr_assert_eq(canvas_at(picture, i - 1, i), COLOR_WHITE);
        cr_assert_eq(canvas_at(picture, i, i), 0x80808080);
        cr_assert_eq(canvas_at(picture, i, i - 1), COLOR_CLEAR);
    }
    image_release(picture);
    const Point wedge[] = {{-1000, 0}, {1000, 100}, {-1000, 100}};
    expect_area(polygon(wedge, 3, true), 100 * 47.5, 0.5);
    expect_area(ellipse((Rect){-1e12, -1e12, 2e12, 2e12}), SIDE * SIDE, 0);
}

Test(stroke, a_line_has_butt_ends) {
    const Point line[] = {{10, 10}, {10, 10}, {40, 50}};
    expect_area(stroked(polygon(line, 3, false), 4, JOIN_MITRE), 200, 0.2);
    expect_area(stroked(polygon(line, 2, false), 4, JOIN_MITRE), 0, 0);
    expect_area(stroked(polygon(line, 3, false), 0, JOIN_MITRE), 0, 0);
}

Test(stroke, corners_are_mitred_and_no_pixel_of_one_counts_twice) {
    Outline thin = stroked(rectangle((Rect){10, 10, 50, 70}, 0), 1, JOIN_MITRE);
    expect_area(thin, 51 * 71 - 49 * 69, 1);
    Image *picture = filled(stroked(rectangle((Rect){10, 10, 50, 70}, 0), 1, JOIN_MITRE));
    cr_expect_eq(canvas_at(picture, 9, 9), 0x40404040);
    cr_expect_eq(canvas_at(picture, 10, 10), 0xBFBFBFBF);
    image_release(picture);
}

Test(stroke, round_joins_are_arcs) {
    Outline stroke = stroked(rectangle((Rect){20, 20, 50, 50}, 0), 20, JOIN_ROUND);
    expect_area(stroke, 70 * 70 - 30 * 30 - 100 * (4 - MATHS_PI), 2);
}

Test(stroke, a_mitre_longer_than_ten_widths_is_bevelled) {
    const Point sharp[] = {{10, 48}, {60, 50}, {10, 52}}, blunt[] = {{10, 44}, {60, 50}, {10, 56}};
    Image *bevelled = filled(stroked(polygon(sharp, 3, false), 4, JOIN_MITRE));
    Image *mitred = filled(stroked(polygon(blunt, 3, false), 4, JOIN_MITRE));
    cr_expect_eq(canvas_at(bevelled, 58, 50), COLOR_WHITE);
    cr_expect_eq(canvas_at(bevelled, 62, 50), COLOR_CLEAR);
    cr_expect_eq(canvas_at(mitred, 62, 50), COLOR_WHITE);
    image_release(bevelled);
    image_release(mitred);
}

Test(stroke, one_wider_than_its_shape_leaves_no_hole) {
    Outline square = stroked(rectangle((Rect){45, 45, 10, 10}, 0), 30, JOIN_MITRE);
    expect_area(square, 1600, 0);
    Outline disc = stroked(ellipse((Rect){45, 45, 10, 10}), 30, JOIN_MITRE);
    expect_area(disc, MATHS_PI * 400, 8);
    Outline ring = stroked(ellipse((Rect){20, 20, 60, 60}), 10, JOIN_MITRE);
    expect_area(ring, MATHS_PI * (35 * 35 - 25 * 25), 2);
}
