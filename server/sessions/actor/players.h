// The players of a session, on the node that owns it: their limits, and letting go of what their
// sockets leave pressed. For the session's actor.
#pragma once

#include "server/sessions/session.h"

// Seats the socket of a CALL_SEAT, unless its player has too many.
bool players_seat(Session *session, const Call *call, Error *err);
// Counts a player's message against their rate.
bool players_admit(Session *session, const Call *call, Error *err);
// Before a player's step is scheduled: clears away what their last visit has left.
bool players_prepare(Session *session, const Step *step, Error *err);
// Logs a release of whatever is held by sockets that have gone, and their presence. Cheap if none
// has.
void players_review(Session *session);
