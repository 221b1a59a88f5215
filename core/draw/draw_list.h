// What one frame shows, back to front. One thread fills a list; after that any number may read it.
//
// Coordinates are the view's. Whatever cannot be seen is dropped on the way in, as is anything not
// finite. Running out of memory is sticky: draw freely, and look at draw_list_end.
#pragma once

#include "core/draw/image.h"
#include "core/draw/layout.h"
#include "core/draw/path/outline.h"
#include "core/draw/plugin.h"

typedef struct DrawList DrawList;

typedef enum Blend { BLEND_NORMAL, BLEND_ADD, BLEND_MULTIPLY, BLEND_SCREEN } Blend;

// How something is drawn.
typedef struct Paint {
    Affine transform; // From its own space to the view.
    Color tint;       // Multiplies, alpha too.
    double alpha;     // Multiplies as well; clamped to 0..1.
    Blend blend;
    bool nearest; // Else bilinear, and filtered below half its size.
    // The image is a tile whose opaque part fits into others', as a diamond or a hexagon does.
    // Smoothing its box, or filtering it for a coarse layout, would open seams there.
    bool interlocks;
} Paint;

// A source rectangle is transposed first, then flipped. A frame that is stored a quarter turn
// clockwise stands upright with ORIENT_TRANSPOSE | ORIENT_FLIP_Y.
enum { ORIENT_FLIP_X = 1, ORIENT_FLIP_Y = 2, ORIENT_TRANSPOSE = 4 };

typedef uint32_t GeneratedId; // From draw_list_generate; 0 is none.
typedef uint32_t LayerId;     // Of a group that has become a layer; 0 is none.

// Texels stretched over a box. It covers the pixels whose centres it contains, so boxes that share
// an edge leave no seam. When it is turned and not `nearest`, the edges that it shares with no
// other are smoothed. Sampling never reads outside `source`.
typedef struct Quad {
    const Image *image;    // Borrowed: it outlives the list, or is given to draw_list_keep.
    GeneratedId generated; // In place of `image`.
    IntRect source;
    unsigned orient;
    Rect box; // In the paint's own space.
} Quad;

DrawList *draw_list_create(void);       // NULL when memory runs out.
void draw_list_destroy(DrawList *list); // Accepts NULL.

// Starts a frame. A list that is used again keeps its storage.
void draw_list_begin(DrawList *list, const Layout *layout, Color background);
// False if memory ran out on the way.
bool draw_list_end(DrawList *list, Error *err);
// Whether what was drawn last is known to hide all that came before it.
bool draw_list_is_covered(const DrawList *list);
const Layout *draw_list_layout(const DrawList *list);
// The part of the view's plane in which drawing can show: the view, or more in a blur or a shadow.
Rect draw_list_seen(const DrawList *list);

// Lays a colour over the whole canvas. The paint's transform is not used.
void draw_wash(DrawList *list, const Paint *paint, Color color);
void draw_quad(DrawList *list, const Paint *paint, const Quad *quad);
// Fills `area` with a cell of size `period`, repeated both ways; one copy has its corner at
// `phase`. The quad's box is its place within the cell, and the rest of the cell is clear.
void draw_pattern(DrawList *list, const Paint *paint, const Quad *quad, Size period, Point phase,
                  Rect area);
// Antialiased. Copies the outline; one that has `failed` fails the list.
void draw_outline(DrawList *list, const Paint *paint, const Outline *outline, Color color);

// Names a generated texture for quads to use, copying `params`. Equal requests get the same id,
// and only what is seen is ever generated.
GeneratedId draw_list_generate(DrawList *list, const FlipbookTexture *texture,
                               const FlipbookParams *params);

typedef struct Generated {
    const FlipbookTexture *texture;
    FlipbookParams params; // Owned by the list.
    uint64_t key;          // A hash of both.
} Generated;

// All that were named, seen or not. The first has id 1.
const Generated *draw_list_generated(const DrawList *list, size_t *count);

// Holds a reference to `image` until the list is begun again or destroyed.
void draw_list_keep(DrawList *list, Image *image);

// Notes a character that no font has. The first few are kept, each once, for a warning.
void draw_list_note_missing(DrawList *list, uint32_t code_point);
const uint32_t *draw_list_missing(const DrawList *list, size_t *count);
