// What a session does on the node that owns it.
#pragma once

#include "server/sessions/session.h"

Progress owner_serve(Session *session, Call *call); // PROGRESS_DONE once the call is passed on.
Progress owner_on_timer(Session *session);
