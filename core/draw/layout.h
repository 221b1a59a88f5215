// How a document's view becomes an output of another size.
#pragma once

#include "core/base/limits.h"
#include "core/draw/geometry.h"

#include <math.h>

typedef enum LayoutFit { FIT_CONTAIN, FIT_COVER, FIT_FILL } LayoutFit;

// Zero asks for the view's own size. With only one of `width` and `height`, the other follows.
typedef struct LayoutDesc {
    double scale;
    int width, height;
    LayoutFit fit;
    // If between 0 and 1, a pixel of the art is this long in the view, and the canvas is to have a
    // pixel for each.
    double grain;
} LayoutDesc;

typedef struct Layout {
    int view_width, view_height;
    int width, height; // Of the output.
    IntRect place;     // Of the canvas in the output. Around it there is only background.
    // What is drawn: as much of the view as shows. It has the size of `place`, or is larger along
    // an axis that is then reduced by area.
    IntRect canvas;
    Affine to_canvas; // From the view.
    double grain;     // The length of a pixel of the art, in the view.
    // A pixel for each of the art's would be too many. Each pixel of the output is then a whole
    // number of the canvas's, and even pixel art is filtered on its way there.
    bool is_coarse;
} Layout;

static inline bool layout_reduces(const Layout *layout) {
    return layout->canvas.width != layout->place.width ||
           layout->canvas.height != layout->place.height;
}

// Moves the origin of `transform` to the nearest pixel of the art, halves up.
static inline void snap_to_grain(Affine *transform, double grain) {
    if (grain == 1) {
        transform->e = floor(transform->e + 0.5);
        transform->f = floor(transform->f + 0.5);
    } else { // Dividing may leave a half a trace short.
        transform->e = floor(transform->e / grain + (0.5 + 0x1p-20)) * grain;
        transform->f = floor(transform->f / grain + (0.5 + 0x1p-20)) * grain;
    }
}

// Fails if the output is over a limit.
bool layout_resolve(const LayoutDesc *desc, int view_width, int view_height, const Limits *limits,
                    Layout *layout, Error *err);
