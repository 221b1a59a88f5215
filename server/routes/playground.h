// The playground's page, scripts and examples, which are built into the daemon.
#pragma once

#include "server/http/route.h"

// For "/" and "/playground/{id}".
void playground_get(Request *request);
