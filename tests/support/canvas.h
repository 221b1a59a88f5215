// Draws lists to pixels on the calling thread, for tests to look at.
#pragma once

#include "core/base/hash.h"
#include "core/draw/draw_list.h"

#define PLAIN_PAINT ((Paint){.transform = AFFINE_IDENTITY, .tint = COLOR_WHITE, .alpha = 1})

// A new list that is begun, for a view that is shown at its own size.
DrawList *canvas_begin(int width, int height, Color background);

// The whole output of a list that has been ended, drawn in bands of `band_rows`. Generated textures
// are made as colours, and only as far as each band asks.
Image *canvas_draw(const DrawList *list, int band_rows);
// Ends the list, draws it and destroys it.
Image *canvas_finish(DrawList *list);

static inline Pixel canvas_at(const Image *image, int x, int y) {
    return image->pixels[(size_t)y * image->width + x];
}

// A third of them are clear, a third opaque, and the rest in between.
Pixel random_pixel(Rng *rng);
Image *random_image(Rng *rng, int width, int height, bool opaque);
