// Finds the line and column that an error's JSON pointer stands for.
#pragma once

#include "core/base/buffer.h"
#include "core/base/limits.h"

typedef struct JsonMap {
    Buffer written; // As UTF-8.
    Buffer plain;   // The same, with comments and trailing commas blanked out.
} JsonMap;

// False if the bytes are not JSON, or memory runs out. Call json_map_free either way.
bool json_map_read(JsonMap *map, const void *bytes, size_t size, const Limits *limits);
void json_map_free(JsonMap *map);

// Sets `line` and `column` to those of the value at `pointer`, or for an ERROR_KEY of its key. A
// pointer to something that is not written gives the nearest value around it.
void json_map_locate(const JsonMap *map, Error *error);
