// `flipbook render`, `state` and `check`.
#pragma once

#include "clients/cli/options.h"

// Does what the options say, reports on standard error, and returns the exit status.
int action_run(const Options *options);
