// Lists the objects that change, so that what is cached about many objects can be kept up to date
// at the cost of the changes alone. It is scratch, and records only while something is reading it.
//
// Whatever makes, destroys or writes to an object calls dirty_list_note; property_set does so
// itself. Whatever changes objects wholesale, as physics does, is followed by dirty_list_reset.
#pragma once

#include "core/sim/world/scene.h"

// How far one cache has read. Zero is a cache that holds nothing.
typedef struct DirtyMark {
    uint64_t edition;
    uint32_t next; // An index into the list's `changed`.
} DirtyMark;

// Puts every cache out of date.
static inline void dirty_list_reset(World *world) {
    world->dirty.edition++;
    world->dirty.is_open = false;
}

void dirty_list_append(Self self); // For dirty_list_note.

static inline void dirty_list_note(Self self) {
    if (self.scene->world->dirty.is_open) {
        dirty_list_append(self);
    }
}

// For a cache that has just been filled from the world as it is.
DirtyMark dirty_list_mark(World *world);

// False if the cache must be filled anew.
static inline bool dirty_list_reaches(const World *world, DirtyMark mark) {
    return world->dirty.is_open && mark.edition == world->dirty.edition;
}

// Gives the object of the first change after the mark, and moves the mark past it. False at the
// end.
static inline bool dirty_list_read(World *world, DirtyMark *mark, Handle *out) {
    DirtyList *list = &world->dirty;
    if (mark->next == list->changed.count) {
        return false;
    }
    *out = list->changed.items[mark->next++];
    list->is_last_unread &= mark->next < list->changed.count;
    return true;
}
