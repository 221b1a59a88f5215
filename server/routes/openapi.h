// The server's descriptions of itself. Both handlers are chores.
#pragma once

#include "server/http/request.h"

void openapi_get(Request *request);
void schema_get(Request *request);
