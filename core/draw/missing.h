// The first characters that no font has, each once, for a warning. Zero is empty.
#pragma once

#include <stdint.h>

enum {
    MISSING_NAMED_MAX = 16,
    MISSING_MAX = MISSING_NAMED_MAX + 1, // The last only tells that there are more.
};

typedef struct Missing {
    uint32_t count;
    uint32_t code_points[MISSING_MAX];
} Missing;

static inline void missing_note(Missing *missing, uint32_t code_point) {
    for (uint32_t i = 0; i < missing->count; i++) {
        if (missing->code_points[i] == code_point) {
            return;
        }
    }
    if (missing->count < MISSING_MAX) {
        missing->code_points[missing->count++] = code_point;
    }
}
