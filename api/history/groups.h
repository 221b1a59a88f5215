// What a session's commands have spawned into groups. A group that has become empty is gone from
// the world, but commands may still name it, as they could in a timeline.
#pragma once

#include "core/base/blob.h"
#include "core/base/values/value.h"

enum { GROUPS_MAX = 1024 }; // The latest are remembered.

// Zero is empty.
typedef struct Groups {
    ARRAY(Blob *) samples; // Of each kind of member, as a packed object with just what tells that.
    uint32_t kept;         // The others are new.
} Groups;

void groups_free(Groups *groups);

// These return false when memory runs out. Notes are new until groups_keep or groups_undo.
bool groups_note(Groups *groups, const Value *commands);
bool groups_copy(Groups *to, const Groups *from);
// As a list of commands in `arena` that spawn the samples, for live_check or groups_note.
bool groups_list(const Groups *groups, Arena *arena, Value *out);

void groups_keep(Groups *groups);
void groups_undo(Groups *groups);
