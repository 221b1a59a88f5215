// Calls a generated texture's functions, in pieces short enough to stop between. Once it is
// prepared, any number of threads may use a generator.
#pragma once

#include "core/draw/draw_list.h"
#include "core/draw/staged.h"
#include "core/render/reuse.h"

typedef struct Generator {
    const Generated *generated;
    Pixel *palette; // NULL if the texture has none for these values.
    size_t palette_count;
    bool has_opaque_palette;
    double cost_ns; // Of the dearest pixel.
    int piece_pixels;

    // For a staged texture.
    const StagedTexture *stages;
    StagedJob *job;
    Buffer partial_basis;
    Blob *basis;
    Reuse *reuse;
    bool keeps_measures; // An earlier frame had the same, so later ones are likely to.
} Generator;

// Borrows `generated` and `reuse`. `seen` is all that will be asked for. False when memory runs
// out.
bool generator_init(Generator *generator, const Generated *generated, IntRect seen, Reuse *reuse);
// To be called until it is done, before any piece is made. Fails when memory runs out.
Progress generator_prepare(Generator *generator);
void generator_free(Generator *generator); // Accepts a zeroed one.

size_t generator_pieces(const Generator *generator, IntRect area);
// Each makes one piece of `area`, in its place in `out`, which holds all of `area` without gaps.
// The first returns whether the piece is sure to be opaque; the second needs a palette of up to
// 256.
bool generator_fill(const Generator *generator, IntRect area, size_t piece, Pixel *out);
void generator_index(const Generator *generator, IntRect area, size_t piece, uint8_t *out);
