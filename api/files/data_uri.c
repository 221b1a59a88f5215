#include "api/files/data_uri.h"

#include <ctype.h>
#include <nettle/base64.h>
#include <stdlib.h>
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

// As in a browser, a percent sign that begins no escape stands for itself.
static void unescape(const char *text, Buffer *out) {
    for (;;) {
        size_t plain = strcspn(text, "%");
        buffer_add(out, text, plain);
        text += plain;
        if (!*text) {
            return;
        }
        if (isxdigit((unsigned char)text[1]) && isxdigit((unsigned char)text[2])) {
            buffer_add_char(out, (char)strtol((char[]){text[1], text[2], '\0'}, NULL, 16));
            text += 3;
        } else {
            buffer_add_char(out, *text++);
        }
    }
}

Blob *data_uri_read(const char *uri, Error *err) {
    const char *comma = strchr(uri, ',');
    if (!comma) {
        error_set(err, ERROR_FILE, "a data: URI needs a comma before its data");
        return NULL;
    }
    size_t mark = strlen(BASE64_MARK);
    Buffer bytes = {0};
    unescape(comma + 1, &bytes);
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
        buffer_free(&bytes);
        error_no_memory(err);
    }
    return blob;
}
