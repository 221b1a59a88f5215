// Turns the changes from frame to frame into a GIF's colour tables and indices: exactly where 256
// colours suffice, and otherwise through a palette that is kept for as long as it fits.
#pragma once

#include "core/codec/movie/palette.h"
#include "core/codec/movie/writer.h"

enum { INDEXED_COLORS_MAX = 256 };

// COLOR_CLEAR among the colours leaves a pixel as it is.
typedef struct Indexed {
    IntRect area;
    ARRAY(uint8_t) indices; // Of the area, by rows.
    Color colors[INDEXED_COLORS_MAX];
    int color_count;
    bool erases; // The area must be cleared before the next frame is drawn.
} Indexed;

// How far a palette's colours were from the true ones, as palette_distance has it.
typedef struct Loss {
    int64_t sum, pixels;
    int32_t worst;
} Loss;

// Zero is ready for a movie's first frame.
typedef struct Indexer {
    bool dithers; // Where a palette is needed.
    Indexed frame;
    Color *shown;   // The whole picture, as a reader has it.
    IntRect erased; // Since the previous frame.
    Palette *palette;
    bool is_approximate; // Some of what shows has come from the palette.
    Loss loss_when_fitted;
    int64_t most_changed; // Pixels in one frame, since the picture last came to rest.
    int64_t loss_alone;   // The sum that the picture had as a GIF by itself, when last tried.
} Indexer;

// Fills in `indexer->frame`.
bool indexer_take(Indexer *indexer, const Shot *shot, const Halt *halt, Error *err);
void indexer_free(Indexer *indexer);
