#include "core/objects/textures/perturb_lanes.h"

#include <float.h>
#include <math.h>

enum { LEAST_STEPS = 32, MOST_STEPS = 256 };

static double scale_of(const EscapeGrid *grid) {
    return grid->kind == ESCAPE_JULIA ? PERTURB_JULIA_SCALE : 1;
}

Perturbation perturb_begin(const EscapeGrid *formula, const OrbitPoint *orbit, size_t start,
                           double reach, uint32_t skip_most) {
    bool julia = formula->kind == ESCAPE_JULIA;
    double scale = scale_of(formula);
    reach = reach > DBL_MIN ? reach : DBL_MIN;
    Perturbation from = {orbit, start, .reach = reach, .re = julia ? reach * scale : 0};
    for (; from.skipped < formula->limit && from.skipped < skip_most; from.skipped++) {
        OrbitPoint point = orbit[from.start];
        if (!(fabs(from.re) + fabs(from.im) <= point.calm * scale * DBL_EPSILON)) {
            break;
        }
        double re = 2 * (point.x * from.re - point.y * from.im) + (julia ? 0 : reach);
        from.im = 2 * (point.x * from.im + point.y * from.re);
        from.re = re;
        from.start++;
    }
    return from;
}

typedef struct Difference {
    double x, y, c_re, c_im;
} Difference;

static Difference first_difference(const Perturbation *from, const EscapeGrid *grid, int id) {
    double u = grid->xs[id % grid->width], v = grid->ys[id / grid->width];
    double x = u / from->reach, y = v / from->reach;
    return (Difference){from->re * x - from->im * y, from->re * y + from->im * x, u, v};
}

// The specification.
static void perturb_scalar(const Perturbation *from, const EscapeGrid *grid, EscapeResult *result) {
    bool julia = grid->kind == ESCAPE_JULIA;
    double bound = escape_bound(grid), scale = scale_of(grid), inverse = 1 / scale;
    for (int id = 0; id < grid->width * grid->height; id++) {
        Difference d = first_difference(from, grid, id);
        const OrbitPoint *point = from->orbit + from->start;
        uint32_t n = from->skipped;
        double size = 0;
        for (; n < grid->limit; n++, point++) {
            double dx = d.x * inverse, dy = d.y * inverse, x = point->x + dx, y = point->y + dy;
            size = x * x + y * y;
            if (!(size < bound)) {
                break;
            }
            if (fabs(x) + fabs(y) < 2 * (fabs(dx) + fabs(dy))) {
                point = from->orbit;
                d.x = x * scale;
                d.y = y * scale;
            }
            double sum_x = point->x + x, sum_y = point->y + y;
            double next_x = sum_x * d.x - sum_y * d.y, next_y = sum_x * d.y + sum_y * d.x;
            d.x = julia ? next_x : next_x + d.c_re;
            d.y = julia ? next_y : next_y + d.c_im;
        }
        result->counts[id] = n;
        result->sizes[id] = upper_half(size);
    }
}

static void copy_lane(PerturbLanes *lanes, size_t to, size_t from) {
    lanes->dx[to] = lanes->dx[from];
    lanes->dy[to] = lanes->dy[from];
    lanes->dc_re[to] = lanes->dc_re[from];
    lanes->dc_im[to] = lanes->dc_im[from];
    lanes->at[to] = lanes->at[from];
    lanes->ids[to] = lanes->ids[from];
}

// Writes every point's result so far, and keeps those that lasted all of the round's `steps`.
static void end_round(PerturbLanes *lanes, uint32_t steps_before, uint32_t steps,
                      EscapeResult *result) {
    size_t kept = 0;
    for (size_t i = 0; i < lanes->live; i++) {
        result->counts[lanes->ids[i]] = steps_before + (uint32_t)lanes->lasted[i];
        result->sizes[lanes->ids[i]] = upper_half(lanes->sizes[i]);
        if (kept != i) {
            copy_lane(lanes, kept, i);
        }
        kept += lanes->lasted[i] == steps;
    }
    lanes->live = kept;
}

static void perturb_in_rounds(PerturbKernel *kernel, const Perturbation *from,
                              const EscapeGrid *grid, EscapeResult *result) {
    PerturbLanes lanes;
    for (int id = 0, count = grid->width * grid->height; id < count;) {
        for (lanes.live = 0; lanes.live < PERTURB_LANES && id < count; lanes.live++, id++) {
            Difference d = first_difference(from, grid, id);
            lanes.dx[lanes.live] = d.x;
            lanes.dy[lanes.live] = d.y;
            lanes.dc_re[lanes.live] = d.c_re;
            lanes.dc_im[lanes.live] = d.c_im;
            lanes.at[lanes.live] = (int64_t)(from->start * sizeof(OrbitPoint));
            lanes.ids[lanes.live] = (uint32_t)id;
        }
        for (uint32_t done = from->skipped; lanes.live && done < grid->limit;) {
            uint32_t steps = LEAST_STEPS + (done - from->skipped) / 16;
            steps = steps < MOST_STEPS ? steps : MOST_STEPS;
            steps = steps < grid->limit - done ? steps : grid->limit - done;
            for (size_t i = lanes.live; i % PERTURB_GROUP; i++) {
                copy_lane(&lanes, i, i - 1);
            }
            kernel(from->orbit, grid, steps, &lanes);
            end_round(&lanes, done, steps, result);
            done += steps;
        }
    }
}

void perturb_grid(CpuLevel level, const Perturbation *from, const EscapeGrid *grid,
                  EscapeResult *result) {
    static PerturbKernel *const KERNELS[CPU_LEVEL_COUNT] = {
        [CPU_SCALAR] = NULL,
#ifdef __x86_64__
        [CPU_AVX2] = perturb_avx2,
        [CPU_AVX512] = perturb_avx512,
#elif defined(__aarch64__)
        [CPU_NEON] = perturb_neon,
#endif
    };
    if (KERNELS[level] && from->skipped < grid->limit) {
        perturb_in_rounds(KERNELS[level], from, grid, result);
    } else {
        perturb_scalar(from, grid, result);
    }
}
