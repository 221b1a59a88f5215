#include "core/raster/indexing.h"

#include "core/base/hash.h"
#include "core/raster/bitmap.h"

#include <string.h>

enum {
    MOST_SOURCES = 64, // Pairs of an image and a tint.
    MOST_TRIES = 1000, // At a full palette, one multiplier in 55 has no collision.
    // What has no bitmap is looked up pixel by pixel. Beyond so many layers of that, it is cheaper
    // to look up the finished picture.
    MOST_LAYERS = 2,
};

typedef struct Gathering {
    ColorSet set;
    uint64_t sources[MOST_SOURCES];
    size_t source_count;
} Gathering;

static bool gather_image(Gathering *gathering, const Image *image, Pixel tint) {
    uint64_t source = image->key + tint;
    for (size_t i = gathering->source_count; i-- > 0;) {
        if (gathering->sources[i] == source) {
            return true;
        }
    }
    if (gathering->source_count == MOST_SOURCES) {
        return false;
    }
    gathering->sources[gathering->source_count++] = source;
    for (size_t i = 0; i < image->flat_colors->count; i++) {
        if (!color_set_add(&gathering->set, color_multiply(image->flat_colors->colors[i], tint))) {
            return false;
        }
    }
    return true;
}

static bool gather_style(Gathering *gathering, const DrawStyle *style) {
    if (style->blend != BLEND_NORMAL || style->tint < COLOR_BLACK) {
        return false;
    }
    if (style->kind == STYLE_FILL) {
        return color_set_add(&gathering->set, style->tint);
    }
    return style->kind != STYLE_CLIPPED && style->nearest && style->image &&
           style->image->flat_colors && gather_image(gathering, style->image, style->tint);
}

static bool is_looked_up(const DrawStyle *style) {
    return style->kind != STYLE_FILL && !style_can_cache(style);
}

static bool is_profitable(const DrawList *list) {
    IntRect canvas = list->layout.canvas;
    int64_t allowance = (int64_t)MOST_LAYERS * canvas.width * canvas.height;
    ARRAY_EACH(op, &list->ops) {
        if (is_looked_up(&list->styles.items[op->style])) {
            IntRect part = int_rect_intersect(op->box, canvas);
            allowance -= (int64_t)part.width * part.height;
        }
    }
    return allowance >= 0;
}

static inline size_t slot_of(uint32_t multiplier, Pixel color) {
    return color * multiplier >> (32 - INDEXING_SLOT_BITS);
}

// The slots are all 0, and are left so if two colours collide.
static bool try_multiplier(Indexing *indexing) {
    for (size_t i = 1; i < indexing->palette.count; i++) {
        size_t slot = slot_of(indexing->multiplier, indexing->palette.colors[i]);
        if (slot == slot_of(indexing->multiplier, COLOR_CLEAR) || indexing->slots[slot]) {
            while (--i) {
                indexing->slots[slot_of(indexing->multiplier, indexing->palette.colors[i])] = 0;
            }
            return false;
        }
        indexing->slots[slot] = (uint8_t)i;
    }
    return true;
}

bool indexing_prepare(Indexing *indexing, const DrawList *list) {
    if (layout_reduces(&list->layout)) {
        return false;
    }
    Gathering gathering = {0};
    bool any_looked_up = false;
    ARRAY_EACH(style, &list->styles) {
        if (!gather_style(&gathering, style)) {
            return false;
        }
        any_looked_up |= is_looked_up(style);
    }
    // The background needs a place too.
    if (gathering.set.count == COLOR_SET_MOST || (any_looked_up && !is_profitable(list))) {
        return false;
    }
    indexing->palette.colors[0] = list->background;
    memcpy(indexing->palette.colors + 1, gathering.set.colors, gathering.set.count * sizeof(Pixel));
    indexing->palette.count = 1 + gathering.set.count;
    indexing->key = hash_bytes(indexing->palette.colors, indexing->palette.count * sizeof(Pixel));
    memset(indexing->slots, 0, sizeof indexing->slots);
    for (Rng rng = {0}; rng.count < MOST_TRIES;) {
        indexing->multiplier = (uint32_t)rng_next(&rng) | 1;
        if (try_multiplier(indexing)) {
            return true;
        }
    }
    return false;
}

void indexing_apply(const Indexing *indexing, uint8_t *out, const Pixel *pixels, int count) {
    uint32_t multiplier = indexing->multiplier;
    for (int i = 0; i < count; i++) {
        out[i] = indexing->slots[slot_of(multiplier, pixels[i])];
    }
}
