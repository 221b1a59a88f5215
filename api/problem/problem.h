// Errors as RFC 9457 problems.
#pragma once

#include "core/base/buffer.h"

#define PROBLEM_MEDIA_TYPE "application/problem+json"

int problem_status(ErrorCode code); // The HTTP status.

// Appends a JSON object. The first error gives the code and the detail, and those that have a
// place are listed in `errors`. There is at least one.
void problem_write(Buffer *out, const Errors *errors);
void problem_write_error(Buffer *out, const Error *error);
