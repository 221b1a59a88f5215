// The body of a POST to a stored document's output: `{"data", "set"}`, or a form with that as the
// part `values`, and a part named after each asset that it replaces.
#pragma once

#include "api/files/file_cache.h"
#include "server/documents/library.h"

// Zero is empty.
typedef struct Values {
    ARRAY(Override) overrides;
    ARRAY(CachedFile *) files; // The parts, which the overrides name by id while they are held.
    Arena arena;
} Values;

// Adds the body's overrides behind those of the `query`, which are borrowed. `body` is not gzipped,
// and `content_type` may be NULL. Call values_free either way.
bool values_read(Values *values, Library *library, Overrides query, Blob *body,
                 const char *content_type, Errors *errors);
// Points the errors that an override of the body has caused at that member of the body.
void values_blame(const Values *values, Errors *errors);
void values_free(Values *values);
