#include "api/files/data_uri.h"

#include "core/base/text/percent.h"

#include <nettle/base64.h>
#include <strings.h>

#define BASE64_MARK ";base64"

bool base64_read(const char *text, size_t size, Buffer *out, Error *err) {
    uint8_t *room = (uint8_t *)buffer_room(out, BASE64_DECODE_LENGTH(size));
    if (!room) {
        return error_no_memory(err);
    }
    struct base64_decode_ctx context;
    if (memchr(text, '-', size) || memchr(text, '_', size)) {
        base64url_decode_init(&context);
    } else {
        base64_decode_init(&context);
    }
    size_t count = 0;
    if (!base64_decode_update(&context, &count, room, size, text)) {
        return error_set(err, ERROR_FILE, "the data is not valid base64");
    }
    out->size += count;
    return true;
}

void data_uri_write(const void *bytes, size_t size, Buffer *out) {
    buffer_add_string(out, "data:" BASE64_MARK ",");
    char *room = buffer_room(out, BASE64_ENCODE_RAW_LENGTH(size));
    if (room) {
        base64_encode_raw(room, size, bytes);
        out->size += BASE64_ENCODE_RAW_LENGTH(size);
    }
}

bool data_uri_is(const char *text) {
    return strncasecmp(text, "data:", strlen("data:")) == 0;
}

Blob *data_uri_read(const char *uri, Error *err) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        error_set(err, ERROR_FILE, "a data: URI needs a comma before its data");
        return NULL;
    }
    size_t mark = strlen(BASE64_MARK);
    Buffer bytes = {0};
    buffer_add_string(&bytes, comma + 1);
    bytes.size = percent_decode(bytes.bytes, bytes.size);
    if (!bytes.failed && (size_t)(comma - uri) >= mark &&
        strncasecmp(comma - mark, BASE64_MARK, mark) == 0) {
        Buffer text = bytes;
        bytes = (Buffer){0};
        bool decoded = base64_read(buffer_string(&text), text.size, &bytes, err);
        buffer_free(&text);
        if (!decoded) {
            buffer_free(&bytes);
            return NULL;
        }
    }
    Blob *blob = blob_from_buffer(&bytes);
    if (!blob) {
        error_no_memory(err);
    }
    return blob;
}
