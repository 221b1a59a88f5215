// Serves one step on the session's owner, in as many runs of the actor as it takes.
#pragma once

#include "server/sessions/session.h"

Progress stepping_serve(Session *session, Call *call); // The session's world is loaded.
