// Gzipped bodies of requests, and gzipped streams.
#pragma once

#include "core/base/blob.h"
#include "core/base/halt.h"
#include "core/base/limits.h"
#include "server/http/compression/deflate.h"

// No document, image or font starts as gzip does, so a body need not say that it is gzipped.
bool gzip_is_marked(const Blob *body);
// About what the body inflates to, as its end claims; or its own size if it is not gzipped.
size_t gzip_plain_size(const Blob *body);
// Returns one reference. Stops with ERROR_TOO_LARGE as soon as the limit on a body is passed.
Blob *gzip_inflate(const Blob *body, const Limits *limits, const Halt *halt, Error *err);

// Puts pieces end to end as one gzip file, which can be read up to each. Zero is empty.
typedef struct GzipWriter {
    uint32_t crc;
    uint64_t size;
} GzipWriter;

void gzip_begin(Buffer *out);
void gzip_add_deflated(GzipWriter *writer, const Deflated *piece, Buffer *out);
void gzip_add_plain(GzipWriter *writer, const Buffer *text, Buffer *out); // Not compressed.
void gzip_end(const GzipWriter *writer, Buffer *out);
