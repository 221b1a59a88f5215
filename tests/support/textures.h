// Values for a generated texture, for tests and benchmarks that call it without a document.
#pragma once

#include "core/draw/plugin.h"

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
