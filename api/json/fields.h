// Reading the small maps that sessions are asked with, and packing the ones that they store.
#pragma once

#include "core/base/blob.h"
#include "core/base/values/value.h"

// Whether `body` is a map of only these keys, each once. `known` ends with NULL.
bool fields_check(const Value *body, const Path *path, const char *const *known, Errors *errors);
// Reports that the member `key` of a body is not what was `expected`. Returns false.
bool fields_refuse(const Value *body, const char *key, const char *expected, Errors *errors);
// Leaves `out` as it is if the member is absent.
bool fields_whole(const Value *body, const Path *path, const char *key, int64_t least, int64_t *out,
                  Errors *errors);

// Of a tree that we packed ourselves. These give 0, or "", for what is absent or of another type.
int64_t field_number(const Value *map, const char *key);
int64_t value_to_whole(const Value *value);
const char *field_text(const Value *map, const char *key);
Value field_list(const Value *map, const char *key);

static inline Value value_whole(int64_t number) {
    return value_number((double)number);
}

// A map that lasts as long as the enclosing block.
#define VALUE_MAP_OF(...)                                  \
    ((Value){.type = VALUE_MAP,                            \
             .count = COUNT_OF(((Member[]){__VA_ARGS__})), \
             .members = (Member[]){__VA_ARGS__}})

Blob *fields_pack(const Value *tree); // NULL when memory runs out.
bool fields_unpack(const Blob *packed, Arena *arena, Value *out, Error *err);
