// One run of requests: sends them when they are due, and tallies the answers.
#pragma once

#include "clients/cli/load/measure/tally.h"
#include "clients/cli/load/target.h"

#include <signal.h>

// `rate` is NAN for a closed loop. It ends early once `*stop` is set, or when a ramp's run can no
// longer pass. Returns a tally for mem_free; or NULL, having printed why.
Tally *requests_run(LoadTarget *target, double rate, const volatile sig_atomic_t *stop);
