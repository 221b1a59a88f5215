// A decoded picture. Its maker fills it and seals it; from then on any thread may share it.
#pragma once

#include "core/base/lru.h"
#include "core/draw/color_set.h"
#include "core/draw/geometry.h"

#include <stdatomic.h>

typedef struct Deferred Deferred;

enum { ROW_CLEAR = 1, ROW_OPAQUE = 2 }; // All its pixels are.
enum { ROW_KINDS_WIDTH = 192 };         // In narrower rows, knowing that gains little.

typedef struct Image {
    atomic_uint references;
    int width, height;
    Pixel *pixels; // Row after row, without padding.
    uint64_t key;  // A hash of the size and pixels.
    bool opaque;
    uint8_t *row_kinds;    // ROW_CLEAR, ROW_OPAQUE or 0 for each row; NULL if opaque or narrow.
    ColorSet *flat_colors; // Its opaque colours, if they are few and all else is clear; or NULL.
    Lru mipmap;            // Belongs to mipmap.c, which changes it even in a sealed image.
    Deferred *deferred;    // If set, `pixels` may be read only after deferred_fill (deferred.h).
} Image;

// Returns one reference to a clear image, or NULL when memory runs out.
Image *image_create(int width, int height);
// The same without `pixels`, which its maker must supply or defer.
Image *image_create_bare(int width, int height);
// Works out what drawing wants to know about the pixels. False when memory runs out.
bool image_seal(Image *image);
Image *image_retain(Image *image);
void image_release(Image *image); // Accepts NULL.

// Reads the pixels of `rect`, which lies inside the image, up to the first row that is not opaque.
// Returns how many rows came before it.
int image_opaque_rows(const Image *image, IntRect rect);
// Whether the outermost pixels of `rect` are all clear.
bool image_has_clear_rim(const Image *image, IntRect rect);
