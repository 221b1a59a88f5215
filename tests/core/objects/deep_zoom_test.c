// Deep fractals against points that are each iterated by themselves in GMP's floating point.
#include "core/base/array.h"
#include "core/objects/textures/decimal.h"
#include "core/objects/textures/escape.h"
#include "core/objects/textures/fractal.h"
#include "tests/support/textures.h"

#include <criterion/criterion.h>
#include <gmp.h>
#include <stdio.h>

enum { WIDTH = 8, HEIGHT = 6, PIXELS = WIDTH * HEIGHT };

typedef struct Dive {
    const char *re, *im;
    int zoom, limit;
    const char *c_re, *c_im; // NULL for the Mandelbrot set.
} Dive;

static int exact_count(const Dive *dive, int column, int row) {
    mpf_set_default_prec(8 * (mp_bitcnt_t)dive->zoom + 128);
    mpf_t point[2], a, b, x, y, xx, yy, spare;
    mpf_inits(point[0], point[1], a, b, x, y, xx, yy, spare, NULL);
    for (int i = 0; i < 2; i++) {
        char offset[32];
        snprintf(offset, sizeof offset, "%ge-%d",
                 (i ? row - HEIGHT / 2.0 : column - WIDTH / 2.0) * 4 / WIDTH, dive->zoom);
        mpf_set_str(spare, offset, 10);
        mpf_set_str(point[i], i ? dive->im : dive->re, 10);
        mpf_add(point[i], point[i], spare);
    }
    mpf_set(dive->c_re ? x : a, point[0]);
    mpf_set(dive->c_re ? y : b, point[1]);
    if (dive->c_re) {
        mpf_set_str(a, dive->c_re, 10);
        mpf_set_str(b, dive->c_im, 10);
    }
    int n = 0;
    for (; n < dive->limit; n++) {
        mpf_mul(xx, x, x);
        mpf_mul(yy, y, y);
        mpf_add(spare, xx, yy);
        if (mpf_cmp_ui(spare, 4) >= 0) {
            break;
        }
        mpf_mul(y, x, y);
        mpf_mul_2exp(y, y, 1);
        mpf_add(y, y, b);
        mpf_sub(x, xx, yy);
        mpf_add(x, x, a);
    }
    mpf_clears(point[0], point[1], a, b, x, y, xx, yy, spare, NULL);
    return n;
}

static TextureValues values_for(const Dive *dive) {
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
    texture_set(&all, "kind", dive->c_re ? ESCAPE_JULIA : ESCAPE_MANDELBROT);
    texture_set(&all, "cRe", dive->c_re ? strtod(dive->c_re, NULL) : 0);
    texture_set(&all, "cIm", dive->c_re ? strtod(dive->c_im, NULL) : 0);
    texture_set(&all, "maxIterations", dive->limit);
    texture_value(&all, "insideColor")->given = true; // So that every count has its own index.
    return all;
}

static void expect_exact_counts(const Dive *dive, const TextureValues *all, int first_column,
                                int first_row) {
    uint16_t counts[PIXELS] = {0};
    texture_make(all->texture, &(FlipbookParams){WIDTH, HEIGHT, 0, all->values},
                 &(FlipbookArea){0, 0, WIDTH, HEIGHT, WIDTH}, NULL, counts);
    int wrong = 0, changes = 0;
    for (int i = 0; i < PIXELS; i++) {
        wrong += counts[i] != exact_count(dive, first_column + i % WIDTH, first_row + i / WIDTH);
        changes += i && counts[i] != counts[i - 1];
    }
    cr_expect_eq(wrong, 0, "%d wrong at %.20s, zoom %d", wrong, dive->re, dive->zoom);
    cr_expect_geq(changes, 8, "no detail at %.20s, zoom %d", dive->re, dive->zoom);
}

Test(deep_zoom, counts_are_those_of_exact_arithmetic) {
    static const Dive DIVES[] = {
        {"3.7e-31", "1.00000000000000000000000000000021", 30, .limit = 500},
        {"-1.3e-301", "-1", 300, .limit = 1000},
        // Beside a small copy of the set, where points pass near 0 and must be rebased.
        {"-0.743643887037158704752191506114774", "0.131825904205311970493132056385139", 16,
         .limit = 9000},
        {"4e-41", "1", 40, 500, "0", "1"},
        // The first step squares these distances, to less than a double holds.
        {"3e-301", "1e-301", 300, 2000, "0", "1"},
    };
    for (size_t i = 0; i < COUNT_OF(DIVES); i++) {
        const Dive *dive = &DIVES[i];
        TextureValues all = values_for(dive);
        FlipbookColor texts[2][16] = {{0}};
        for (int k = 0; k < 2; k++) {
            const char *text = k ? dive->im : dive->re;
            memcpy(texts[k], text, strlen(text) + 1);
            texture_set(&all, k ? "centerIm" : "centerRe", strtod(text, NULL));
            *texture_value(&all, k ? "digitsIm" : "digitsRe") =
                (FlipbookValue){.count = 16, .colors = texts[k]};
        }
        *texture_value(&all, "zoomLog10") = (FlipbookValue){.number = dive->zoom, .given = true};
        expect_exact_counts(dive, &all, 0, 0);
    }
}

Test(deep_zoom, a_window_that_doubles_cannot_resolve_is_exact_too) {
    static const Dive DIVES[] = {{"-1.3e-20", "1", 20, .limit = 500},
                                 {"-1.3e-20", "-7e-21", 20, 500, "0", "1"}};
    for (size_t i = 0; i < COUNT_OF(DIVES); i++) {
        TextureValues all = values_for(&DIVES[i]);
        texture_set(&all, "left", strtod(DIVES[i].re, NULL));
        texture_set(&all, "top", strtod(DIVES[i].im, NULL));
        texture_set(&all, "spanX", 4e-20);
        texture_set(&all, "spanY", 3e-20);
        expect_exact_counts(&DIVES[i], &all, WIDTH / 2, HEIGHT / 2);
    }
}

Test(decimal, reads_up_to_400_digits_and_nothing_that_is_no_number) {
    static const char *const WRONG[] = {"",   "-",  ".",   "e5",  "1e",  "1e1000", "1.2.3",
                                        " 1", "1 ", "0x1", "nan", "+-1", "1,5"};
    Decimal decimal;
    for (size_t i = 0; i < COUNT_OF(WRONG); i++) {
        cr_expect_not(decimal_parse(WRONG[i], strlen(WRONG[i]), &decimal), "%s", WRONG[i]);
    }
    char text[404] = "-0.";
    memset(text + 3, '7', 401);
    cr_expect_not(decimal_parse(text, 404, &decimal));
    cr_assert(decimal_parse(text, 403, &decimal));
    cr_expect(decimal.is_negative && decimal_digit(&decimal, -400) == 7 &&
              !decimal_digit(&decimal, 0));
    cr_assert(decimal_parse("+12.5E-3", 8, &decimal));
    cr_expect(decimal_digit(&decimal, -2) == 1 && decimal_digit(&decimal, -4) == 5);
    decimal = decimal_from_double(0.1);
    cr_expect(decimal_digit(&decimal, -1) == 1 && !decimal_digit(&decimal, -17));
}
