#include "core/base/hash.h"
#include "core/draw/stencil.h"
#include "tests/support/canvas.h"

#include <criterion/criterion.h>
#include <stdlib.h>

enum { WIDE = 2100, HIGH = 80, STAMPS = 60 }; // Wider than a bucket, and higher than a strip.

Test(stencil, a_run_of_stamps_is_the_picture_of_their_outlines) {
    const Color ink = color_rgba(250, 40, 90, 200), background = color_rgba(30, 120, 200, 255);
    for (Blend blend = BLEND_NORMAL; blend <= BLEND_SCREEN; blend++) {
        Paint paint = {AFFINE_IDENTITY, COLOR_WHITE, .alpha = 1, .blend = blend};
        DrawList *list = canvas_begin(WIDE, HIGH, background);
        Outline all = {.detail = 1}, one = {.detail = 1};
        StampRun run = {0};
        Rng rng = {.seed = blend};
        for (int i = 0; i < STAMPS; i++) {
            // Neighbours overlap, and some lie over the canvas's edges.
            int x = i * WIDE / (STAMPS - 1) - 20, y = (int)rng_below(&rng, HIGH) - 20;
            Rect box = {rng_unit(&rng), -rng_unit(&rng), 3 + 60 * rng_unit(&rng), 41.3};
            outline_clear(&one);
            outline_ellipse(&one, box);
            outline_ellipse(&all, (Rect){box.x + x, box.y + y, box.width, box.height});
            Stencil *stencil = stencil_create(&one, &AFFINE_IDENTITY, rng_next(&rng));
            cr_assert(stencil && draw_list_keep_stencil(list, stencil));
            cr_assert_eq(draw_list_find_stencil(list, stencil->key), stencil);
            stamp_run_add(list, &run, stencil, x, y);
            stencil_release(stencil);
        }
        draw_stamp_run(list, &paint, &run, ink);
        Image *got = canvas_finish(list);
        list = canvas_begin(WIDE, HIGH, background);
        draw_outline(list, &paint, &all, ink);
        Image *want = canvas_finish(list);

        int largest = 0, inked = 0;
        for (int i = 0; i < WIDE * HIGH * 4; i++) {
            int apart = abs((int)color_channel(got->pixels[i / 4], i % 4) -
                            (int)color_channel(want->pixels[i / 4], i % 4));
            largest = apart > largest ? apart : largest;
            inked += got->pixels[i / 4] != background;
        }
        cr_expect(largest <= 1 && inked > WIDE * HIGH / 2, "off by %d, blend %d", largest, blend);
        image_release(got);
        image_release(want);
        outline_free(&all);
        outline_free(&one);
    }
}

Test(stencil, an_outline_that_is_too_large_gets_none) {
    Outline outline = {0};
    outline_rectangle(&outline, (Rect){0.5, 0, STENCIL_SIDE_MAX, 1}, 0);
    Stencil *stencil = stencil_create(&outline, &AFFINE_IDENTITY, 1);
    cr_expect(stencil->is_oversized && stencil_bytes(stencil) == sizeof *stencil);
    stencil_release(stencil);
    outline_free(&outline);
}
