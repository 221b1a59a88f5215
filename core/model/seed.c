#include "core/model/seed.h"

#include "core/base/hash.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

SeedText seed_format(uint64_t seed) {
    SeedText out;
    snprintf(out.text, sizeof out.text, "%" PRIu64, seed);
    return out;
}

uint64_t seed_parse(const char *text) {
    errno = 0;
    uint64_t seed = strtoull(text, NULL, 10);
    return errno || text[strspn(text, "0123456789")] ? hash_bytes(text, strlen(text)) : seed;
}

bool seed_read(Reading *reading, const Value *seed, const Path *path, uint64_t *out) {
    double number = 0;
    if (seed->type == VALUE_STRING) {
        *out = seed_parse(seed->string);
        return true;
    }
    bool ok = reading_whole(reading, seed, path, -0x1p53, 0x1p53, &number);
    *out = (uint64_t)(int64_t)number;
    return ok;
}
