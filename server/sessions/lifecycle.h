// Every change of a session's role on this node. For the session's actor.
#pragma once

#include "server/sessions/session.h"

// Asks the store whose the session is, and becomes its owner or a proxy. Sets `err` if that fails.
Progress session_claim(Session *session, Error *err);
void session_take_new(Session *session, NewSession *created, Error *err); // Without asking.
void session_leave(Session *session);  // The owner has everything stored, and lets go.
void session_vacate(Session *session); // Forgets what it had as the owner or a proxy.
void session_end(Session *session);
// Catches up with what the log's writes and the node's lease have come to.
void session_review_role(Session *session);

// A call that was sent to the owner has no answer. A look is tried again. A step may have been
// applied or not, and only its sender, with a key, can safely repeat it.
void session_retry_call(Session *session, Call *call, bool has_not_run);
void session_recall(Session *session); // Does that for all of them.
void call_fail_unanswered(Call *call);

void session_check(Session *session); // Asserts its invariants.
