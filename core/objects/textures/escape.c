#include "core/objects/textures/escape_lanes.h"

#include <math.h>

enum { FIRST_STEPS = 12, LEAST_STEPS = 12, MOST_STEPS = 1024 };

// The specification.
static void escape_scalar(const EscapeGrid *grid, EscapeResult *result) {
    bool julia = grid->kind == ESCAPE_JULIA, fold = grid->kind == ESCAPE_BURNING_SHIP;
    double bound = escape_bound(grid);
    for (int row = 0, at = 0; row < grid->height; row++) {
        for (int column = 0; column < grid->width; column++, at++) {
            double x = julia ? grid->xs[column] : 0, y = julia ? grid->ys[row] : 0;
            double c_re = julia ? grid->c_re : grid->xs[column];
            double c_im = julia ? grid->c_im : grid->ys[row];
            uint32_t n = 0;
            for (; x * x + y * y < bound && n < grid->limit; n++) {
                double next_x = x * x - y * y + c_re;
                y = (fold ? 2 * fabs(x) * fabs(y) : 2 * x * y) + c_im;
                x = next_x;
            }
            result->counts[at] = n;
            result->sizes[at] = upper_half(x * x + y * y);
        }
    }
}

// fma(x * y, 2, c_im) saves an instruction. It rounds like 2 * x * y + c_im, as doubling is exact,
// except where the product underflows; and that is lost in the sum unless c_im is tiny too.
static bool may_fuse(double c_im) {
    return fabs(c_im) > 0x1p-900;
}

static EscapeVariant choose_variant(const EscapeGrid *grid) {
    if (grid->smooth || grid->kind == ESCAPE_BURNING_SHIP) {
        return VARIANT_GENERAL;
    }
    if (grid->kind == ESCAPE_JULIA) {
        return may_fuse(grid->c_im) ? VARIANT_JULIA : VARIANT_GENERAL;
    }
    for (int row = 0; row < grid->height; row++) {
        if (!may_fuse(grid->ys[row])) {
            return VARIANT_GENERAL;
        }
    }
    return VARIANT_MANDELBROT;
}

// Returns how many lanes were added. They are the last to escape in the next round.
static size_t pad_lanes(Lanes *lanes) {
    size_t padding = -lanes->live % ESCAPE_GROUP;
    for (size_t i = lanes->live; i < lanes->live + padding; i++) {
        lanes->x[i] = lanes->y[i] = lanes->c_re[i] = lanes->c_im[i] = ESCAPE_PADDING;
        lanes->tags[i] = 0;
    }
    return padding;
}

static void record_escaped(const Lanes *lanes, size_t count, uint32_t steps_before,
                           EscapeResult *result) {
    for (size_t i = 0; i < count; i++) {
        uint32_t tag = lanes->escaped_tags[i];
        result->counts[tag >> TAG_SHIFT] = steps_before + (uint16_t)tag;
    }
    for (size_t i = 0; lanes->variant == VARIANT_GENERAL && i < count; i++) {
        result->sizes[lanes->escaped_tags[i] >> TAG_SHIFT] = lanes->escaped_sizes[i];
    }
}

static uint32_t at_most(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

static void escape_in_rounds(const EscapeKernels *kernels, const EscapeGrid *grid,
                             EscapeResult *result) {
    Lanes lanes;
    lanes.variant = choose_variant(grid);
    uint32_t done = at_most(FIRST_STEPS, grid->limit);
    kernels->begin(grid, done, &lanes, result);
    while (lanes.live && done < grid->limit) {
        // A point that has lasted long is likely to last longer, so the rounds grow.
        uint32_t steps = at_most(LEAST_STEPS + done / 8, MOST_STEPS), left = grid->limit - done;
        steps = left < steps + steps / 2 ? left : steps; // A last short round would not pay.
        size_t padding = pad_lanes(&lanes);
        kernels->advance(grid, steps, &lanes);
        record_escaped(&lanes, lanes.escaped - padding, done, result);
        done += steps;
    }
    for (size_t i = 0; i < lanes.live; i++) {
        result->counts[lanes.tags[i] >> TAG_SHIFT] = grid->limit;
    }
}

static const EscapeKernels *const KERNELS[CPU_LEVEL_COUNT] = {
    [CPU_SCALAR] = NULL,
#ifdef __x86_64__
    [CPU_AVX2] = &ESCAPE_AVX2,
    [CPU_AVX512] = &ESCAPE_AVX512,
#endif
};

void escape_grid(CpuLevel level, const EscapeGrid *grid, EscapeResult *result) {
    if (KERNELS[level] && grid->limit > 0) {
        escape_in_rounds(KERNELS[level], grid, result);
    } else {
        escape_scalar(grid, result);
    }
}

void escape_shorten(CpuLevel level, const uint32_t *counts, int count, uint32_t most,
                    uint16_t *out) {
    (KERNELS[level] ? KERNELS[level]->shorten : shorten)(counts, count, most, out);
}

double escape_step_ns(CpuLevel level) {
    return level == CPU_SCALAR ? 3 : 0.2;
}
