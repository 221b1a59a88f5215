// What to write in place of a word of Phaser's that a document does not have, or has otherwise.
#pragma once

#include "core/model/property.h"

// `neighbour` is a name that is known where `word` was written: offer each of them in turn. NULL if
// there is nothing to say.
const char *phaser_advice(const char *word, const char *neighbour);
// Reports, as reading_unknown does, but with the advice.
bool phaser_refuse(Reading *reading, ErrorCode code, const Path *path, const char *what,
                   const char *word, const char *advice);
