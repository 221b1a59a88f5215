// Seeds as they are written: a whole number, or a string, which carries what a double cannot.
#pragma once

#include "core/model/property.h"

typedef struct SeedText {
    char text[24];
} SeedText;

SeedText seed_format(uint64_t seed);
uint64_t seed_parse(const char *text); // Text that is no number is hashed.
bool seed_read(Reading *reading, const Value *seed, const Path *path, uint64_t *out);
