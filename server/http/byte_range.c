#include "server/http/byte_range.h"

#include <ctype.h>
#include <stdlib.h>
#include <strings.h>

// Reads "bytes=FIRST-LAST", "bytes=FIRST-" or "bytes=-COUNT". `end` is excluded. HTTP lets a server
// ignore any other form, such as several ranges.
static bool read_range(const char *header, size_t size, size_t *start, size_t *end) {
    if (strncasecmp(header, "bytes=", strlen("bytes=")) != 0) {
        return false;
    }
    char *at = (char *)header + strlen("bytes=");
    bool has_first = isdigit((unsigned char)*at);
    size_t first = has_first ? strtoull(at, &at, 10) : 0;
    if (*at++ != '-') {
        return false;
    }
    bool has_last = isdigit((unsigned char)*at);
    size_t last = has_last ? strtoull(at, &at, 10) : SIZE_MAX;
    *start = has_first ? first : last < size ? size - last : 0;
    *end = has_first && last < size ? last + 1 : size;
    return !*at && (has_first || has_last) && first <= last;
}

// Shares the pieces that lie wholly inside.
static bool cut(const Rope *whole, size_t start, size_t end, Rope *part) {
    size_t at = 0;
    ARRAY_EACH(piece, &whole->pieces) {
        size_t size = (*piece)->size;
        size_t from = start > at ? start - at : 0, to = end - at < size ? end - at : size;
        if (at < end && from < to &&
            !rope_append(part, to - from == size ? blob_retain(*piece)
                                                 : blob_copy((*piece)->bytes + from, to - from))) {
            return false;
        }
        at += size;
    }
    return true;
}

void reply_byte_range(Request *request, const char *media_type, Rope *body) {
    const char *header = request_header(request, "Range");
    size_t size = body->size, start, end;
    // If-Range matches only a strong validator, and no answer here has one.
    if (!header || request->is_head || request_header(request, "If-Range") ||
        !read_range(header, size, &start, &end)) {
        reply_rope(request, 200, media_type, body);
        return;
    }
    Rope part = {0};
    if (start >= end) {
        reply_header(request, "Content-Range", "bytes */%zu", size);
        reply_empty(request, 416);
    } else if (cut(body, start, end, &part)) {
        reply_header(request, "Content-Range", "bytes %zu-%zu/%zu", start, end - 1, size);
        reply_rope(request, 206, media_type, &part);
    } else {
        rope_free(&part);
        reply_no_memory(request);
    }
    rope_free(body);
}
