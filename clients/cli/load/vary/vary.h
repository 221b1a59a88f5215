// `--vary`: the parameters whose values differ from one request to the next.
#pragma once

#include "api/params/flags.h"
#include "clients/cli/load/vary/rows.h"

typedef struct VariedParam {
    const char *name;
    const char *pattern; // Text with {n} and {COLUMN} in it; NULL for a column as it is.
    uint32_t column;     // Without a pattern.
} VariedParam;

// Zero varies nothing.
typedef struct Variation {
    ARRAY(VariedParam) params;
    Rows rows;
    Arena arena;
} Variation;

// Each of `flags` is NAME=PATTERN or a file of rows, and is borrowed. Call variation_free either
// way.
bool variation_read(Variation *variation, const Texts *flags, Error *err);
// Appends the value for the request `index`, from 0. False if that request has no such parameter.
bool variation_value(const Variation *variation, const VariedParam *param, uint64_t index,
                     Buffer *out);
void variation_free(Variation *variation);
