#include "core/sim/world/directory.h"

#include <stdlib.h>

// What one atom names. Each index is stored plus one, so that zero means none.
typedef struct Listing {
    Handle holder;        // The newest object with this id, which may be dead.
    uint32_t first, last; // Entries of the group.
    uint32_t player;
} Listing;

static const Listing *listing_of(const Directory *directory, Atom name) {
    static const Listing NOTHING;
    return name < directory->listings.count ? &directory->listings.items[name] : &NOTHING;
}

static Listing *make_listing(Directory *directory, Atom name) {
    size_t count = directory->listings.count;
    bool there = name < count || array_splice(&directory->listings.any, sizeof(Listing), count, 0,
                                              name + 1 - count);
    return there ? &directory->listings.items[name] : NULL;
}

bool directory_add_id(Directory *directory, Atom id, Handle handle) {
    Listing *listing = make_listing(directory, id);
    if (listing) {
        listing->holder = (Handle){handle.scene, handle.object + 1};
    }
    return listing;
}

bool directory_add_member(Directory *directory, Atom group, Handle handle) {
    Listing *listing = make_listing(directory, group);
    if (!listing || !ARRAY_PUSH(&directory->entries, (GroupEntry){.handle = handle})) {
        return false;
    }
    uint32_t *link =
        listing->last ? &directory->entries.items[listing->last - 1].next : &listing->first;
    *link = listing->last = directory->entries.count;
    return true;
}

bool directory_add_player(Directory *directory, Atom name, uint32_t player) {
    Listing *listing = make_listing(directory, name);
    if (listing) {
        listing->player = player + 1;
    }
    return listing;
}

uint32_t directory_player(const Directory *directory, Atom name) {
    return listing_of(directory, name)->player - 1;
}

Self world_find_id(World *world, Atom id) {
    Handle holder = listing_of(&world->directory, id)->holder;
    if (holder.object-- == 0 || world_self(world, holder).object->dead) {
        return (Self){0};
    }
    return world_self(world, holder);
}

Symbol world_symbol(const Reading *reading, Atom name) {
    const Engine *engine = reading->document->engine;
    Symbol symbol = document_named(reading->document, name)->symbol;
    const Object *holder = world_find_id(reading->world, name).object;
    for (uint32_t i = 0; holder && i < engine->type_count; i++) {
        symbol.types |= (uint64_t)(engine->types[i] == holder->type) << i;
    }
    symbol.is_id |= holder != NULL;
    return symbol;
}

// Unlinks the dead that `*link` leads to, so that a tick which destroys many passes each only once.
// The last entry stays, for the next to be linked to.
static GroupEntry *next_entry(World *world, uint32_t *link) {
    GroupEntry *entries = world->directory.entries.items;
    while (*link && entries[*link - 1].next &&
           world_self(world, entries[*link - 1].handle).object->dead) {
        *link = entries[*link - 1].next;
    }
    return *link ? &entries[*link - 1] : NULL;
}

static GroupEntry *first_entry(World *world, Atom group) {
    Directory *directory = &world->directory;
    return group < directory->listings.count
               ? next_entry(world, &directory->listings.items[group].first)
               : NULL;
}

uint32_t directory_skip_dead(World *world, Atom group, uint32_t place) {
    GroupEntry *entries = world->directory.entries.items;
    const GroupEntry *entry =
        place ? next_entry(world, &entries[place - 1].next) : first_entry(world, group);
    return entry && !world_self(world, entry->handle).object->dead ? (uint32_t)(entry - entries) + 1
                                                                   : 0;
}

bool world_has_group(World *world, Atom group) {
    return directory_skip_dead(world, group, 0);
}

static bool offer(World *world, Handle handle, uint32_t mark, Handles *out) {
    Object *object = handle.object == NO_INDEX ? NULL : world_self(world, handle).object;
    if (!object || object->dead || object->mark == mark) {
        return true;
    }
    object->mark = mark;
    return ARRAY_PUSH(out, handle);
}

static int compare_handles(const void *left, const void *right) {
    const Handle *a = left, *b = right;
    return a->scene != b->scene ? COMPARE(a->scene, b->scene) : COMPARE(a->object, b->object);
}

static bool find_name(World *world, Atom name, const Event *event, uint32_t mark, Handles *out) {
    if (name == ATOM_CAMERA) {
        return offer(world, (Handle){world->current, world_scene(world)->camera}, mark, out);
    }
    if (name == ATOM_A || name == ATOM_B) {
        return !event || offer(world, (Handle){event->scene, name == ATOM_A ? event->a : event->b},
                               mark, out);
    }
    const Listing *listing = listing_of(&world->directory, name);
    bool ok = offer(world, (Handle){listing->holder.scene, listing->holder.object - 1}, mark, out);
    uint32_t first = out->count;
    for (GroupEntry *at = first_entry(world, name); ok && at; at = next_entry(world, &at->next)) {
        ok = offer(world, at->handle, mark, out);
    }
    // Entries are in order of creation until the next rebuild, and that must not show.
    if (world->scene_count > 1 && out->count > first + 1) {
        qsort(out->items + first, out->count - first, sizeof(Handle), compare_handles);
    }
    return ok;
}

bool world_find(World *world, Target target, const Event *event, Handles *out) {
    uint32_t mark = world_new_mark(world);
    ARRAY_EACH(name, &target) {
        if (!find_name(world, *name, event, mark, out)) {
            return false;
        }
    }
    return true;
}

bool world_find_here(World *world, Target target, Handles *out) {
    uint32_t kept = out->count = 0;
    bool ok = world_find(world, target, NULL, out), is_sorted = true;
    ARRAY_EACH(member, out) {
        if (member->scene == world->current) {
            is_sorted &= !kept || out->items[kept - 1].object < member->object;
            out->items[kept++] = *member;
        }
    }
    out->count = kept;
    if (!is_sorted) {
        ARRAY_SORT(out, compare_handles);
    }
    return ok;
}

bool target_includes(Target target, Self self) {
    uint32_t object = self_handle(self).object, count = self.scene->memberships.count;
    const Membership *rows = self.scene->memberships.items;
    uint32_t first = NO_INDEX; // Its memberships are searched for only if a group is named.
    ARRAY_EACH(name, &target) {
        if (first == NO_INDEX && listing_of(&self.scene->world->directory, *name)->first) {
            first = rows_lower_bound(&self.scene->memberships.any, sizeof *rows, object);
        }
        bool found = *name == self.object->id;
        for (uint32_t i = first; !found && i < count && rows[i].object == object; i++) {
            found = rows[i].group == *name;
        }
        if (found) {
            return true;
        }
    }
    return false;
}

bool directory_rebuild(World *world) {
    Directory *directory = &world->directory;
    directory->listings.count = directory->entries.count = 0;
    bool ok = true;
    for (uint32_t index = 0; index < world->scene_count; index++) {
        const Scene *scene = &world->scenes[index];
        for (uint32_t i = 0; ok && i < scene->objects.count; i++) {
            const Object *object = &scene->objects.items[i];
            ok = object->dead || !object->id ||
                 directory_add_id(directory, object->id, (Handle){index, i});
        }
        ARRAY_EACH(row, &scene->memberships) {
            ok = ok && directory_add_member(directory, row->group, (Handle){index, row->object});
        }
    }
    for (uint32_t i = 0; ok && i < world->players.count; i++) {
        ok = directory_add_player(directory, world->players.items[i].name, i);
    }
    return ok;
}

bool directory_assign(Directory *to, const Directory *from) {
    return ARRAY_ASSIGN(&to->listings, &from->listings) &&
           ARRAY_ASSIGN(&to->entries, &from->entries);
}

size_t directory_weight(const Directory *directory) {
    return directory->listings.capacity * sizeof(Listing) +
           directory->entries.capacity * sizeof(GroupEntry);
}

void directory_free(Directory *directory) {
    ARRAY_FREE(&directory->listings);
    ARRAY_FREE(&directory->entries);
}
