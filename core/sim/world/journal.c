#include "core/sim/world/journal.h"

// With more changes than this for each object, filling the caches anew costs little beside them.
enum { CHANGES_PER_OBJECT = 8, SPARE_CHANGES = 64 };

void journal_append(Self self) {
    World *world = self.scene->world;
    Journal *journal = &world->journal;
    Handle handle = self_handle(self);
    // A generated texture gives its size to every object that shows it.
    if (self.object->type->generator ||
        journal->changed.count > SPARE_CHANGES + CHANGES_PER_OBJECT * world->live_objects) {
        journal_reset(world);
        return;
    }
    if (journal->is_last_unread &&
        !memcmp(&journal->changed.items[journal->changed.count - 1], &handle, sizeof handle)) {
        return;
    }
    journal->is_last_unread = ARRAY_PUSH(&journal->changed, handle);
    if (!journal->is_last_unread) {
        journal_reset(world);
    }
}

JournalMark journal_mark(World *world) {
    Journal *journal = &world->journal;
    if (!journal->is_open) {
        journal->is_open = true;
        journal->edition++;
        journal->changed.count = 0;
    }
    journal->is_last_unread = false;
    return (JournalMark){journal->edition, journal->changed.count};
}
