// The fractal's vector kernels against the scalar code. scripts/cross-check also runs this on
// arm64.
#include "core/base/array.h"
#include "core/base/hash.h"
#include "core/objects/textures/perturb.h"
#include "core/objects/textures/shading.h"

#include <criterion/criterion.h>

// Counts the points at which any level's result is not the scalar one. `from` may be NULL.
static int count_mismatches(const Perturbation *from, const EscapeGrid *grid) {
    static EscapeResult results[CPU_LEVEL_COUNT];
    int wrong = 0;
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        EscapeResult *got = &results[level], *want = &results[CPU_SCALAR];
        memset(got, 0xAB, sizeof *got);
        from ? perturb_grid(level, from, grid, got) : escape_grid(level, grid, got);
        for (int i = 0; i < grid->width * grid->height; i++) {
            wrong +=
                got->counts[i] != want->counts[i] ||
                (grid->smooth && want->counts[i] < grid->limit && got->sizes[i] != want->sizes[i]);
        }
    }
    return wrong;
}

// Mostly near the sets, but also what is tiny, huge, or just on the circle.
static double awkward(Rng *rng) {
    static const double ODD[] = {0, 2, -2, 1e-310, -3e-308, 1e-160, 1e155, -1e308, 3.5, -1.9, 256};
    return rng_below(rng, 4) ? rng_unit(rng) * 3 - 1.5 : ODD[rng_below(rng, COUNT_OF(ODD))];
}

Test(escape, vectors_match_the_scalar_loop_for_every_kind_and_constant) {
    Rng rng = {.seed = 1};
    double xs[256], ys[16];
    for (int round = 0; round < 400; round++) {
        EscapeGrid grid = {.kind = round % 3,
                           .c_re = awkward(&rng),
                           .c_im = awkward(&rng),
                           .limit = rng_below(&rng, round % 8 ? 100 : 1500),
                           .smooth = round % 5 == 0,
                           .xs = xs,
                           .ys = ys,
                           .width = ESCAPE_GROUP * (1 + (int)rng_below(&rng, 8)),
                           .height = 1 + (int)rng_below(&rng, 16)};
        for (size_t i = 0; i < COUNT_OF(xs); i++) {
            xs[i] = i == 5 ? INFINITY : awkward(&rng);
            ys[i % COUNT_OF(ys)] = round % 2 ? awkward(&rng) : rng_unit(&rng);
        }
        cr_assert_eq(count_mismatches(NULL, &grid), 0, "round %d", round);
    }
}

Test(escape, shortcuts_change_no_count_along_the_rims_of_the_cardioid_and_the_bulbs) {
    Rng rng = {.seed = 2};
    double xs[32], ys[4];
    for (int round = 0; round < 150; round++) {
        double turn = round < 12 ? round * MATHS_PI / 6 : rng_unit(&rng) * 2 * MATHS_PI;
        double x = round % 3 ? cos(turn) / 2 - cos(2 * turn) / 4 : cos(turn) / 4 - 1;
        double y = round % 3 ? sin(turn) / 2 - sin(2 * turn) / 4 : sin(turn) / 4;
        double span = pow(10, -rng_unit(&rng) * 7);
        for (size_t i = 0; i < COUNT_OF(xs); i++) {
            xs[i] = x + (rng_unit(&rng) - 0.5) * span;
            ys[i % COUNT_OF(ys)] = y + (rng_unit(&rng) - 0.5) * span;
        }
        EscapeGrid grid = {ESCAPE_MANDELBROT, .limit = 3000, .smooth = round % 2, xs, ys, 32, 4};
        cr_assert_eq(count_mismatches(NULL, &grid), 0, "round %d", round);
    }
}

Test(escape, vectors_match_the_scalar_perturbation_at_every_depth) {
    // On the rim, inside, at a bulb's centre, where the reference escapes, and far out.
    static const double PLACES[][2] = {{0, 1},  {-2, 0},   {-0.7436, 0.1318},
                                       {-1, 0}, {0.26, 0}, {300, -500}};
    static const double SPANS[] = {3, 1e-3, 1e-17, 1e-100, 1e-300};
    Rng rng = {.seed = 3};
    double xs[70], ys[20];
    for (int round = 0; round < 120; round++) {
        const double *place = PLACES[round % 6];
        double span = SPANS[round / 6 % 5];
        bool julia = round / 30 % 2;
        EscapeGrid grid = {.kind = julia ? ESCAPE_JULIA : ESCAPE_MANDELBROT,
                           .limit = round % 7 ? 1000 + round : round / 7,
                           .smooth = rng_below(&rng, 2),
                           .xs = xs,
                           .ys = ys,
                           .width = round == 2 ? 70 : 1 + (int)rng_below(&rng, 40),
                           .height = round == 2 ? 20 : 1 + (int)rng_below(&rng, 4)};
        for (size_t i = 0; i < COUNT_OF(xs); i++) {
            xs[i] = (rng_unit(&rng) - 0.5) * span;
            ys[i % COUNT_OF(ys)] = (rng_unit(&rng) - 0.5) * span;
        }
        OrbitDesc desc = {.is_julia = julia,
                          .steps = grid.limit,
                          .c_re = decimal_from_double(place[0]),
                          .c_im = decimal_from_double(place[1])};
        desc.im = decimal_from_double(round < 60 ? 0 : place[1]);
        OrbitTracer tracer = orbit_begin(&desc);
        Buffer buffer = {0};
        while (orbit_trace(&tracer, &buffer) == PROGRESS_MORE) {
        }
        const OrbitPoint *orbit = (const OrbitPoint *)buffer.bytes;
        Perturbation from = perturb_begin(&grid, orbit, orbit_reference_start(&desc, orbit), span,
                                          round < 60 ? UINT32_MAX : 0);
        cr_assert_eq(count_mismatches(&from, &grid), 0, "round %d", round);
        buffer_free(&buffer);
    }
}

Test(escape, vectors_match_the_scalar_colours) {
    Rng rng = {.seed = 4};
    uint32_t counts[SHADING_POINTS], sizes[SHADING_POINTS];
    Color palette[7];
    for (int round = 0; round < 300; round++) {
        Shading shading = {.limit = 1 + rng_below(&rng, 300),
                           .has_inside_color = round % 2,
                           .inside_color = (Color)rng_next(&rng),
                           .period = round % 3 ? 0 : 0.1 + rng_unit(&rng) * 40,
                           .red = awkward(&rng),
                           .green = 2.5,
                           .blue = awkward(&rng),
                           .palette = palette,
                           .palette_count = rng_below(&rng, COUNT_OF(palette)),
                           .offset = rng_unit(&rng)};
        for (size_t i = 0; i < SHADING_POINTS; i++) {
            palette[i % COUNT_OF(palette)] = (Color)rng_next(&rng);
            counts[i] = rng_below(&rng, shading.limit + 1);
            sizes[i] = upper_half(i == 9 ? INFINITY : 65536 * pow(65536, rng_unit(&rng)));
        }
        Color colors[CPU_LEVEL_COUNT][SHADING_POINTS] = {{0}};
        int count = 1 + (int)rng_below(&rng, SHADING_POINTS);
        for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
            escape_shade(level, &shading, counts, round % 5 ? sizes : NULL, count, colors[level]);
            cr_assert_arr_eq(colors[level], colors[CPU_SCALAR], sizeof colors[0], "round %d",
                             round);
        }
    }
}

Test(escape, a_palette_is_spread_evenly_and_mixed_in_65536ths) {
    static const Color PALETTE[] = {0xFF102030, 0x00FFFFFF, 0x80FF0001, 0xFF00FF00};
    Shading shading = {.limit = 997, .palette = PALETTE, .palette_count = COUNT_OF(PALETTE)};
    for (uint32_t n = 0; n <= shading.limit; n++) {
        Color color;
        escape_shade(cpu_level(), &shading, &n, NULL, 1, &color);
        double along = n / 997.0 * 3, share = floor((along - floor(along)) * 65536 + 0.5) / 65536;
        cr_assert_eq(color, color_mix(PALETTE[(int)along], PALETTE[(int)ceil(along)], share),
                     "count %u", n);
    }
}

Test(escape, a_row_with_runs_inside_is_shaded_as_its_points_are_alone) {
    Shading shading = {
        .limit = 99, .has_inside_color = true, .inside_color = 0x80123456, .red = 2, .blue = 5};
    uint32_t counts[SHADING_POINTS], sizes[SHADING_POINTS];
    Color alone[SHADING_POINTS];
    for (uint32_t i = 0; i < SHADING_POINTS; i++) {
        counts[i] = i % 110 < 70 ? shading.limit : i % 90;
        sizes[i] = upper_half(65536.0 * (i + 1));
        escape_shade(CPU_SCALAR, &shading, counts + i, sizes + i, 1, alone + i);
    }
    for (CpuLevel level = CPU_SCALAR; level <= cpu_best_level(); level++) {
        for (int count = 1; count <= SHADING_POINTS; count++) {
            Color row[SHADING_POINTS + 1] = {0};
            escape_shade(level, &shading, counts, sizes, count, row);
            cr_assert_arr_eq(row, alone, count * sizeof *row, "%d points", count);
            cr_assert_eq(row[count], 0, "%d points", count);
        }
    }
}
