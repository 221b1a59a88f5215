// Tells the kinds of image file apart by their content.
#pragma once

#include "core/codec/decode_format.h"

typedef struct Signature {
    const char *start; // A question mark stands for any byte.
    size_t start_size;
    const char *name;                   // For what is refused, a phrase that says what to do.
    bool (*decode)(Decoding *decoding); // NULL for what is refused.
    bool (*confirm)(const uint8_t *bytes, size_t size); // Where `start` is not enough; or NULL.
} Signature;

// NULL if the file is of no known kind.
const Signature *signature_find(const uint8_t *bytes, size_t size);
