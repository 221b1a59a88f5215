// The handlers of the four outputs. Each serves whichever source its route names.
#pragma once

#include "server/http/request.h"

void output_frame(Request *request);
void output_frames(Request *request);
void output_state(Request *request);
void output_states(Request *request);
