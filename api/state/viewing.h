// What a StateWriter keeps for a reader who has a view. For the files of this folder.
#pragma once

#include "core/sim/look.h"

typedef struct Viewing {
    const char *name, *player; // Borrowed. Without a `name` there is no view.
    Sight sight;
    Error failure; // Once it has a code, nothing more is shown.

    // The hashes of the ids that the reader knows of: those in their last state, and those spawned
    // in sight since. The first `sorted` are in order.
    ARRAY(uint64_t) known;
    uint32_t sorted;
    bool has_known;
    ARRAY(bool) events; // From viewing_judge_events, by the index of the event.
} Viewing;

void viewing_free(Viewing *viewing);

// These return false after a failure.

// Judges the current scene for a state, which the reader is then taken to know.
bool viewing_look(Viewing *viewing, World *world);
// Says of each of the world's events from `first` on whether all its objects are shown.
bool viewing_judge_events(Viewing *viewing, World *world, uint32_t first);

// After viewing_look: whether the value of a property is the id of an object that is not shown.
bool viewing_hides_value(const Viewing *viewing, const Property *row, double value);

// NULL for a reader without a view.
static inline const Sight *viewing_sight(const Viewing *viewing) {
    return viewing->name ? &viewing->sight : NULL;
}
