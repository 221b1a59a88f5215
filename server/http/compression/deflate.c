#include "server/http/compression/deflate.h"

#include "core/base/memory.h"

enum {
    // Beyond the window, the quickest level loses little, and the time begins to show.
    SMALL_LEVEL = 4,
    LARGE_LEVEL = 1,
    WINDOW_BITS_MIN = 9,
    LOOKAHEAD_BYTES = 262, // Of its window, zlib cannot reach back over so many.
    FLUSH_BYTES = 16,
    INFLATE_BYTES = 16 << 10,
};

z_stream deflate_new_stream(void) {
    return (z_stream){.zalloc = mem_zalloc, .zfree = mem_zfree};
}

Blob *deflate_piece(const Buffer *text, size_t start) {
    Bytef *plain = (Bytef *)text->bytes + start;
    size_t size = text->size - start;
    // Clearing tables of the full size would cost a small piece more than compressing it.
    int bits = WINDOW_BITS_MIN;
    while (bits < MAX_WBITS && ((size_t)1 << bits) < text->size + LOOKAHEAD_BYTES) {
        bits++;
    }
    z_stream stream = deflate_new_stream();
    if (text->failed || text->size > INT32_MAX ||
        deflateInit2(&stream, size > DEFLATE_WINDOW_BYTES ? LARGE_LEVEL : SMALL_LEVEL, Z_DEFLATED,
                     -bits, bits - 7, Z_DEFAULT_STRATEGY) != Z_OK) {
        return NULL;
    }
    size_t most = deflateBound(&stream, size) + FLUSH_BYTES;
    Buffer out = {0};
    Deflated *piece = (Deflated *)buffer_room(&out, sizeof(Deflated) + most);
    if (piece) {
        deflateSetDictionary(&stream, (Bytef *)text->bytes, (uInt)start);
        stream.next_in = plain;
        stream.avail_in = (uInt)size;
        stream.next_out = piece->bytes;
        stream.avail_out = (uInt)most;
        out.failed |= deflate(&stream, Z_SYNC_FLUSH) != Z_OK || !stream.avail_out;
        *piece = (Deflated){size, (uint32_t)crc32_z(0, plain, size), most - stream.avail_out};
        out.size = sizeof(Deflated) + piece->size;
    }
    deflateEnd(&stream);
    return blob_from_buffer(&out);
}

static int inflate_bytes(z_stream *stream, const void *bytes, size_t size, size_t most,
                         Buffer *out) {
    stream->next_in = (Bytef *)bytes;
    stream->avail_in = (uInt)size;
    int status;
    do {
        stream->next_out = (Bytef *)buffer_room(out, INFLATE_BYTES);
        stream->avail_out = INFLATE_BYTES;
        status = stream->next_out ? inflate(stream, Z_SYNC_FLUSH) : Z_MEM_ERROR;
        out->size += INFLATE_BYTES - stream->avail_out;
    } while (status == Z_OK && !stream->avail_out && out->size <= most);
    return status == Z_BUF_ERROR ? Z_OK : status;
}

bool deflate_read_message(const void *bytes, size_t size, size_t most, Buffer *out, Error *err) {
    static const uint8_t ENDING[] = {0, 0, 0xFF, 0xFF}; // The sender has left it out.
    enum { BETWEEN_BLOCKS = 128 };                      // A bit of `data_type`.
    z_stream stream = deflate_new_stream();
    if (inflateInit2(&stream, -MAX_WBITS) != Z_OK) {
        return error_no_memory(err);
    }
    int status = inflate_bytes(&stream, bytes, size, most, out);
    if (status == Z_OK && out->size <= most) {
        status = inflate_bytes(&stream, ENDING, sizeof ENDING, most, out);
    }
    bool is_whole = status == Z_STREAM_END || (status == Z_OK && stream.data_type & BETWEEN_BLOCKS);
    inflateEnd(&stream);
    if (out->size > most) {
        return error_set(err, ERROR_TOO_LARGE, "the message inflates to more than %zu bytes", most);
    }
    return status == Z_MEM_ERROR
               ? error_no_memory(err)
               : is_whole || error_set(err, ERROR_REQUEST, "the compressed message cannot be read");
}
