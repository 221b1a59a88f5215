// The generated textures, and the iterations of fractals.
#include "tests/support/textures.h"
#include "core/objects/textures/fractal.h"
#include "core/objects/textures/perturb.h"
#include "core/objects/types.h"
#include "tests/bench/micro/micro.h"

enum {
    SIDE = 128,
    INSIDE_STEPS = 1 << 17, // Too many for escape_grid to look for cycles.
};

// No point escapes, so every lane is busy all the time.
MICRO(escape_inside, "step") {
    static EscapeResult result;
    static const double ZEROS[64];
    EscapeGrid grid = {.c_re = -0.1,
                       .c_im = 0.1,
                       .limit = INSIDE_STEPS,
                       .xs = ZEROS,
                       .ys = ZEROS,
                       .width = 64,
                       .height = 1};
    while (micro_again(micro, 64.0 * INSIDE_STEPS)) {
        escape_grid(cpu_level(), &grid, &result);
    }
}

// Times the steps that a grid's points really take, by perturbation if `from` is given.
static void time_steps(Micro *micro, const Perturbation *from, const EscapeGrid *grid) {
    static EscapeResult result;
    double steps = 0;
    do {
        from ? perturb_grid(cpu_level(), from, grid, &result)
             : escape_grid(cpu_level(), grid, &result);
        for (int i = 0, count = steps ? 0 : grid->width * grid->height; i < count; i++) {
            steps += result.counts[i];
        }
    } while (micro_again(micro, steps));
}

// A Mandelbrot window of 64 × 64 points, with nothing skipped if it is `deep`.
static void time_window(Micro *micro, double re, double im, double span, bool deep) {
    double xs[64], ys[64];
    for (int i = 0; i < 64; i++) {
        xs[i] = (deep ? 0 : re) + (i - 32.3) * span / 64;
        ys[i] = (deep ? 0 : im) + (i - 32.3) * span / 64;
    }
    EscapeGrid grid = {ESCAPE_MANDELBROT, .limit = 2000, .xs = xs,
                       .ys = ys,          .width = 64,   .height = 64};
    OrbitDesc desc = {
        .steps = grid.limit, .c_re = decimal_from_double(re), .c_im = decimal_from_double(im)};
    OrbitTracer tracer = orbit_begin(&desc);
    Buffer orbit = {0};
    while (orbit_trace(&tracer, &orbit) == PROGRESS_MORE) {
    }
    Perturbation from = perturb_begin(&grid, (const OrbitPoint *)orbit.bytes, 0, span, 0);
    time_steps(micro, deep ? &from : NULL, &grid);
    buffer_free(&orbit);
}

MICRO(escape_at_1e_100, "step") {
    time_window(micro, 0, 1, 4e-100, true);
}

// The next two have one window, in which points are rebased all the time: perturbation at its
// worst.
MICRO(escape_valley, "step") {
    time_window(micro, -0.7436, 0.1318, 1e-4, false);
}

MICRO(escape_valley_perturbed, "step") {
    time_window(micro, -0.7436, 0.1318, 1e-4, true);
}

static void time_texture(Micro *micro, const TextureValues *all, bool by_index) {
    static FlipbookColor colors[SIDE * SIDE];
    static uint16_t indices[SIDE * SIDE];
    FlipbookParams params = {SIDE, SIDE, 0, all->values};
    FlipbookArea area = {0, 0, SIDE, SIDE, SIDE};
    while (micro_again(micro, SIDE * SIDE)) {
        texture_make(all->texture, &params, &area, by_index ? NULL : colors, indices);
    }
}

static void time_fractal(Micro *micro, EscapeKind kind, bool smooth) {
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
    texture_set(&all, "kind", kind);
    texture_set(&all, "smooth", smooth);
    time_texture(micro, &all, !smooth);
}

MICRO(fractal_julia, "pixel") {
    time_fractal(micro, ESCAPE_JULIA, false);
}

MICRO(fractal_mandelbrot, "pixel") {
    time_fractal(micro, ESCAPE_MANDELBROT, false);
}

MICRO(fractal_burning_ship, "pixel") {
    time_fractal(micro, ESCAPE_BURNING_SHIP, false);
}

MICRO(fractal_smooth, "pixel") {
    time_fractal(micro, ESCAPE_JULIA, true);
}

// All of the set, in pieces of the size that a 1280 × 720 frame is made in.
MICRO(fractal_smooth_mandelbrot, "pixel") {
    enum { WIDTH = 1280, HEIGHT = 720, COLUMNS = 256, ROWS = 16 };
    static FlipbookColor colors[COLUMNS * ROWS];
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE.texture);
    texture_set(&all, "kind", ESCAPE_MANDELBROT);
    texture_set(&all, "smooth", true);
    texture_set(&all, "maxIterations", 1000);
    texture_set(&all, "left", -2.2);
    while (micro_again(micro, WIDTH * HEIGHT)) {
        for (int y = 0; y < HEIGHT; y += ROWS) {
            for (int x = 0; x < WIDTH; x += COLUMNS) {
                texture_make(all.texture, &(FlipbookParams){WIDTH, HEIGHT, 0, all.values},
                             &(FlipbookArea){x, y, COLUMNS, ROWS, COLUMNS}, colors, NULL);
            }
        }
    }
}

MICRO(noise, "pixel") {
    TextureValues all = texture_defaults(&NOISE_TEXTURE);
    time_texture(micro, &all, true);
}
