// Splits and decodes a query, as a browser's form encodes it.
#pragma once

#include "api/params/params.h"

typedef struct Query {
    Argument *arguments;
    size_t count;
} Query;

// `target` is a path with or without a query, as sent. The result lives in `arena`.
bool query_read(const char *target, Arena *arena, Query *query, Error *err);
