// The one way in for JSON. It takes what people save (a byte-order mark, UTF-16, comments, trailing
// commas) and refuses all that cJSON would let through by mistake.
#pragma once

#include "core/base/limits.h"
#include "core/base/values/value.h"

// The tree lives in `arena`. Repeated keys are kept. Bad syntax is an ERROR_SYNTAX with its line
// and column; a number too large for a double is an ERROR_VALUE with its pointer.
bool json_parse(const void *bytes, size_t size, const Limits *limits, Arena *arena, Value *out,
                Error *err);
