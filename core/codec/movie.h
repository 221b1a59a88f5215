// Animations and videos, encoded as the frames arrive. One thread at a time may use a movie.
#pragma once

#include "core/base/blob.h"
#include "core/base/halt.h"

typedef struct Movie Movie;

typedef struct MovieWriter MovieWriter; // A format: see movie/writer.h.

extern const MovieWriter APNG_WRITER, GIF_WRITER, WEBP_WRITER, MP4_WRITER, WEBM_WRITER;

typedef struct MovieDesc {
    const MovieWriter *writer;
    int width, height;
    int64_t frames;
    double fps;
    double duration_ms; // What the delays add up to; the last frame's makes up the difference.
    int plays;          // 0 for ever.
    bool transparent;   // Whether a frame may have pixels that are not opaque.
    bool best;          // APNG and WebP: smaller and slower.
    bool dither;        // GIF.
    int quality;        // 1 to 100. 0 is a video's default, and for a WebP lossless.
    const char *ffmpeg; // For a video: the program's path, borrowed; NULL if there is none.
    int threads;        // That ffmpeg may use.
} MovieDesc;

bool movie_check(const MovieDesc *desc, Error *err); // Whether such a movie can be written.
Movie *movie_create(const MovieDesc *desc, Error *err);
void movie_destroy(Movie *movie); // Accepts NULL.
// Takes the next frame, as PICTURE_RGBA gives it, and appends to `out` the bytes that are ready.
// With the last frame the file is complete. For a video, this and movie_destroy wait for ffmpeg,
// and the threads that have called must outlive the movie.
bool movie_add(Movie *movie, const Rope *rgba, const Halt *halt, Buffer *out, Error *err);
