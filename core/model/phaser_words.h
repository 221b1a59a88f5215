// Advice for error messages: what to write in place of a Phaser name that documents lack.
#pragma once

#include "core/model/property.h"

// The advice for the unknown `word`, or NULL. `neighbour` is a valid name in the same place, which
// tells what kind of thing is being read: call this with each such name in turn.
const char *phaser_advice(const char *word, const char *neighbour);
// Reports, as reading_unknown does, but with the advice.
bool phaser_refuse(Reading *reading, ErrorCode code, const Path *path, const char *what,
                   const char *word, const char *advice);
