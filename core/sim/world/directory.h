// From ids and groups to the objects that they name.
#pragma once

#include "core/sim/world/scene.h"

// Appends the living members of `target` to `out`, each once: name by name, and for one name in
// order of scene and creation. `event` gives $a and $b, and may be NULL. False if memory runs out.
bool world_find(World *world, Target target, const Event *event, Handles *out);
// Replaces `out` by the living members in the current scene, in order of creation.
bool world_find_here(World *world, Target target, Handles *out);
// The living object with that id. Its `object` is NULL if there is none.
Self world_find_id(World *world, Atom id);
bool world_has_group(World *world, Atom group); // With a living member.
// Whether `target` names the object, living or dead, by its id or a group.
bool target_includes(Target target, Self self);

typedef struct GroupEntry {
    Handle handle;
    uint32_t next; // An index plus one; or 0.
} GroupEntry;

// The next living member's place, or 0. For world_next_member.
uint32_t directory_skip_dead(World *world, Atom group, uint32_t place);

// Walks over a group's living members in order of creation within each scene. `*place` starts at 0
// and stays valid, as members come and go, until the next sweep. False while there are no more.
static inline bool world_next_member(World *world, Atom group, uint32_t *place, Handle *out) {
    const GroupEntry *entries = world->directory.entries.items;
    uint32_t next = *place ? entries[*place - 1].next : 0;
    if (!*place || (next && world_self(world, entries[next - 1].handle).object->dead)) {
        next = directory_skip_dead(world, group, *place);
    }
    if (next) {
        *place = next;
        *out = entries[next - 1].handle;
    }
    return next;
}

// A Reading's `symbol`: what its document says of the name, and the object that has it as its id.
Symbol world_symbol(const Reading *reading, Atom name);

// The index of a player, or NO_INDEX.
uint32_t directory_player(const Directory *directory, Atom name);

// Upkeep. These return false when memory runs out.
bool directory_add_id(Directory *directory, Atom id, Handle handle);
bool directory_add_member(Directory *directory, Atom group, Handle handle);
bool directory_add_player(Directory *directory, Atom name, uint32_t player);
bool directory_rebuild(World *world);
bool directory_assign(Directory *to, const Directory *from);
size_t directory_weight(const Directory *directory);
void directory_free(Directory *directory);
