// The handlers of the four outputs. Each serves whichever source its route names.
#pragma once

#include "server/http/request.h"

void output_one(Request *request);  // /frame and /state.
void output_many(Request *request); // /frames and /states.
