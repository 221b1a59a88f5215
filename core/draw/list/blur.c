#include "core/draw/list/blur.h"

#include "core/base/maths.h"

#include <math.h>

// Half of the widest still makes a gradient so gentle that it can be enlarged without showing.
static const double WIDEST_SIGMA = 24;
static const double SIGMA_MOST = 1 << 20;

BlurPlan blur_plan(double sigma) {
    BlurPlan plan = {.reduction = 1};
    sigma = maths_clamp(sigma, 0, SIGMA_MOST);
    while (sigma > WIDEST_SIGMA * plan.reduction) {
        plan.reduction *= 2;
    }
    sigma /= plan.reduction;
    // A plain box of radius r has the variance r (r + 1) / 3. Its ends supply what that lacks.
    double variance = sigma * sigma / BLUR_PASSES;
    double r = floor((sqrt(12 * variance + 1) - 1) / 2), width = 2 * r + 1;
    double end = width * (variance - r * (r + 1) / 3) / (2 * ((r + 1) * (r + 1) - variance));
    // An even weight, rounded down, leaves the two ends a whole number each.
    const uint32_t one = 1 << BLUR_WEIGHT_BITS;
    uint32_t weight = (uint32_t)(one / (width + 2 * maths_max(end, 0))) & ~1U;
    if (weight < one) {
        plan.filter = (BoxFilter){(uint32_t)r, weight, (one - weight * (uint32_t)width) / 2};
    }
    return plan;
}
