// A large opaque image that has been decoded only at a fraction of its size. A photograph that is
// shown small, such as an avatar, never needs more. Its own pixels are decoded when first wanted.
#pragma once

#include "core/base/blob.h"
#include "core/draw/image.h"

typedef struct Preview {
    Image *image;       // Not sealed.
    int factor;         // Each of its pixels stands for a square of this side.
    int lead_x, lead_y; // How far its first squares reach past the left and top edges.
} Preview;

// Decodes `file` into the pixels of `image`. False when memory runs out.
typedef bool ImageFiller(const Blob *file, Image *image);

// Seals a bare image. It retains the preview's image and `file`. False when memory runs out.
bool deferred_attach(Image *image, const Preview *preview, Blob *file, ImageFiller *fill);
void deferred_destroy(Deferred *deferred); // Accepts NULL.

// These take any sealed image, and are thread-safe.

const Preview *deferred_preview(const Image *image); // NULL unless the image is deferred.
// Makes `pixels` readable, or waits for the thread that is doing so. False when memory runs out.
bool deferred_fill(const Image *image);
