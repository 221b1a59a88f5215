// Finds, before its tick, a `set` of a frame or a `setTile` that nothing it names could take. At
// its tick a command passes over what cannot take it, so this is where such a mistake is told.
//
// The reader notes objects and commands as it meets them, and asks once it has met them all.
#pragma once

#include "core/model/specs.h"

struct Reader;

// Zero is empty.
typedef struct Rehearsal {
    ARRAY(struct Role) roles;
    ARRAY(struct Swap) swaps;
    ARRAY(struct Cue) cues;
} Rehearsal;

// An object whose values are sound. Unless it is in a prefab, it must last until rehearsal_run.
void rehearsal_note_object(struct Reader *reader, const ObjectSpec *spec, bool is_in_prefab);
// A command that has been read well, and what it may do to its targets' textures. It is tried only
// if `is_doubted`.
void rehearsal_note_command(struct Reader *reader, const Command *command, bool is_doubted);
// Reports each doubted command that fails for all that it may name, in the reader's live world too.
void rehearsal_run(struct Reader *reader);
void rehearsal_free(Rehearsal *rehearsal);
