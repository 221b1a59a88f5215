// The `texture` and `frame` of the types that show a picture.
#pragma once

#include "core/model/assets/assets.h"
#include "core/sim/world/scene.h"

// Begins the own struct of each such type.
typedef struct Textured {
    Atom texture;
    double frame; // An index.
} Textured;

// Reads a number or a name, in a form that frame_resolve checks and turns into an index.
extern const Kind KIND_FRAME;

// The index that such a value, or a plain number, means in `texture`.
bool frame_resolve(const Document *document, const Atoms *atoms, Atom texture, double frame,
                   uint32_t *index, Error *err);

bool textured_set_texture(Self self, double texture, Error *err);
bool textured_set_frame(Self self, double frame, Error *err);
// Takes a frame that is known to exist, and follows its pivot.
void textured_show(Self self, Atom texture, uint32_t frame);

// clang-format off
#define TEXTURED_PROPERTIES_WITH(flags_)                                        \
    {FIELD(Textured, texture, "texture", KIND_TEXTURE), .flags = (flags_),      \
     .set = textured_set_texture},                                              \
    {FIELD(Textured, frame, "frame", KIND_FRAME), .max = INT32_MAX,             \
     .phase = PHASE_FRAME, .set = textured_set_frame}
// clang-format on
#define TEXTURED_PROPERTIES TEXTURED_PROPERTIES_WITH(PROPERTY_REQUIRED)

// Begins the own struct of a type that fills a box of any size with its frame.
typedef struct Panel {
    Textured textured;
    Size size; // Where it is NO_VALUE, the frame's.
} Panel;

Size panel_size(Self self);
double panel_width(Self self);
double panel_height(Self self);

#define PANEL_SIDE(side)                                                                   \
    {                                                                                      \
        FIELD(Panel, size.side, #side, KIND_NUMBER), .initial = NO_VALUE, .max = INFINITY, \
                                                     .get = panel_##side                   \
    }
#define PANEL_PROPERTIES TEXTURED_PROPERTIES, PANEL_SIDE(width), PANEL_SIDE(height)

// Finds the frame that a document gives by number or name. An error calls the sheet `texture`.
bool sheet_pick_frame(const Sheet *sheet, const char *texture, const Value *frame, uint32_t *index,
                      Error *err);

Size textured_size(Self self); // Of the frame; 0 if its texture is gone.
// The frame to draw with `paint`; a generated texture is named in the canvas's list. False if it is
// gone.
bool textured_frame(Self self, Canvas *canvas, const Paint *paint, Frame *out);

// `paint`, with the filter of the frame's asset.
static inline Paint frame_paint(const Frame *frame, const Paint *paint) {
    Paint own = *paint;
    own.nearest = frame->filter ? frame->filter == FILTER_NEAREST : own.nearest;
    return own;
}
