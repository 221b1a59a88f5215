// For a document with `presence`: logs `join`, `disconnect` and `leave` as players' sockets come
// and go. For the actor of a session that this node owns, and has loaded.
//
//     ABSENT --a socket opens--> CONNECTED --the last one closes--> LINGERING --linger--> ABSENT
//                                    ^---------- a socket opens ---------'
//
// The log's summary has these states, so a new owner goes on from them. It counts `linger` afresh.
#pragma once

#include "server/sessions/session.h"

bool presence_welcome(Session *session, const char *player, Error *err); // Their socket is seated.
// Logs what the player's sockets, or their lack, call for. False if that must be tried again.
bool presence_review(Session *session, Sender *sender, bool is_seated);
bool presence_is_pending(const Session *session); // Something is still to be logged, in time.
