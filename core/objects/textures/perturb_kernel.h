// The perturbation kernel, for vectors of any width. A file that includes this has first defined:
//
//     Doubles, Longs           vectors of as many doubles and 64-bit integers
//     larger(a, b)             the maximum of each lane
//     any_reaches(a, bound)    whether any lane of `a` is at least the double `bound`
//     any_set(mask)            whether a comparison held in any lane
//     gather(orbit, at, x, y)  loads the OrbitPoints that are `at` bytes into `orbit`
#pragma once

#include "core/objects/textures/perturb_lanes.h"

#define KERNEL_PART static inline __attribute__((always_inline))

// Several vectors go side by side, to hide the latency of a step.
enum { WIDTH = sizeof(Doubles) / sizeof(double), VECTORS = 4, BLOCK = WIDTH * VECTORS };
#define EACH_VECTOR(i) _Pragma("GCC unroll 4") for (size_t i = 0; (i) < VECTORS; (i)++)

typedef struct Block {
    Doubles dx[VECTORS], dy[VECTORS], dc_re[VECTORS], dc_im[VECTORS], sizes[VECTORS];
    Longs at[VECTORS], lasted[VECTORS], live[VECTORS];
} Block;

KERNEL_PART Doubles absolute(Doubles values) {
    return (Doubles)((Longs)values & INT64_MAX);
}

KERNEL_PART Doubles choose(Longs mask, Doubles yes, Doubles no) {
    return (Doubles)(((Longs)yes & mask) | ((Longs)no & ~mask));
}

KERNEL_PART Doubles unscaled(Doubles difference, bool julia) {
    return julia ? difference * (1 / PERTURB_JULIA_SCALE) : difference;
}

// Multiplies the differences by Z + z, and adds those of the constants.
KERNEL_PART void move(Block *b, size_t i, Doubles sum_x, Doubles sum_y, bool julia) {
    Doubles dx = sum_x * b->dx[i] - sum_y * b->dy[i], dy = sum_x * b->dy[i] + sum_y * b->dx[i];
    b->dx[i] = julia ? dx : dx + b->dc_re[i];
    b->dy[i] = julia ? dy : dy + b->dc_im[i];
}

// For points that are all live and at one place in the orbit: takes up to `most` steps, for as long
// as none can escape or need rebasing. That needs no gathering, and half the arithmetic.
KERNEL_PART uint32_t step_calmly(Block *b, const OrbitPoint *orbit, uint32_t most, bool julia) {
    const OrbitPoint *point = orbit + (size_t)b->at[0][0] / sizeof *orbit;
    uint32_t steps = 0;
    for (; steps < most; steps++, point++) {
        Doubles furthest = larger(absolute(b->dx[0]), absolute(b->dy[0]));
        EACH_VECTOR(i) {
            furthest =
                i ? larger(furthest, larger(absolute(b->dx[i]), absolute(b->dy[i]))) : furthest;
        }
        if (any_reaches(unscaled(furthest, julia), point->calm)) {
            break;
        }
        EACH_VECTOR(i) {
            move(b, i, point->x + (point->x + unscaled(b->dx[i], julia)),
                 point->y + (point->y + unscaled(b->dy[i], julia)), julia);
        }
    }
    EACH_VECTOR(i) {
        b->at[i] += (int64_t)(steps * sizeof *orbit);
        b->lasted[i] += (int64_t)steps;
    }
    return steps;
}

// Tests the points, counts those that are still inside, and moves them all. Those that have escaped
// are rebased in every step, so that they never run off the orbit.
KERNEL_PART void step(Block *b, size_t i, const OrbitPoint *orbit, double bound, bool julia) {
    Doubles ref_x, ref_y, dx = unscaled(b->dx[i], julia), dy = unscaled(b->dy[i], julia);
    gather((const char *)orbit, b->at[i], &ref_x, &ref_y);
    Doubles x = ref_x + dx, y = ref_y + dy, size = x * x + y * y;
    b->sizes[i] = choose(b->live[i], size, b->sizes[i]);
    b->live[i] &= (Longs)(size < bound);
    b->lasted[i] -= b->live[i];
    Longs stays =
        b->live[i] & (Longs)(absolute(x) + absolute(y) >= 2 * (absolute(dx) + absolute(dy)));
    b->dx[i] = choose(stays, b->dx[i], julia ? x * PERTURB_JULIA_SCALE : x);
    b->dy[i] = choose(stays, b->dy[i], julia ? y * PERTURB_JULIA_SCALE : y);
    b->at[i] = (b->at[i] & stays) + (int64_t)sizeof *orbit;
    move(b, i, (Doubles)((Longs)ref_x & stays) + x, (Doubles)((Longs)ref_y & stays) + y, julia);
}

KERNEL_PART bool is_together(const Block *b) {
    Longs apart = {0};
    EACH_VECTOR(i) {
        apart |= (Longs)(b->at[i] != b->at[0][0]) | ~b->live[i];
    }
    return !any_set(apart);
}

KERNEL_PART void advance_block(Block *b, const OrbitPoint *orbit, double bound, uint32_t steps,
                               bool julia) {
    while (steps && is_together(b) && (steps -= step_calmly(b, orbit, steps, julia))) {
        EACH_VECTOR(i) {
            step(b, i, orbit, bound, julia);
        }
        steps--;
    }
    for (; steps; steps--) {
        Longs live = {0};
        EACH_VECTOR(i) {
            step(b, i, orbit, bound, julia);
            live |= b->live[i];
        }
        if (!any_set(live)) {
            break;
        }
    }
}

KERNEL_PART void advance_as(const OrbitPoint *orbit, double bound, uint32_t steps,
                            PerturbLanes *lanes, bool julia) {
    for (size_t first = 0; first < lanes->live; first += BLOCK) {
        Block b;
        EACH_VECTOR(i) {
            size_t lane = first + i * WIDTH;
            b.dx[i] = *(const Doubles *)(lanes->dx + lane);
            b.dy[i] = *(const Doubles *)(lanes->dy + lane);
            b.dc_re[i] = *(const Doubles *)(lanes->dc_re + lane);
            b.dc_im[i] = *(const Doubles *)(lanes->dc_im + lane);
            b.at[i] = *(const Longs *)(lanes->at + lane);
            b.sizes[i] = (Doubles){0};
            b.lasted[i] = (Longs){0};
            b.live[i] = ~(Longs){0};
        }
        advance_block(&b, orbit, bound, steps, julia);
        EACH_VECTOR(i) {
            size_t lane = first + i * WIDTH;
            *(Doubles *)(lanes->dx + lane) = b.dx[i];
            *(Doubles *)(lanes->dy + lane) = b.dy[i];
            *(Doubles *)(lanes->sizes + lane) = b.sizes[i];
            *(Longs *)(lanes->at + lane) = b.at[i];
            *(Longs *)(lanes->lasted + lane) = b.lasted[i];
        }
    }
}

KERNEL_PART void advance(const OrbitPoint *orbit, const EscapeGrid *grid, uint32_t steps,
                         PerturbLanes *lanes) {
    if (grid->kind == ESCAPE_JULIA) {
        advance_as(orbit, escape_bound(grid), steps, lanes, true);
    } else {
        advance_as(orbit, escape_bound(grid), steps, lanes, false);
    }
}
