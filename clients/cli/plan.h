// Works out from the flags and the output's name what is to be made.
#pragma once

#include "clients/cli/options.h"

// Fills in `params` and `is_numbered`, and refuses flags that do not go together.
bool plan_settle(Options *options, Error *err);

// Appends `name` with its first "%d" or "%04d" replaced by `number`, and returns whether it has
// one.
bool plan_number_name(const char *name, int64_t number, Buffer *out);
