// Seeded random boxes.
#pragma once

#include "core/base/hash.h"
#include "core/physics/box.h"

static inline double between(Rng *rng, double low, double high) {
    return low + (high - low) * rng_unit(rng);
}

static inline Box box_at(double x, double y, double width, double height) {
    return (Box){{x, y}, {x + width, y + height}};
}

// Each side is from 1 to `largest` long, and as likely to be short as long.
static inline Box random_box(Rng *rng, double extent, double largest) {
    double x = between(rng, 0, extent), y = between(rng, 0, extent);
    double width = pow(largest, rng_unit(rng)), height = pow(largest, rng_unit(rng));
    return box_at(x, y, width, height);
}
