// Errors as users get them: as a sentence, or as an RFC 9457 problem.
#pragma once

#include "core/base/buffer.h"

#define PROBLEM_MEDIA_TYPE "application/problem+json"

int problem_status(ErrorCode code); // The HTTP status.

// All of an error's facts but its place in the request, as one sentence. A limit is named as the
// flag that raises it. Whatever shows or logs an error uses this, and not `message` alone.
ErrorText problem_detail(const Error *error);

// Appends a JSON object. The first error gives the code and the detail, and those that have a
// place are listed in `errors`. There is at least one.
void problem_write(Buffer *out, const Errors *errors);
// The same. If `is_signed`, an error in Lua has only its code and its pointer.
void problem_write_for(Buffer *out, const Errors *errors, bool is_signed);
void problem_write_error(Buffer *out, const Error *error);
