// What a session does while another node owns it. Its calls are sent there; what comes back says
// how far the log in the store may be read, and that is all that a cursor here needs.
#pragma once

#include "server/sessions/session.h"

Progress proxy_serve(Session *session, Call *call); // PROGRESS_DONE once the call is passed on.
void proxy_hear(Session *session, const Message *message);
Progress proxy_on_timer(Session *session);
