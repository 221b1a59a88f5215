// Which ticks the parameters ask for.
#pragma once

#include "api/params/params.h"

#define RANGE_ENDLESS INT64_MAX

// Item k lies at the tick nearest to `origin` + k × `stride`.
typedef struct Range {
    double origin, stride; // In ticks.
    int64_t count;         // Or RANGE_ENDLESS. 1 for a frame or a state.
    double fps;            // Items a second.
    double duration_ms;    // From the start to the end, if there is one.
} Range;

// `now` is the tick that counts where none is given: 0 for a document. Checks the limits on items
// and, unless the source `is_live`, on the tick.
bool range_resolve(const Params *params, const Document *document, int64_t now, bool is_live,
                   Range *range, Error *err);

int64_t range_tick(const Range *range, int64_t item);
// The first item that lies after `tick`; it may be `count` or more.
int64_t range_item_after(const Range *range, int64_t tick);

// The movie that holds the range, for a format that is one. Fails if it is over a limit.
bool range_movie(const Range *range, const Params *params, const Document *document,
                 MovieDesc *movie, Error *err);
