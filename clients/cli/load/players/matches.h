// One run of `--mode players`: starts realtime sessions, has bots play them, and deletes them.
#pragma once

#include "clients/cli/load/measure/tally.h"
#include "clients/cli/load/target.h"

#include <signal.h>

// `count` is a whole number. It ends early once `*stop` is set, or when a ramp's run can no longer
// pass. Returns a tally for mem_free; or NULL, having printed why.
Tally *matches_run(LoadTarget *target, double count, const volatile sig_atomic_t *stop);
