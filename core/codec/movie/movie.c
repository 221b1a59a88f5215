#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/codec/movie/writer.h"

#include <assert.h>
#include <math.h>

// A frame is written when the next arrives, since a GIF's says what to erase for its successor.
enum { STILLS = 3 };

struct Movie {
    MovieDesc desc;
    void *state;
    Still stills[STILLS]; // Frame n is at n % STILLS.
    int64_t added;
};

// When frame `index` begins, in the format's units. Rounding these instants, and not the delays
// between them, is what makes the delays add up.
static int64_t start_of(const Movie *movie, int64_t index) {
    const MovieDesc *desc = &movie->desc;
    double unit = desc->writer->unit_ms, shortest = (double)desc->writer->shortest_delay;
    double total = round(desc->duration_ms / unit);
    if (index == desc->frames) {
        return (int64_t)total;
    }
    // A last frame that would be too short borrows from those before it, if they have time to lend.
    double start = maths_min(round((double)index * 1000 / desc->fps / unit), total);
    double latest = total - shortest * (double)(desc->frames - index);
    return (int64_t)maths_min(start, maths_max(latest, shortest * (double)index));
}

bool movie_check(const MovieDesc *desc, Error *err) {
    const MovieWriter *writer = desc->writer;
    double longest_ms = (double)(writer->longest_delay - 1) * writer->unit_ms;
    double last_ms = desc->duration_ms - (double)(desc->frames - 1) * 1000 / desc->fps;
    if (last_ms > longest_ms || (desc->frames > 1 && 1000 / desc->fps > longest_ms)) {
        return error_set(err, ERROR_PARAMETER,
                         "%s cannot show a frame for more than %.0f s: raise fps", writer->name,
                         floor(longest_ms / 1000));
    }
    return !writer->check || writer->check(desc, err);
}

Movie *movie_create(const MovieDesc *desc, Error *err) {
    if (!movie_check(desc, err)) {
        return NULL;
    }
    Movie *movie = MEM_NEW(Movie);
    if (!movie || !(movie->state = mem_zeroed(1, desc->writer->state_size))) {
        mem_free(movie);
        error_no_memory(err);
        return NULL;
    }
    movie->desc = *desc;
    return movie;
}

void movie_destroy(Movie *movie) {
    if (!movie) {
        return;
    }
    movie->desc.writer->release(movie->state);
    mem_free(movie->state);
    for (int i = 0; i < STILLS; i++) {
        still_free(&movie->stills[i]);
    }
    mem_free(movie);
}

static bool write_frame(Movie *movie, int64_t index, const Halt *halt, Buffer *out, Error *err) {
    Shot shot = {
        .desc = &movie->desc,
        .previous = index > 0 ? &movie->stills[(index - 1) % STILLS] : NULL,
        .still = &movie->stills[index % STILLS],
        .next = index + 1 < movie->desc.frames ? &movie->stills[(index + 1) % STILLS] : NULL,
        .delay = start_of(movie, index + 1) - start_of(movie, index),
    };
    return halt_check(halt, err) &&
           movie->desc.writer->write(movie->state, &shot, halt, out, err) &&
           (!out->failed || error_no_memory(err));
}

bool movie_add(Movie *movie, const Rope *rgba, const Halt *halt, Buffer *out, Error *err) {
    const MovieDesc *desc = &movie->desc;
    int64_t index = movie->added++;
    assert(index < desc->frames && rgba->size == sizeof(Color) * desc->width * desc->height);
    if (!still_assign(&movie->stills[index % STILLS], rgba, desc->width)) {
        return error_no_memory(err);
    }
    return (index == 0 || write_frame(movie, index - 1, halt, out, err)) &&
           (index + 1 < desc->frames || write_frame(movie, index, halt, out, err));
}
