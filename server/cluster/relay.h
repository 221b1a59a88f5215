// Carries calls from mirrors to the nodes that own their sessions, and answers and news back,
// through the shared store. Any thread may call, and none waits.
#pragma once

#include "server/sessions/session.h"

typedef struct Relay Relay;

Relay *relay_create(Sessions *sessions, Error *err);
bool relay_listen(Relay *relay, Error *err);
// Both accept NULL.
void relay_stop_listening(Relay *relay);
void relay_destroy(Relay *relay); // Sends what is queued first.

// Whether an answer would reach this node. After it has joined the store, that takes a moment.
bool relay_is_listening(const Relay *relay);
// Numbers `call` and sends it to the session's owner; a NULL one only asks for news. The answer, or
// word that it could not be sent, comes as a CALL_NEWS. False when memory runs out.
bool relay_forward(Session *session, Call *call);
// With the session locked: tells `follower` how far it has come.
void relay_announce(Session *session, NodeId follower);
