// A request's body as a document and the files that came with it.
#pragma once

#include "api/files/files.h"

typedef struct Upload {
    Blob *text;       // The whole body, or its part "document".
    const char *name; // That part's file name, or NULL.
    ARRAY(File) parts;
    Arena arena;
} Upload;

// `body` is not gzipped, and `content_type` may be NULL. Call upload_free either way.
bool upload_read(Upload *upload, Blob *body, const char *content_type, const Limits *limits,
                 Error *err);
void upload_free(Upload *upload);
