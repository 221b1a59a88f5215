// Checks, when they are read, that a `set` of a frame or a `setTile` suits at least one object that
// it may name. A running command skips in silence the targets that it does not suit, so this is the
// only place where such a mistake is reported.
//
// The reader notes each object and command as it reads them, and runs the check at the end.
#pragma once

#include "core/model/specs.h"

struct Reader;

// Zero is empty.
typedef struct CommandCheck {
    ARRAY(struct Candidate) candidates;
    ARRAY(struct TextureChange) texture_changes;
    ARRAY(struct PendingCommand) pending;
} CommandCheck;

// An object whose values are sound. Unless it is in a prefab, it must last until command_check_run.
void command_check_note_object(struct Reader *reader, const ObjectSpec *spec, bool is_in_prefab);
// Notes the textures that a valid command may give its targets. The command itself is checked only
// if `needs_check`.
void command_check_note_command(struct Reader *reader, const Command *command, bool needs_check);
// Reports each command that suits none of the objects it may name, in the reader's live world too.
void command_check_run(struct Reader *reader);
void command_check_free(CommandCheck *check);
