// The keys of one sender's latest steps, each with the number of its record in the log. No answer
// is kept: one that is asked for again is worked out again.
#pragma once

#include "core/base/array.h"
#include "core/base/values/value.h"

// Set `most`, and leave the rest zero.
typedef struct Keys {
    ARRAY(struct UsedKey) used; // The oldest first.
    uint32_t most;
} Keys;

int64_t keys_find(const Keys *keys, int64_t key); // The record's number, or 0.
bool keys_reserve(Keys *keys);                    // So that the next keys_add cannot fail.
bool keys_add(Keys *keys, int64_t key, int64_t seq);
void keys_free(Keys *keys);

// These return false when memory runs out.
bool keys_save(const Keys *keys, Arena *arena, Value *out);
bool keys_load(Keys *keys, const Value *list);
