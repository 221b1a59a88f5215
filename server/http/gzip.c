#include "server/http/gzip.h"

#include "core/base/memory.h"

#include <zlib.h>

enum { PIECE_BYTES = 64 << 10, GZIP_WINDOW = 16 + MAX_WBITS };

bool gzip_is_marked(const Blob *body) {
    return body->size >= 2 && body->bytes[0] == 0x1F && body->bytes[1] == 0x8B;
}

size_t gzip_plain_size(const Blob *body) {
    size_t claimed = 0;
    for (size_t i = 1; gzip_is_marked(body) && body->size >= 4 && i <= 4; i++) {
        claimed = claimed << 8 | body->bytes[body->size - i];
    }
    return claimed > body->size ? claimed : body->size;
}

static void *allocate(void *opaque, unsigned count, unsigned size) {
    (void)opaque;
    return mem_alloc((size_t)count * size);
}

static void release(void *opaque, void *block) {
    (void)opaque;
    mem_free(block);
}

static bool inflate_all(z_stream *stream, Buffer *out, const Limits *limits, const Halt *halt,
                        Error *err) {
    while (halt_check(halt, err)) {
        stream->next_out = (Bytef *)buffer_room(out, PIECE_BYTES);
        stream->avail_out = PIECE_BYTES;
        int status = stream->next_out ? inflate(stream, Z_NO_FLUSH) : Z_MEM_ERROR;
        out->size += PIECE_BYTES - stream->avail_out;
        if (!LIMIT_CHECK(limits, body_bytes, out->size, err)) {
            err->code = ERROR_TOO_LARGE;
            return error_prefix(err, "after gunzip: ");
        }
        if (status == Z_STREAM_END && !stream->avail_in) {
            return true;
        }
        if (status == Z_STREAM_END) {
            inflateReset(stream); // Gzip files may follow one another.
        } else if (status == Z_MEM_ERROR) {
            return error_no_memory(err);
        } else if (status != Z_OK) {
            return error_set(err, ERROR_REQUEST, "the gzipped body cannot be read: %s",
                             stream->msg ? stream->msg : "it ends early");
        }
    }
    return false;
}

Blob *gzip_inflate(const Blob *body, const Limits *limits, const Halt *halt, Error *err) {
    z_stream stream = {
        .next_in = body->bytes, .avail_in = (uInt)body->size, .zalloc = allocate, .zfree = release};
    Buffer out = {0};
    Blob *plain = NULL;
    if (inflateInit2(&stream, GZIP_WINDOW) != Z_OK) {
        error_no_memory(err);
        return NULL;
    }
    if (inflate_all(&stream, &out, limits, halt, err) && !(plain = blob_from_buffer(&out))) {
        error_no_memory(err);
    }
    inflateEnd(&stream);
    buffer_free(&out);
    return plain;
}
