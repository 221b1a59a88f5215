// Outlines that are filled with a colour, a gradient or a picture.
#pragma once

#include "core/draw/draw_list.h"

typedef struct Ink {
    Color color;
    const char
        *gradient; // CSS, in place of the colour; or NULL. What is no gradient draws nothing.
    Rect box;      // What the gradient is laid over, in the paint's own space.
} Ink;

// As draw_outline. The list keeps no pointer to the ink's text.
void draw_inked(DrawList *list, const Paint *paint, const Outline *outline, const Ink *ink);
// Fills the outline with the quad's texels. It should lie within the quad's box: further out, the
// outermost texels go on.
void draw_quad_clipped(DrawList *list, const Paint *paint, const Quad *quad, const Outline *clip);
// The part of a quad that lies in `window`. Its edges are as those of a whole quad.
void draw_quad_part(DrawList *list, const Paint *paint, const Quad *quad, Rect window);
