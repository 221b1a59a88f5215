// What a movie asks of each format.
#pragma once

#include "core/codec/movie.h"
#include "core/codec/movie/still.h"

// One frame to write, between its neighbours.
typedef struct Shot {
    const MovieDesc *desc;
    const Still *previous; // NULL for the first.
    const Still *still;
    const Still *next; // NULL for the last.
    int64_t delay;     // In the format's units.
} Shot;

struct MovieWriter {
    const char *name;
    double unit_ms;
    int64_t shortest_delay; // In units. Browsers show a frame with a shorter one for 100 ms.
    int64_t longest_delay;
    bool is_written_last; // No byte of the file is known before the last frame.
    bool is_video;        // ffmpeg encodes it, at a constant rate and to be played once.
    bool (*check)(const MovieDesc *desc, Error *err); // For its own limits; may be NULL.
    size_t state_size;                                // Of `self`, which starts as zero.
    // The first shot begins the file, and the last ends it.
    bool (*write)(void *self, const Shot *shot, const Halt *halt, Buffer *out, Error *err);
    void (*release)(void *self); // Frees what `self` holds.
};
