// Narrows users' own data to the members that `fields` names, as in "data.hp".
#pragma once

#include "api/state/state.h"

// `data` is the value of the property `name`, and is edited in place. False when memory runs out.
bool members_keep(Value *data, const char *name, const StateFilter *filter, Arena *scratch);
