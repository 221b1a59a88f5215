// A built-in generated texture that is made in stages, so that frames can share the dear ones:
//
//     basis      what all pixels need, such as a fractal's reference orbit
//     measures   of each pixel, such as its count
//     colours    from the measures
//
// Each stage is a pure function of what its key covers, so a picture never depends on what was
// kept.
#pragma once

#include "core/base/blob.h"
#include "core/base/progress.h"
#include "core/draw/plugin.h"

// The start of a texture's own struct for one frame. Once it has its basis, any thread may use it.
typedef struct StagedJob {
    uint64_t basis_key; // 0 if it needs no basis.
    uint64_t measures_key;
    size_t pixel_bytes; // Of measures.
} StagedJob;

typedef struct StagedTexture {
    // Without `fill` and `index`. Where it has a palette, a measure is a uint16_t index into that.
    FlipbookTexture texture;

    // Borrows `params`. The caller frees the job with mem_free. NULL when memory runs out.
    StagedJob *(*begin)(const FlipbookParams *params);
    // Appends about a millisecond's work to `basis`. Fails only when memory runs out.
    Progress (*extend_basis)(StagedJob *job, Buffer *basis);
    void (*use_basis)(StagedJob *job, const Blob *basis); // Borrows it.
    // `measures` is aligned to 4, and has no gaps: the area's stride is only that of `out`.
    void (*measure)(const StagedJob *job, const FlipbookArea *area, void *measures);
    void (*shade)(const StagedJob *job, const FlipbookArea *area, const void *measures,
                  FlipbookColor *out);
} StagedTexture;

// NULL for a texture that is made in one go, as every plugin's is.
static inline const StagedTexture *texture_stages(const FlipbookTexture *texture) {
    return texture->fill ? NULL : (const StagedTexture *)texture;
}
