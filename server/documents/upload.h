// A request's body as a document and the files that came with it.
#pragma once

#include "api/files/files.h"

typedef struct Upload {
    Blob *text;       // The whole body, or its part "document".
    const char *name; // That part's file name, or NULL.
    ARRAY(File) parts;
    bool holds_values; // It was read by upload_read_values.
    Arena arena;
} Upload;

// `body` is not gzipped, and `content_type` may be NULL. Call upload_free either way.
bool upload_read(Upload *upload, Blob *body, const char *content_type, const Limits *limits,
                 Error *err);
// The same for the values of a stored document. `text` is the part "values", or NULL if a form has
// none, and the other parts go by the names of their fields, not of their files.
bool upload_read_values(Upload *upload, Blob *body, const char *content_type, const Limits *limits,
                        Error *err);
void upload_free(Upload *upload);
