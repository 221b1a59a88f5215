// The strict pass that comes before cJSON, for parse.c alone.
#pragma once

#include "core/base/limits.h"

// Checks `text`, which is UTF-8 and ends with a NUL, against JSON's grammar and the limits. On the
// way it turns it into plain JSON in place: comments and trailing commas become spaces.
bool json_scan(char *text, size_t size, const Limits *limits, Error *err);
