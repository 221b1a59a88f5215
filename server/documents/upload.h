// A request's body as a document and the files that came with it.
#pragma once

#include "api/files/files.h"

typedef struct Upload {
    Blob *text;       // The whole body, or its part "document".
    const char *name; // That part's file name, or NULL.
    ARRAY(File) parts;
    // Set before it is read: it has the values of a stored document. Then `text` is the part
    // "values",
    // or NULL if a form has none, and the other parts go by the names of their fields, not of their
    // files.
    bool holds_values;
    Arena arena;
} Upload;

// `upload` is zero but for `holds_values`, `body` is not gzipped, and `content_type` may be NULL.
// Call upload_free either way.
bool upload_read(Upload *upload, Blob *body, const char *content_type, const Limits *limits,
                 Error *err);
void upload_free(Upload *upload);
