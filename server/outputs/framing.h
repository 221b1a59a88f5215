// What surrounds the items of a stream, in each format that has such a thing.
#pragma once

#include "server/outputs/feed.h"

// A text that is NULL is left out.
typedef struct Framing {
    const char *media_type; // In place of the format's plain one.
    const char *opening, *closing;
    void (*write_head)(Buffer *out, const Item *item);
    const char *tail;   // Of each item.
    StateWrapper *wrap; // Writes a state with that head and tail.
    const char *heartbeat;
    const char *error_head; // Before the JSON that ends a failed stream; NULL if there is none.
} Framing;

extern const Framing FRAMINGS[FORMAT_COUNT];
