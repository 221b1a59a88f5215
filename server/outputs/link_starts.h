// When each signed link to a paced stream was first opened here. A link that runs behind its
// session can have got no further than the clock has since then, whatever Last-Event-ID claims.
// Forgetting a link only sends its readers back to its start. For the I/O thread.
#pragma once

#include "server/base/digest.h"

typedef struct LinkStart {
    int64_t at_ns;
    bool was_clocked; // If not, it began at the session's present, and has no delay to keep.
} LinkStart;

// The first opening of the link with this signature, which is `present` if none is known.
LinkStart link_starts_note(Lru *starts, const char *signature, LinkStart present);
void link_starts_free(Lru *starts);
