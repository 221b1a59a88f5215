// A feed takes the ticks that the parameters ask for from a source, turns each into a state, a
// picture or both on the pool, and hands them to a sink in order and at their pace. The four
// outputs are sinks, and so is a session's socket.
//
// Everything here, the sink's functions included, runs on the I/O thread.
#pragma once

#include "api/params/range.h"
#include "server/outputs/compressor.h"
#include "server/outputs/outputs.h"
#include "server/sources/source.h"

#include <math.h>

typedef struct Feed Feed;

static inline bool params_are_single(const Params *params) {
    return params->uses & (USE_FRAME | USE_STATE);
}

static inline bool params_have_start(const Params *params) {
    return !isnan(params->from) || !isnan(params->from_tick);
}

// No function of a sink is called from within feed_start, feed_resume or feed_stop.
typedef struct Sink {
    // Optional: the source is open and the parameters fit it. `document` lasts until `end`.
    // Returning false, with `err`, fails the feed.
    bool (*begin)(struct Sink *sink, const Document *document, const Range *range,
                  int64_t first_item, Error *err);
    // Borrows the item, but may take its picture's bytes. Returns whether there is room for more:
    // if not, no new work starts until feed_resume, though items under way still arrive.
    bool (*put)(struct Sink *sink, Item *item);
    // Optional: the next item is of a tick that a session or the clock has not reached.
    void (*wait)(struct Sink *sink);
    // The last call, after which the feed is gone. `errors` is NULL if the range is whole, or if
    // there is none and the session is over or a signed link has expired. After feed_stop it is
    // ERROR_CANCELLED, and for an endless feed when the server drains, ERROR_UNAVAILABLE.
    void (*end)(struct Sink *sink, const Errors *errors);
    // To have states come `deflated` too: the first two members of a Compressor.
    StateWrapper *wrap;
    bool deflates_alone;
} Sink;

// Takes `params`, leaving them empty, and keeps nothing of the request. An earlier stream has had
// the items up to `after_tick`, unless that is -1. NULL when memory runs out, and then nothing is
// taken and the sink is not called.
Feed *feed_start(Outputs *outputs, Request *request, Params *params, const SourceType *type,
                 Sink *sink, int64_t after_tick);
const Params *feed_params(const Feed *feed);
void feed_resume(Feed *feed);
void feed_stop(Feed *feed); // Cancels its work. No more items are put, and `end` follows.
