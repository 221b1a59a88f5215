// Quads and patterns against the plain statement of what each pixel shows.
#include "core/base/maths.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <math.h>

enum { WIDTH = 90, HEIGHT = 80 };

typedef struct Case {
    Paint paint;
    Quad quad;
    bool repeats;
    Size period;
    Point phase;
    Rect area;
} Case;

static double uniform(Rng *rng, double low, double high) {
    return low + (high - low) * rng_unit(rng);
}

static Size shown_size(const Quad *quad) {
    IntRect source = quad->source;
    return quad->orient & ORIENT_TRANSPOSE ? (Size){source.height, source.width}
                                           : (Size){source.width, source.height};
}

// Column i and row j of the frame as it is shown.
static Pixel texel(const Case *c, double i, double j) {
    Size size = shown_size(&c->quad);
    if (c->repeats) {
        i -= floor(i / c->period.width) * c->period.width;
        j -= floor(j / c->period.height) * c->period.height;
        if (i >= size.width || j >= size.height) {
            return COLOR_CLEAR;
        }
    }
    i = maths_clamp(c->quad.orient & ORIENT_FLIP_X ? size.width - 1 - i : i, 0, size.width - 1);
    j = maths_clamp(c->quad.orient & ORIENT_FLIP_Y ? size.height - 1 - j : j, 0, size.height - 1);
    bool transposed = c->quad.orient & ORIENT_TRANSPOSE;
    return canvas_at(c->quad.image, c->quad.source.x + (int)(transposed ? j : i),
                     c->quad.source.y + (int)(transposed ? i : j));
}

// How much of a pixel at `p` lies between two edges that are `scale` pixels to the unit apart.
static double overlap(double p, double from, double length, double scale) {
    double inside = (p - from) * scale + 0.5;
    return maths_clamp(inside, 0, 1) - maths_clamp(inside - length * scale, 0, 1);
}

static double coverage(const Case *c, Point p) {
    const Affine *m = &c->paint.transform;
    Rect area = c->repeats ? c->area : c->quad.box;
    if (c->paint.nearest || m->a * m->b == 0) {
        return p.x >= area.x && p.y >= area.y && p.x < area.x + area.width &&
               p.y < area.y + area.height;
    }
    return overlap(p.x, area.x, area.width, hypot(m->a, m->b)) *
           overlap(p.y, area.y, area.height, hypot(m->c, m->d));
}

static double exact_channel(const Case *c, Point at, int channel) {
    Affine back;
    affine_invert(&c->paint.transform, &back);
    Point p = affine_apply(&back, at);
    Rect box = c->quad.box;
    Size size = shown_size(&c->quad);
    double u = (p.x - c->phase.x - box.x) * size.width / box.width;
    double v = (p.y - c->phase.y - box.y) * size.height / box.height;
    if (c->paint.nearest) {
        return color_channel(texel(c, floor(u), floor(v)), channel) * coverage(c, p);
    }
    double sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        double i = floor(u - 0.5) + corner % 2, j = floor(v - 0.5) + (corner >= 2);
        sum += color_channel(texel(c, i, j), channel) * (1 - fabs(u - 0.5 - i)) *
               (1 - fabs(v - 0.5 - j));
    }
    return sum * coverage(c, p);
}

// A centre within a hair of an edge may fall on either side of it.
static bool is_right(const Case *c, int x, int y, Pixel pixel) {
    const double hair = 0.002, tolerance = c->paint.nearest ? 0 : 4;
    for (int nudge = 0; nudge < 9; nudge++) {
        int row = nudge / 3;
        Point at = {x + 0.5 + ((nudge + 1) % 3 - 1) * hair, y + 0.5 + ((row + 1) % 3 - 1) * hair};
        int close = 0;
        for (int i = 0; i < 4; i++) {
            close += fabs(color_channel(pixel, i) - exact_channel(c, at, i)) <= tolerance;
        }
        if (close == 4) {
            return true;
        }
    }
    return false;
}

static Case random_case(Rng *rng, const Image *sheet, bool turned, bool repeats) {
    Case c = {PLAIN_PAINT, {.image = sheet, .orient = rng_below(rng, 8)}, .repeats = repeats};
    c.quad.source = (IntRect){3, 2, 1 + (int)rng_below(rng, 30), 1 + (int)rng_below(rng, 30)};
    Size size = shown_size(&c.quad);
    c.quad.box = (Rect){-3, -4, size.width, size.height};
    bool whole = !rng_below(rng, 3);
    double x = uniform(rng, 0, WIDTH), y = uniform(rng, 0, HEIGHT);
    double scale_x = uniform(rng, 0.5, 6) * (rng_below(rng, 3) ? 1 : -1);
    double scale_y = uniform(rng, 0.5, 6) * (rng_below(rng, 3) ? 1 : -1);
    double rotation = turned ? uniform(rng, 0, 7) : rng_below(rng, 4) * (MATHS_PI / 2);
    c.paint.transform = whole ? affine_place(floor(x), floor(y), rotation, 1, 1)
                              : affine_place(x, y, rotation, scale_x, scale_y);
    c.paint.nearest = rng_below(rng, 2);
    if (repeats) {
        c.period = (Size){size.width + rng_below(rng, 2) * 4, size.height + rng_below(rng, 2) * 5};
        c.phase = (Point){uniform(rng, -500, 500), floor(uniform(rng, -500, 500))};
        c.area = (Rect){-30, -20, 70, 65};
    }
    return c;
}

static void check_random_cases(bool turned, bool repeats) {
    Rng rng = {.seed = 2};
    Image *sheet = random_image(&rng, 40, 36, false);
    for (int round = 0; round < 60; round++) {
        Case c = random_case(&rng, sheet, turned, repeats);
        DrawList *list = canvas_begin(WIDTH, HEIGHT, COLOR_CLEAR);
        if (repeats) {
            draw_pattern(list, &c.paint, &c.quad, c.period, c.phase, c.area);
        } else {
            draw_quad(list, &c.paint, &c.quad);
        }
        Image *picture = canvas_finish(list);
        int at = 0;
        while (at < WIDTH * HEIGHT && is_right(&c, at % WIDTH, at / WIDTH, picture->pixels[at])) {
            at++;
        }
        cr_assert_eq(at, WIDTH * HEIGHT, "round %d at %d, %d", round, at % WIDTH, at / WIDTH);
        image_release(picture);
    }
    image_release(sheet);
}

Test(sampling, an_upright_quad_shows_the_texels_under_its_pixel_centres) {
    check_random_cases(false, false);
}

Test(sampling, a_turned_quad_shows_its_texels_faded_by_how_much_of_a_pixel_it_covers) {
    check_random_cases(true, false);
}

Test(sampling, an_upright_pattern_wraps_and_is_clear_between_its_copies) {
    check_random_cases(false, true);
}

Test(sampling, a_turned_pattern_wraps_and_is_clear_between_its_copies) {
    check_random_cases(true, true);
}

Test(sampling, a_centre_between_two_texels_takes_the_earlier_all_along_a_row) {
    Image *image = random_image(&(Rng){.seed = 3}, 3000, 1, true);
    Paint paint = PLAIN_PAINT;
    paint.nearest = true;
    DrawList *list = canvas_begin(4500, 1, COLOR_CLEAR);
    draw_quad(list, &paint, &(Quad){image, .source = {0, 0, 3000, 1}, .box = {0, 0, 4500, 1}});
    Image *picture = canvas_finish(list);
    int x = 1;
    while (x < 4500 && picture->pixels[x] == image->pixels[x / 3 * 2]) {
        x += 3;
    }
    cr_expect_geq(x, 4500);
    image_release(picture);
    image_release(image);
}

// The tiles are translucent, so that a pixel drawn twice shows as well as one left out.
Test(sampling, tiles_leave_no_seam_at_any_zoom_scroll_or_rotation) {
    Rng rng = {.seed = 4};
    Image *sheet = random_image(&rng, 6, 6, true);
    for (int i = 0; i < 16; i++) {
        sheet->pixels[(1 + i / 4) * 6 + 1 + i % 4] = 0x80402010;
    }
    image_seal(sheet);
    const double rotations[] = {0, MATHS_PI / 2, MATHS_PI / 4, 1e-9, 0.3};
    for (int round = 0; round < 200; round++) {
        Paint paint = PLAIN_PAINT;
        double zoom = round % 2 ? uniform(&rng, 1, 9) : 1 + rng_below(&rng, 12) / 4.0;
        double scroll = round % 3 ? rng_below(&rng, 8) / 4.0 : rng_unit(&rng);
        paint.transform = affine_place(20 + scroll, 35 - scroll, rotations[round % 5], zoom, zoom);
        paint.nearest = rng_below(&rng, 2);
        DrawList *list = canvas_begin(40, 70, COLOR_CLEAR);
        for (int y = -48; y < 48; y += 4) {
            for (int x = -48; x < 48; x += 4) {
                draw_quad(list, &paint,
                          &(Quad){sheet, 0, {1, 1, 4, 4}, rng_below(&rng, 8), {x, y, 4, 4}});
            }
        }
        Image *picture = canvas_finish(list);
        int at = 0;
        while (at < 40 * 70 && picture->pixels[at] == 0x80402010) {
            at++;
        }
        cr_assert_eq(at, 40 * 70, "round %d at %d, %d", round, at % 40, at / 40);
        image_release(picture);
    }
    image_release(sheet);
}

Test(sampling, a_texel_fills_the_view_at_a_zoom_of_a_billion) {
    Image *image = random_image(&(Rng){.seed = 5}, 8, 8, true);
    for (int round = 0; round < 4; round++) {
        Paint paint = PLAIN_PAINT;
        paint.nearest = round % 2;
        paint.transform = affine_place(10, 10, round < 2 ? 0 : 0.7, 1e9, 1e9);
        DrawList *list = canvas_begin(20, 20, COLOR_CLEAR);
        draw_quad(list, &paint, &(Quad){image, .source = {0, 0, 8, 8}, .box = {-2.5, -5.5, 8, 8}});
        Image *picture = canvas_finish(list);
        cr_expect_eq(canvas_at(picture, 0, 0), canvas_at(image, 2, 5));
        cr_expect_eq(canvas_at(picture, 19, 19), canvas_at(image, 2, 5));
        image_release(picture);
    }
    image_release(image);
}

Test(sampling, turned_images_of_any_size_that_are_placed_side_by_side_leave_no_seam) {
    Image *image = image_create(1, 1);
    image->pixels[0] = 0x80402010;
    image_seal(image);
    const Rect boxes[] = {{-64, -64, 64, 128}, {0, -64, 64, 64}, {0, 0, 8, 64}, {8, 0, 64, 64}};
    for (int round = 1; round < 8; round++) {
        DrawList *list = canvas_begin(40, 40, COLOR_CLEAR);
        for (size_t i = 0; i < COUNT_OF(boxes); i++) {
            Paint paint = PLAIN_PAINT;
            paint.transform = affine_place(20, 20, round * MATHS_PI / 12, 1, 1);
            affine_shift(&paint.transform, boxes[i].x, boxes[i].y);
            Rect box = {0, 0, boxes[i].width, boxes[i].height};
            draw_quad(list, &paint, &(Quad){image, .source = {0, 0, 1, 1}, .box = box});
        }
        Image *picture = canvas_finish(list);
        for (int at = 0; at < 40 * 40; at++) {
            cr_assert_eq(picture->pixels[at], 0x80402010, "round %d at %d", round, at);
        }
        image_release(picture);
    }
    image_release(image);
}
