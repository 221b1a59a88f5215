// The other nodes that have readers of a session. Its owner tells them whenever its log changes.
#pragma once

#include "server/sessions/session.h"

void followers_add(Session *session, const Message *message); // Or renews it, and its seats.
bool followers_review(Session *session); // Forgets those that have fallen silent. True if any stay.
void followers_clear(Session *session);
