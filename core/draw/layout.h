// How a document's view becomes an output of another size.
#pragma once

#include "core/base/limits.h"
#include "core/draw/geometry.h"

typedef enum Fit { FIT_CONTAIN, FIT_COVER, FIT_FILL } Fit;

// Zero asks for the view's own size. With only one of `width` and `height`, the other follows.
typedef struct LayoutDesc {
    double scale;
    int width, height;
    Fit fit;
} LayoutDesc;

typedef struct Layout {
    int view_width, view_height;
    int width, height; // Of the output.
    IntRect place;     // Of the canvas in the output. Around it there is only background.
    // What is drawn: as much of the view as shows. It has the size of `place`, or is larger along
    // an axis that is then reduced by area.
    IntRect canvas;
    Affine to_canvas; // From the view.
} Layout;

static inline bool layout_reduces(const Layout *layout) {
    return layout->canvas.width != layout->place.width ||
           layout->canvas.height != layout->place.height;
}

// Fails if the output is over a limit.
bool layout_resolve(const LayoutDesc *desc, int view_width, int view_height, const Limits *limits,
                    Layout *layout, Error *err);
