// Whether a queue has room. Plain arithmetic on a clock that the caller reads.
//
// A queue is bounded twice. The count bounds a burst. But a count that suits cheap frames is
// minutes of slow ones, so a queue that stays crowded is also held to what it has lately served in
// --max-queue-ms. What a request will cost need not be known.
#pragma once

#include "server/base/config.h"

// Zero is empty.
typedef struct Admission {
    int64_t count;
    int64_t period_began_ns; // While it is crowded; else 0.
    int64_t periods;         // Whole ones, since it became crowded.
    int64_t served, served_before;
} Admission;

// If not, gives an ERROR_BUSY.
bool admission_has_room(Admission *queue, const Config *config, int64_t now_ns, Error *err);
void admission_enter(Admission *queue, const Config *config, int64_t now_ns);
void admission_leave(Admission *queue, const Config *config);
