// Bytes written as text: base64, and the data: URIs that hold it.
#pragma once

#include "core/base/blob.h"

// These append to `out`. White space is skipped, and padding may be left out.
bool base64_read(const char *text, size_t size, Buffer *out, Error *err);
void data_uri_write(const void *bytes, size_t size, Buffer *out);

bool data_uri_is(const char *text);
Blob *data_uri_read(const char *uri, Error *err); // One reference.
