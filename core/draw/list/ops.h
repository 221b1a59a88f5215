// The inside of a draw list: what core/draw writes and core/raster reads. Everything is in pixels
// of the canvas.
//
// A DrawStyle is all of a drawn thing but its position: texels or edges, their mapping to pixels,
// tint and blend. A DrawOp puts a style at a whole pixel. Clipping and sampling are worked out once
// for each style, and a crowd of sprites or a layer of tiles shares a few styles.
#pragma once

#include "core/base/arena.h"
#include "core/base/maths.h"
#include "core/base/values/atoms.h"
#include "core/draw/draw_list.h"
#include "core/draw/gradient/ramp.h"
#include "core/draw/ink.h"
#include "core/draw/list/blur.h"
#include "core/draw/missing.h"
#include "core/draw/stencil.h"

enum {
    STRIP_ROWS = 64, // Ops are binned by strips of the canvas.
    // A style is cut off this far outside the canvas, so a smaller one is the same wherever it is.
    STYLE_MARGIN = 192,
    EDGE_BITS = 12,
    EDGE_ONE = 1 << EDGE_BITS, // A pixel, in the units of an Edge.
    LAYER_ID_BITS = 24,
};

// The blends within a layer that only multiply what is there: by the source's alpha, by what that
// leaves of 1, or by the source channel by channel.
enum { BLEND_MASK = BLEND_SCREEN + 1, BLEND_ERASE, BLEND_MODULATE };

typedef enum StyleKind {
    STYLE_FILL,     // Its whole box, in one colour.
    STYLE_UPRIGHT,  // Its whole box, from texels whose rows and columns run along the canvas's.
    STYLE_TURNED,   // The pixels between its `slabs`, from texels.
    STYLE_OUTLINE,  // What its edges enclose, in one colour.
    STYLE_GROUP,    // Its members, laid on one another first.
    STYLE_GRADIENT, // What its edges enclose, or without any its whole box, from a ramp.
    STYLE_CLIPPED,  // What its edges enclose, from texels.
    STYLE_STAMPS,   // What its stamps cover, in one colour.
    STYLE_ROUNDED,  // A circle, an ellipse or a rounded box, in its colour and under its stroke.
} StyleKind;

enum {
    // A bit for each edge that is smoothed: the low and high of the first slab, then the second's.
    FINISH_SMOOTH = 15,
    FINISH_AVERAGED = 16, // Each pixel averages the texels under it.
};

// The space between two parallel edges of a turned quad, which is where two slabs cross. It
// holds column x of the canvas's row y if floor(low + slope y) <= x < floor(high + slope y).
typedef struct Slab {
    double low, high, slope;
} Slab;

// Part of an outline, measured from its style's top left and inside its box.
typedef struct Edge {
    int32_t x0, y0, x1, y1;
} Edge;

enum { ROUNDED_ONE = 256 }; // A pixel, in the units of a Rounded.

// All that lies within some distance of a rectangle, its core. A circle's core is a point. For an
// ellipse, distance is measured from its edge, which counts as `core_y` away.
typedef struct Rounded {
    float core_x, core_y; // Half its sides, or an ellipse's longer radius and its shorter.
    // The distances at which coverage has fallen to 0: for the stroke's two edges and the fill's.
    int32_t inner, middle, outer;
    Pixel stroke;
    uint32_t is_ellipse; // A whole word, so that there is no padding to hash.
    IntRect inside;      // Pixels of the style's box that the fill is known to cover wholly.
} Rounded;

// A stencil, with its top left measured from its style's.
typedef struct Stamp {
    const Stencil *stencil;
    int x, y;
} Stamp;

typedef struct DrawStyle {
    // From a pixel's column and row in the box to the point that it samples, in texels from the top
    // left of `source`; or to a ramp's (u, v); or to its place from the centre of a Rounded.
    Affine to_texel;
    uint64_t content; // The key of the texture, or of the edges.
    IntRect source;
    int width, height;
    int period_x, period_y; // If not 0, texels repeat at this distance, with clear ones between.
    Pixel tint;             // Multiplies the texels, or is the colour.
    uint8_t kind, blend;    // StyleKind and Blend.
    bool nearest;
    uint8_t finish; // FINISH_ bits, for STYLE_TURNED.
    union {
        Slab slabs[2];
        Rounded rounded; // Hashed into `content`.
    };

    uint64_t key; // A hash of all the above. What follows does not tell styles apart.
    const Image *image;
    GeneratedId generated;
    uint32_t first_edge, edge_count; // A group counts its members' edges.
    uint32_t first_stamp, stamp_count;
    uint32_t first_member, member_count;
    uint32_t ramp;  // An index into the list's.
    bool solid : 1; // Known to hide all that is behind its box.
    bool
        sparse : 1; // Known to cover little of its box, so that what it hides is not worth finding.
    LayerId layer : LAYER_ID_BITS; // In place of `image`.
} DrawStyle;

typedef struct DrawOp {
    IntRect box; // Has its style's size, and meets the canvas.
    uint32_t style;
} DrawOp;

// The ops that may show in STRIP_ROWS rows, back to front.
typedef struct Strip {
    uint32_t first, count; // In `binned`.
    uint32_t floor;        // An op that fills the strip and hides all earlier ones.
    bool floored;          // Whether there is such an op.
    uint64_t area;         // Of their boxes within the strip, summed.
} Strip;

// Ops that are sorted into strips, to be drawn on an area of the canvas.
typedef struct Bins {
    IntRect area; // The first strip starts at its top.
    uint32_t first_strip;
} Bins;

// A group that is made into a texture. Its ops and area are on the canvas that it had while open.
typedef struct DrawLayer {
    uint64_t key; // A hash of all that shapes its pixels.
    Bins bins;
    BoxFilter blur[2]; // Along its rows, and down its columns. With either, its sides are whole
                       // BLUR_LINES.
    bool is_silhouette;
    int level; // 0, or one more than the highest of the layers that it shows.
} DrawLayer;

typedef struct Corners {
    Point from, to;
} Corners;

// A small upright quad and the op that was made of it, which draw_quad repeats for its like.
typedef struct CachedQuad {
    Paint paint;
    Quad quad;
    Corners corners;
    DrawOp op;
} CachedQuad;

// Whether a frame's outermost texels are clear.
typedef struct Rim {
    uint64_t key; // Of the image and the frame.
    bool is_clear;
} Rim;

typedef struct Extent {
    float from, to;
} Extent;

// A line on which turned styles have edges.
typedef struct Seam {
    uint64_t line;        // A hash of where it lies, or 0 in a free slot.
    double column, slope; // As the first of those styles has it.
    Extent sides[2];      // How far along it they reach, on its right and on its left.
} Seam;

enum { RECENT_BITS = 9 };

struct DrawList {
    Layout layout; // While a group is open, this and `seen` are the group's.
    Rect seen;
    Pixel background;
    bool failed;

    ARRAY(DrawOp) ops;
    ARRAY(DrawStyle) styles;
    ARRAY(Edge) edges;
    ARRAY(Ramp) ramps;
    RampPieces ramp_pieces;
    ARRAY(DrawOp) members; // Of groups, where each group was first put.
    ARRAY(DrawLayer) layers;
    double layer_pixels;
    // Closing seams changes styles, so those that are smooth are not shared across a group's ends.
    uint32_t first_open_style;
    Bins bins;             // Of `ops`.
    ARRAY(Strip) strips;   // The layers', and then those of `ops`.
    ARRAY(DrawOp) binned;  // The same again, strip after strip.
    uint32_t smooth_count; // At least the ops that have FINISH_SMOOTH.
    ARRAY(Seam) seams;     // A hash table.
    ARRAY(CachedQuad) cached_quads;
    // Direct-mapped caches, indexed by recent_slot.
    uint32_t recent_styles[1 << RECENT_BITS]; // Indices, perhaps stale.
    uint16_t recent_quads[1 << RECENT_BITS];  // Indices plus 1, or 0.
    uint32_t recent_levels[1 << RECENT_BITS]; // Indices into `kept`, perhaps stale.
    uint32_t recent_ramps[1 << RECENT_BITS];  // Indices, perhaps stale.
    uint32_t recent_layers[1 << RECENT_BITS]; // Indices, perhaps stale.
    Rim recent_rims[1 << RECENT_BITS];
    int64_t scan_budget; // Texels that may still be read to learn that a style is solid.

    ARRAY(Generated) generated;
    Atoms generated_keys; // The atom of a request's key is its id.
    Arena params;

    ARRAY(Stamp) stamps;
    ARRAY(Stencil *) stencils;
    size_t stencil_bytes;
    uint16_t recent_stencils[8192]; // Indices by key, perhaps stale or cut short.

    ARRAY(Image *) kept;
    Missing missing;
};

// Whether a box that meets the canvas is sure not to have been cut at the margin.
static inline bool box_is_small(IntRect box) {
    return box.width < STYLE_MARGIN && box.height < STYLE_MARGIN;
}

static inline bool style_is_small(const DrawStyle *style) {
    return box_is_small((IntRect){0, 0, style->width, style->height});
}

// For an upright style: whether the rows of its source run down the canvas.
static inline bool style_is_crossed(const DrawStyle *style) {
    return style->to_texel.b != 0 || style->to_texel.c != 0;
}

// Whether each pixel shows one texel, and its neighbours the texel's neighbours.
static inline bool style_is_unscaled(const DrawStyle *style) {
    const Affine *m = &style->to_texel;
    return style->kind == STYLE_UPRIGHT && style->nearest && !style->period_x && m->a == 1 &&
           m->d == 1 && m->e >= 0 && m->e < style->source.width - style->width + 1 && m->f >= 0 &&
           m->f < style->source.height - style->height + 1;
}

// Whether it hides all that it covers, should its texels be opaque.
static inline bool style_hides_if_opaque(const DrawStyle *style) {
    return style->blend == BLEND_NORMAL && style->tint >= COLOR_BLACK &&
           style->period_x <= style->source.width && style->period_y <= style->source.height;
}

// Whether it changes what lies under its clear pixels too.
static inline bool style_acts_where_clear(const DrawStyle *style) {
    return style->blend == BLEND_MASK || style->blend == BLEND_MODULATE;
}

// Where a group was first put on the canvas: the box around its members.
IntRect group_box(const DrawList *list, const DrawStyle *group);

// The rest is for core/draw.

uint64_t style_hash(const DrawStyle *style); // What its `key` is to be.
// Sets `style->key`, and adds an op that draws it at `box`. Returns whether the style is new.
bool ops_add_style(DrawList *list, DrawStyle *style, IntRect box);

// Sets what a style at `box` takes from the ink's gradient. False if there is nothing to draw.
bool ops_aim_gradient(DrawList *list, const Paint *paint, const Ink *ink, IntRect box,
                      DrawStyle *style);
// Adds the outline's edges, and makes `style`, whose tint is set, a STYLE_OUTLINE or a STYLE_FILL
// of them at `box`. False if nothing of it shows.
bool ops_add_edges(DrawList *list, const Paint *paint, const Outline *outline, DrawStyle *style,
                   IntRect *box);

static inline size_t recent_slot(uint64_t hint) {
    return (hint * 0x9E3779B97F4A7C15U) >> (64 - RECENT_BITS);
}

// Makes the edges sharp at which the turned styles of these ops meet. False when memory runs out.
bool seams_close(DrawList *list, uint32_t first_op, uint32_t end_op);
// Sorts the ops from `first_op` on into new strips of the bins' area. False when memory runs out.
bool ops_bin(DrawList *list, uint32_t first_op, Bins *bins);

// `color` under a paint's tint and alpha.
static inline Pixel paint_color(const Paint *paint, Color color) {
    if (paint->alpha >= 1 && (paint->tint & color) == COLOR_WHITE) {
        return COLOR_WHITE;
    }
    color = color_multiply(color, paint->tint);
    unsigned alpha = (unsigned)(color_channel(color, 3) * maths_clamp(paint->alpha, 0, 1) + 0.5);
    return color_premultiply((color & ~COLOR_BLACK) | alpha << 24);
}

// Rounds to 1/65536 of a pixel, so that the order in which a caller did its sums can neither move
// an edge across a pixel's centre nor make two styles of one.
static inline double canvas_snap(double position) {
    return position + 0x1.8p36 - 0x1.8p36;
}

// The pixel that holds `position`, along an axis of `size` pixels and its margins.
static inline int canvas_floor(double position, int size) {
    return (int)(maths_clamp(position, -STYLE_MARGIN, size + STYLE_MARGIN) + STYLE_MARGIN) -
           STYLE_MARGIN;
}

// The pixels touched from `low` to `high`, margins included. False if none is on the canvas.
bool canvas_enclose(const Layout *layout, Point low, Point high, IntRect *box);
