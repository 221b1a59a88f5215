// Lists the objects that change, so that what is cached about many objects can be kept up to date
// at the cost of the changes alone. It is scratch, and records only while something is reading it.
//
// Whatever makes, destroys or writes to an object calls journal_note; property_set does so itself.
// Whatever changes objects wholesale, as physics does, is followed by journal_reset.
#pragma once

#include "core/sim/world/scene.h"

// How far one cache has read. Zero is a cache that holds nothing.
typedef struct JournalMark {
    uint64_t edition;
    uint32_t next; // An index into the journal's `changed`.
} JournalMark;

// Puts every cache out of date.
static inline void journal_reset(World *world) {
    world->journal.edition++;
    world->journal.is_open = false;
}

void journal_append(Self self); // For journal_note.

static inline void journal_note(Self self) {
    if (self.scene->world->journal.is_open) {
        journal_append(self);
    }
}

// For a cache that has just been filled from the world as it is.
JournalMark journal_mark(World *world);

// False if the cache must be filled anew.
static inline bool journal_reaches(const World *world, JournalMark mark) {
    return world->journal.is_open && mark.edition == world->journal.edition;
}

// Gives the object of the first change after the mark, and moves the mark past it. False at the
// end.
static inline bool journal_read(World *world, JournalMark *mark, Handle *out) {
    Journal *journal = &world->journal;
    if (mark->next == journal->changed.count) {
        return false;
    }
    *out = journal->changed.items[mark->next++];
    journal->is_last_unread &= mark->next < journal->changed.count;
    return true;
}
