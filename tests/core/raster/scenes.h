// Random scenes with every kind of op, in which much is hidden and styles repeat.
#pragma once

#include "tests/support/canvas.h"

typedef struct Props {
    Image *images[3]; // A sprite with an opaque core, an opaque picture, and one of random alpha.
    bool extreme;     // Whether to use the wildest numbers.
    bool flat;        // Whether to leave out all that mixes or blends colours.
} Props;

Props props_create(void);
void props_destroy(Props *props);

// Its one property is the alpha of every texel.
extern const FlipbookTexture SPECKLES;
GeneratedId speckles(DrawList *list, int width, int height, double alpha);

// Adds one thing, which depends only on `seed` and the view's size. Returns its blend, and draws it
// with the normal one if `plain`.
Blend scene_add(DrawList *list, const Props *props, uint64_t seed, bool plain);
