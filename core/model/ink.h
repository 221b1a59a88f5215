// Properties that take a colour or a gradient. The value is a Color; or, below 0, the negative of
// the atom of a gradient's CSS; or NO_VALUE.
#pragma once

#include "core/draw/ink.h"
#include "core/model/property.h"

extern const Kind KIND_INK; // double. Colours are tweened, and gradients only set.

// 0 if the value is no gradient.
static inline Atom ink_gradient(double value) {
    return value < 0 ? (Atom)-value : 0;
}

// The ink borrows from `atoms`. NO_VALUE is clear.
static inline Ink ink_of(const Atoms *atoms, double value, Rect box) {
    return (Ink){.color = value >= 0 ? (Color)value : COLOR_CLEAR,
                 .gradient = value < 0 ? atoms_string(atoms, ink_gradient(value)) : NULL,
                 .box = box};
}
