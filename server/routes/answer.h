// What the outputs' handlers share: headers, and the ways to answer without rendering. I/O thread.
#pragma once

#include "server/outputs/outputs.h"
#include "server/routes/table.h"

// Whether, and for how long, the answer to a request may be kept.
typedef struct Freshness {
    bool is_cacheable; // If not, the rest is zero.
    Digest key;
    int max_age_s;
    bool is_public; // A CDN may keep it, although the server has a token.
} Freshness;

// Calls `then`, once a source that can be cached is known to exist; or else answers the request.
void answer_confirm_source(Request *request, void (*then)(Request *request));
// Works out the freshness. Returns true if it has answered: with 304, or from the cache.
bool answer_from_cache(Request *request, Freshness *freshness);

// Adds the headers of an answer, all but its type. `answer->bytes` is not looked at.
void answer_describe(Request *request, const Freshness *freshness, const Answer *answer,
                     bool is_hit);
// The whole answer, whose bytes it shares. Without a `timing` it counts as a hit.
void answer_send(Request *request, const Freshness *freshness, const Answer *answer,
                 const Timing *timing);

static inline Outputs *answer_outputs(const Request *request) {
    return request->context;
}
