// `--compare` and `--diff`. Pixels are compared, not bytes, which differ between encoders.
#pragma once

#include "clients/cli/options.h"

typedef struct Versions {
    Image *old, *fresh;
} Versions;

// Decodes the file that `--compare` names, and `picture`. Call versions_free either way.
bool versions_load(Versions *versions, const Options *options, const Rope *picture, Error *err);
// True if they are the same. If not, `err` says how they differ, and `--diff` is written.
bool versions_judge(const Versions *versions, const Options *options, Error *err);
void versions_free(Versions *versions);
