// Plays a GIF or an APNG as a browser would, through giflib and libpng.
#pragma once

#include "core/codec/movie.h"
#include "core/draw/color.h"
#include "core/draw/geometry.h"

typedef struct PlayedFrame {
    Color *pixels; // The whole canvas.
    IntRect area;  // What the file stores of it.
    double delay_ms;
    bool has_clear_index, erases;  // Of a GIF.
    bool table_has_all_that_shows; // Of a GIF's frame that follows one that erases.
} PlayedFrame;

typedef struct Played {
    ARRAY(PlayedFrame) frames;
    int plays; // 0 for ever.
    size_t size;
} Played;

Played play_movie(const MovieDesc *desc, const Buffer *file);
void played_free(Played *played);
