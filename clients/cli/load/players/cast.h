// Who plays a match of some document, how they are seated, and which keys they press.
#pragma once

#include "clients/cli/load/plan.h"
#include "core/base/blob.h"

typedef enum Seating {
    SEATING_NONE,  // Their input still reaches the document's rules and scripts.
    SEATING_SPAWN, // Of the prefab.
    SEATING_JOIN_COMMAND,
    SEATING_PRESENCE, // The server joins a player whose socket opens.
    SEATING_OWN_STEP, // That of --join.
} Seating;

// Zero is empty.
typedef struct Cast {
    Texts players;      // A name for each bot of a match.
    Texts keys;         // At least one, and at most CAST_KEYS_MAX.
    Seating seating;    // Of the bots after the `named`.
    uint32_t named;     // The first so many players are named by the document's own controllers.
    const char *prefab; // The first that has a controller, or NULL.
    bool hears_join;    // The document has a rule for `join`.
    const char *join;   // The step of --join, or NULL.
    double width, height;
    Value document;
    Arena arena;
} Cast;

enum { CAST_KEYS_MAX = 64 };

// `text` is the document, in which a map that is not JSON counts as empty. False when memory runs
// out. Call cast_free either way.
bool cast_find(Cast *cast, const LoadPlan *plan, const Blob *text);
// Writes the step that seats a player. False if they need none.
bool cast_write_join(const Cast *cast, uint32_t player, Buffer *step);
void cast_describe(const Cast *cast, Buffer *out);
void cast_free(Cast *cast);
