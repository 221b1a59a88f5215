#include "server/http/compression/gzip.h"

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
    z_stream stream = deflate_new_stream();
    stream.next_in = body->bytes;
    stream.avail_in = (uInt)body->size;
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

static void add_little_endian(Buffer *out, uint64_t number, int size) {
    for (int i = 0; i < size; i++) {
        buffer_add_char(out, (char)(number >> 8 * i));
    }
}

static void add_stored_block(Buffer *out, const char *bytes, size_t size, bool is_final) {
    buffer_add_char(out, (char)is_final);
    add_little_endian(out, size, 2);
    add_little_endian(out, ~size, 2);
    buffer_add(out, bytes, size);
}

void gzip_begin(Buffer *out) {
    static const uint8_t HEADER[] = {0x1F, 0x8B, Z_DEFLATED, 0, 0, 0, 0, 0, 0, 0xFF};
    buffer_add(out, HEADER, sizeof HEADER);
}

void gzip_add_deflated(GzipWriter *writer, const Deflated *piece, Buffer *out) {
    writer->crc = (uint32_t)crc32_combine(writer->crc, piece->crc, (z_off_t)piece->plain_size);
    writer->size += piece->plain_size;
    buffer_add(out, piece->bytes, piece->size);
}

void gzip_add_plain(GzipWriter *writer, const Buffer *text, Buffer *out) {
    for (size_t at = 0, size; at < text->size; at += size) {
        size = text->size - at < UINT16_MAX ? text->size - at : UINT16_MAX;
        writer->crc = (uint32_t)crc32_z(writer->crc, (const Bytef *)text->bytes + at, size);
        add_stored_block(out, text->bytes + at, size, false);
    }
    writer->size += text->size;
    out->failed |= text->failed;
}

void gzip_end(const GzipWriter *writer, Buffer *out) {
    add_stored_block(out, "", 0, true);
    add_little_endian(out, writer->crc, 4);
    add_little_endian(out, writer->size, 4);
}
