// A realtime session's clock, on its owner.
#pragma once

#include "server/sessions/session.h"

void clock_run(Session *session); // Starts it if need be, and runs the ticks that are due.
void clock_stall(Session *session, const Error *why); // It stands still, and says why.
// After a step, which may have removed what a clock is stuck on.
void clock_retry(Session *session, bool may_drop);
