// How a sprite's frame lies in its box: fitted, cropped, and with round corners.
#pragma once

#include "core/model/assets/assets.h"
#include "core/model/object.h"

typedef enum ImageFit { IMAGE_FILL, IMAGE_COVER, IMAGE_CONTAIN } ImageFit;

#define UNCROPPED 1e18 // The width and height of a crop, until they are given.

typedef struct Fitting {
    uint32_t fit;
    double corner_radius; // In displayed pixels.
    Rect crop;            // Of the frame.
    Size box;             // Before scaling; 0 while the box is the frame's.
} Fitting;

static inline bool fitting_is_plain(const Fitting *fitting) {
    return fitting->fit == IMAGE_FILL && fitting->corner_radius == 0 && fitting->crop.x == 0 &&
           fitting->crop.y == 0 && fitting->crop.width == UNCROPPED &&
           fitting->crop.height == UNCROPPED;
}

// `scale` is the sprite's, without its signs, and is part of `paint`.

// `paint`, magnified as `cover` or `contain` magnifies a frame of this size.
Paint fitting_magnify(const Fitting *fitting, Size frame, Point scale, Paint paint);
void fitting_draw(const Fitting *fitting, const Frame *frame, Point scale, Canvas *canvas,
                  Paint paint);
