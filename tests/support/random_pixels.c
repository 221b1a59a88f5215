// The part of canvas.h that needs no renderer, so that the tests of kernels link without one.
#include "tests/support/canvas.h"

Pixel random_pixel(Rng *rng) {
    Color color = (Color)rng_next(rng);
    const Pixel kinds[] = {COLOR_CLEAR, color | COLOR_BLACK, color_premultiply(color)};
    return kinds[rng_below(rng, 3)];
}

Image *random_image(Rng *rng, int width, int height, bool opaque) {
    Image *image = image_create(width, height);
    for (int i = 0; i < width * height; i++) {
        image->pixels[i] = opaque ? (Pixel)rng_next(rng) | COLOR_BLACK : random_pixel(rng);
    }
    image_seal(image);
    return image;
}
