#include "core/objects/textures/escape_lanes.h"

#include <math.h>

enum {
    FIRST_STEPS = 12,
    FIRST_SMOOTH_STEPS = 20, // Its larger circle takes a few more steps to leave.
    LEAST_STEPS = 12,
    MOST_STEPS = 1020,
    // From CYCLES_FROM steps on, rounds last a multiple of the commonest periods, so an orbit that
    // has settled into a cycle ends a round where it began it.
    CYCLE_STEPS = 60,
    CYCLES_FROM = 120,
    // A higher limit is taken at its word, because that is how one asks for a heavy frame in a load
    // test.
    SHORTCUTS_LIMIT_MOST = 100000,
};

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
    if (grid->kind == ESCAPE_BURNING_SHIP) {
        return VARIANT_GENERAL;
    }
    if (grid->kind == ESCAPE_JULIA) {
        return !may_fuse(grid->c_im) ? VARIANT_GENERAL
               : grid->smooth        ? VARIANT_SMOOTH
                                     : VARIANT_JULIA;
    }
    for (int row = 0; row < grid->height; row++) {
        if (!may_fuse(grid->ys[row])) {
            return VARIANT_GENERAL;
        }
    }
    return grid->smooth ? VARIANT_SMOOTH : VARIANT_MANDELBROT;
}

// The lanes that are added are the last to escape in the next round.
static void pad_lanes(Lanes *lanes) {
    size_t padding = -lanes->live % ESCAPE_GROUP;
    for (size_t i = lanes->live; i < lanes->live + padding; i++) {
        lanes->x[i] = lanes->y[i] = lanes->c_re[i] = lanes->c_im[i] = ESCAPE_PADDING;
        lanes->tags[i] = 0;
    }
}

static void record_escaped(const Lanes *lanes, size_t count, uint32_t steps_before,
                           EscapeResult *result) {
    for (size_t i = 0; i < count; i++) {
        uint32_t tag = lanes->escaped_tags[i];
        result->counts[tag >> TAG_SHIFT] = steps_before + (uint16_t)tag;
    }
    for (size_t i = 0; variant_has_sizes(lanes->variant) && i < count; i++) {
        result->sizes[lanes->escaped_tags[i] >> TAG_SHIFT] = lanes->escaped_sizes[i];
    }
}

static uint32_t at_most(uint32_t a, uint32_t b) {
    return a < b ? a : b;
}

// Gives the marked lanes the count of a point that never escapes, and closes the gaps.
static void retire(Lanes *lanes, const int64_t *is_inside, uint32_t limit, EscapeResult *result) {
    for (size_t i = lanes->live; i-- > 0;) {
        if (!is_inside[i]) {
            continue;
        }
        result->counts[lanes->tags[i] >> TAG_SHIFT] = limit;
        size_t last = --lanes->live;
        if (i == last) {
            continue;
        }
        lanes->tags[i] = lanes->tags[last];
        lanes->x[i] = lanes->x[last];
        lanes->y[i] = lanes->y[last];
        if (lanes->variant != VARIANT_JULIA) {
            lanes->c_re[i] = lanes->c_re[last];
            lanes->c_im[i] = lanes->c_im[last];
        }
    }
}

// A level line crosses each part of the set once, so a group of a row is inside if its two
// outermost points are inside one part.
static void settle_groups(const EscapeKernels *kernels, const EscapeGrid *grid, Lanes *lanes,
                          EscapeResult *result) {
    enum { ENDS = 2 * ESCAPE_POINTS / ESCAPE_GROUP };
    double c_re[ENDS] = {0}, c_im[ENDS] = {0};
    int64_t parts[ENDS];
    size_t across = (size_t)grid->width / ESCAPE_GROUP, groups = across * grid->height;
    for (size_t column = 0; column < across; column++) {
        const double *xs = grid->xs + column * ESCAPE_GROUP;
        double low = xs[0], high = xs[0];
        for (int i = 1; i < ESCAPE_GROUP; i++) {
            low = isnan(xs[i]) || xs[i] < low ? xs[i] : low;
            high = maths_max(high, xs[i]);
        }
        for (size_t row = 0, group = column; group < groups; row++, group += across) {
            c_re[2 * group] = low;
            c_re[2 * group + 1] = high;
            c_im[2 * group] = c_im[2 * group + 1] = grid->ys[row];
        }
    }
    kernels->find_inside(c_re, c_im, 2 * groups, parts);
    for (size_t group = 0; group < groups; group++) {
        lanes->is_settled[group] = parts[2 * group] & parts[2 * group + 1];
        for (size_t i = 0; lanes->is_settled[group] && i < ESCAPE_GROUP; i++) {
            result->counts[group * ESCAPE_GROUP + i] = grid->limit;
            result->sizes[group * ESCAPE_GROUP + i] = 0;
        }
    }
}

// Where each point of the grid was after the last round.
typedef struct Trail {
    double x[ESCAPE_POINTS], y[ESCAPE_POINTS];
    bool has_begun;
} Trail;

// A point that is exactly where it was before will come round again for ever.
static void find_cycles(const Lanes *lanes, Trail *trail, int64_t *is_inside) {
    for (size_t i = 0; i < lanes->live; i++) {
        uint32_t id = lanes->tags[i] >> TAG_SHIFT;
        is_inside[i] =
            trail->has_begun && trail->x[id] == lanes->x[i] && trail->y[id] == lanes->y[i];
        trail->x[id] = lanes->x[i];
        trail->y[id] = lanes->y[i];
    }
    trail->has_begun = true;
}

static void escape_in_rounds(const EscapeKernels *kernels, const EscapeGrid *grid,
                             EscapeResult *result) {
    Lanes lanes;
    Trail trail;
    int64_t is_inside[ESCAPE_POINTS];
    lanes.variant = choose_variant(grid);
    trail.has_begun = false;
    bool takes_shortcuts = grid->limit <= SHORTCUTS_LIMIT_MOST;
    bool knows_inside = takes_shortcuts && grid->kind == ESCAPE_MANDELBROT;
    memset(lanes.is_settled, 0, sizeof lanes.is_settled);
    if (knows_inside) {
        settle_groups(kernels, grid, &lanes, result);
    }
    uint32_t done = at_most(grid->smooth ? FIRST_SMOOTH_STEPS : FIRST_STEPS, grid->limit);
    kernels->begin(grid, done, &lanes, result);
    if (knows_inside) {
        kernels->find_inside(lanes.c_re, lanes.c_im, lanes.live, is_inside);
        retire(&lanes, is_inside, grid->limit, result);
    }
    while (lanes.live && done < grid->limit) {
        // A point that has lasted long is likely to last longer, so the rounds grow.
        uint32_t steps = at_most(LEAST_STEPS + done / 8, MOST_STEPS), left = grid->limit - done;
        if (takes_shortcuts && done >= CYCLES_FROM && left > 3 * CYCLE_STEPS) {
            find_cycles(&lanes, &trail, is_inside);
            retire(&lanes, is_inside, grid->limit, result);
            steps = at_most(1 + done / 1024, MOST_STEPS / CYCLE_STEPS) * CYCLE_STEPS;
        }
        steps = left < steps + steps / 2 ? left : steps; // A last short round would not pay.
        size_t before = lanes.live;
        pad_lanes(&lanes);
        kernels->advance(grid, steps, &lanes);
        record_escaped(&lanes, before - lanes.live, done, result);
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
#elif defined(__aarch64__)
    [CPU_NEON] = &ESCAPE_NEON,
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

void escape_shade(CpuLevel level, const Shading *shading, const uint32_t *counts,
                  const uint32_t *sizes, int count, uint32_t *colors) {
    (KERNELS[level] ? KERNELS[level]->shade : shade)(shading, counts, sizes, count, colors);
}

double escape_step_ns(CpuLevel level) {
    return level == CPU_SCALAR ? 3 : 0.2;
}
