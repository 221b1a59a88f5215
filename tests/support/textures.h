// Values for a generated texture, for tests and benchmarks that call it without a document.
#pragma once

#include "core/base/memory.h"
#include "core/draw/staged.h"

#include <stdlib.h>
#include <string.h>

typedef struct TextureValues {
    const FlipbookTexture *texture;
    FlipbookValue values[32];
} TextureValues;

static inline TextureValues texture_defaults(const FlipbookTexture *texture) {
    TextureValues all = {.texture = texture};
    for (size_t i = 0; texture->properties[i].name; i++) {
        all.values[i].number = texture->properties[i].initial;
    }
    return all;
}

static inline FlipbookValue *texture_value(TextureValues *all, const char *name) {
    for (size_t i = 0; all->texture->properties[i].name; i++) {
        if (strcmp(all->texture->properties[i].name, name) == 0) {
            return &all->values[i];
        }
    }
    abort();
}

static inline void texture_set(TextureValues *all, const char *name, double number) {
    texture_value(all, name)->number = number;
}

// Makes an area's colours or, if `colors` is NULL, its indices.
static inline void texture_make(const FlipbookTexture *texture, const FlipbookParams *params,
                                const FlipbookArea *area, FlipbookColor *colors,
                                uint16_t *indices) {
    const StagedTexture *stages = texture_stages(texture);
    if (!stages) {
        colors ? texture->fill(params, area, colors) : texture->index(params, area, indices);
        return;
    }
    StagedJob *job = stages->begin(params);
    Blob *basis = NULL;
    if (job->basis_key) {
        Buffer buffer = {0};
        while (stages->extend_basis(job, &buffer) == PROGRESS_MORE) {
        }
        basis = blob_from_buffer(&buffer);
        stages->use_basis(job, basis);
    }
    size_t row_bytes = (size_t)area->width * job->pixel_bytes;
    char *measures = mem_alloc(row_bytes * area->height);
    stages->measure(job, area, measures);
    if (colors) {
        stages->shade(job, area, measures, colors);
    }
    for (int y = 0; !colors && y < area->height; y++) {
        memcpy(indices + y * area->stride, measures + y * row_bytes, row_bytes);
    }
    mem_free(measures);
    blob_release(basis);
    mem_free(job);
}
