// The Range header, by which a video player fetches a part of a file.
#pragma once

#include "server/http/request.h"

// Answers with the one range of `body` that a GET asks for, or else with all of it. Takes `body`.
void reply_byte_range(Request *request, const char *media_type, Rope *body);
