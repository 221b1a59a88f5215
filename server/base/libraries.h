// The libraries whose versions can change a result, under one engine number. Thread-safe.
#pragma once

#include "core/base/buffer.h"

#include <stdint.h>

uint64_t libraries_key(void);      // A hash of their versions.
void libraries_write(Buffer *out); // As a JSON object, from name to version.
