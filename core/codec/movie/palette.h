// The colours that stand in for a picture's when it has too many for a GIF. One palette serves
// frame after frame, so that a colour looks the same in each. Only integers are used, so it is also
// the same on every machine.
#pragma once

#include "core/base/halt.h"
#include "core/codec/movie/still.h"

typedef struct Palette Palette;

enum { PALETTE_MAX = 255 }; // A GIF has one more, which is clear.

// A GIF's pixel is either opaque or clear.
static inline Color palette_flatten(Color color) {
    return color_channel(color, 3) >= 128 ? color | COLOR_BLACK : COLOR_CLEAR;
}

// The square of the distance, with each channel weighted roughly as the eye does.
static inline int32_t palette_distance(Color a, Color b) {
    int32_t red = (int32_t)color_channel(a, 0) - (int32_t)color_channel(b, 0);
    int32_t green = (int32_t)color_channel(a, 1) - (int32_t)color_channel(b, 1);
    int32_t blue = (int32_t)color_channel(a, 2) - (int32_t)color_channel(b, 2);
    return 2 * red * red + 4 * green * green + blue * blue;
}

Palette *palette_create(void);          // NULL when memory runs out.
void palette_destroy(Palette *palette); // Accepts NULL.

// Chooses colours for `still`. Those that show in pixels unchanged since `previous`, which may be
// NULL, stay as they are: else whatever moved over such a background would leave a trail.
bool palette_fit(Palette *palette, const Still *still, const Still *previous, const Halt *halt,
                 Error *err);
// Takes and gives an opaque colour. The palette has been fitted.
Color palette_nearest(Palette *palette, Color color);
// The same with ordered dithering: the nearest colour, or by the pixel's place one that lies beyond
// `color`, so that an area of it averages to it. A colour of the palette stays flat.
Color palette_dither(Palette *palette, Color color, int x, int y);
