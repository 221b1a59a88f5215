// The generated textures, and the bare arithmetic that docs/performance.md takes as a floor.
#include "tests/support/textures.h"
#include "core/objects/textures/escape.h"
#include "core/objects/types.h"
#include "tests/bench/micro/micro.h"

enum { SIDE = 128 };

// No point escapes, so every lane is busy all the time.
MICRO(escape_inside, "step") {
    static EscapeResult result;
    static const double ZEROS[64];
    EscapeGrid grid = {.c_re = -0.1,
                       .c_im = 0.1,
                       .limit = 2000,
                       .xs = ZEROS,
                       .ys = ZEROS,
                       .width = 64,
                       .height = 2};
    while (micro_again(micro, 64 * 2 * 2000)) {
        escape_grid(cpu_level(), &grid, &result);
    }
}

static void time_texture(Micro *micro, const TextureValues *all, bool by_index) {
    static FlipbookColor colors[SIDE * SIDE];
    static uint16_t indices[SIDE * SIDE];
    FlipbookParams params = {SIDE, SIDE, 0, all->values};
    FlipbookArea area = {0, 0, SIDE, SIDE, SIDE};
    while (micro_again(micro, SIDE * SIDE)) {
        if (by_index) {
            all->texture->index(&params, &area, indices);
        } else {
            all->texture->fill(&params, &area, colors);
        }
    }
}

static void time_fractal(Micro *micro, EscapeKind kind, bool smooth) {
    TextureValues all = texture_defaults(&FRACTAL_TEXTURE);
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

MICRO(noise, "pixel") {
    TextureValues all = texture_defaults(&NOISE_TEXTURE);
    time_texture(micro, &all, true);
}

// All that a body must do in a tick if it meets nothing: move, and test the bounds.
MICRO(floor_move_body, "body") {
    enum { AXES = 2 * 5000 };
    static double places[AXES], speeds[AXES];
    for (int i = 0; i < AXES; i++) {
        speeds[i] = i % 200;
    }
    while (micro_again(micro, AXES / 2.0)) {
        for (int i = 0; i < AXES; i++) {
            places[i] += speeds[i] / 64;
            speeds[i] = places[i] < 0 || places[i] > 2560 ? -speeds[i] : speeds[i];
        }
    }
}
