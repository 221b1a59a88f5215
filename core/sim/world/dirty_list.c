#include "core/sim/world/dirty_list.h"

// With more changes than this for each object, filling the caches anew costs little beside them.
enum { CHANGES_PER_OBJECT = 8, SPARE_CHANGES = 64 };

void dirty_list_append(Self self) {
    World *world = self.scene->world;
    DirtyList *list = &world->dirty;
    Handle handle = self_handle(self);
    // A generated texture gives its size to every object that shows it.
    if (self.object->type->generator ||
        list->changed.count > SPARE_CHANGES + CHANGES_PER_OBJECT * world->live_objects) {
        dirty_list_reset(world);
        return;
    }
    if (list->is_last_unread &&
        !memcmp(&list->changed.items[list->changed.count - 1], &handle, sizeof handle)) {
        return;
    }
    list->is_last_unread = ARRAY_PUSH(&list->changed, handle);
    if (!list->is_last_unread) {
        dirty_list_reset(world);
    }
}

DirtyMark dirty_list_mark(World *world) {
    DirtyList *list = &world->dirty;
    if (!list->is_open) {
        list->is_open = true;
        list->edition++;
        list->changed.count = 0;
    }
    list->is_last_unread = false;
    return (DirtyMark){list->edition, list->changed.count};
}
