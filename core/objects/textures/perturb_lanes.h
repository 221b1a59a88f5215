// What perturb.c shares with its vector kernels. As in escape_lanes.h, points go in rounds, and
// those that are left are packed together after each.
#pragma once

#include "core/objects/textures/perturb.h"

enum { PERTURB_LANES = 1024, PERTURB_GROUP = 32 };

typedef struct PerturbLanes {
    _Alignas(64) double dx[PERTURB_LANES];
    double dy[PERTURB_LANES], dc_re[PERTURB_LANES], dc_im[PERTURB_LANES];
    int64_t at[PERTURB_LANES]; // The reference's point, in bytes from the orbit's start.
    // From the last round: the steps that each point lasted, and x² + y² if it then escaped.
    int64_t lasted[PERTURB_LANES];
    double sizes[PERTURB_LANES];
    uint32_t ids[PERTURB_LANES]; // Indices in the grid.
    size_t live;
} PerturbLanes;

// One round. The lanes are padded to a whole group with copies of the last.
typedef void PerturbKernel(const OrbitPoint *orbit, const EscapeGrid *grid, uint32_t steps,
                           PerturbLanes *lanes);

PerturbKernel perturb_avx2, perturb_avx512, perturb_neon;
