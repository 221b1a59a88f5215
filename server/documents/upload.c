// Reads multipart/form-data (RFC 7578) from a body that is all there. libmicrohttpd's own reader
// works on the I/O thread, cannot see through gzip, and lets a body that is cut short pass.
#include "server/documents/upload.h"

#include "core/base/text/utf8.h"

#include <stdio.h>

enum { BOUNDARY_MAX = 200, PART_HEAD_MAX = 16 << 10 };

typedef struct Span {
    const char *start, *end;
} Span;

static size_t span_size(Span span) {
    return (size_t)(span.end - span.start);
}

static bool span_starts(Span span, const char *text) {
    return span_size(span) >= strlen(text) && strncasecmp(span.start, text, strlen(text)) == 0;
}

static const char *span_find(Span span, const char *text) {
    return memmem(span.start, span_size(span), text, strlen(text));
}

static const char *skip_blanks(const char *at, const char *end) {
    while (at < end && (*at == ' ' || *at == '\t')) {
        at++;
    }
    return at;
}

// A backslash stands for itself, as browsers send it in a Windows path, except before a quote.
static Span read_value(const char **at, const char *end) {
    bool is_quoted = *at < end && **at == '"';
    const char *start = *at + is_quoted, *stop = start;
    while (stop < end && (is_quoted ? *stop != '"' : !strchr("; \t", *stop))) {
        stop += is_quoted && *stop == '\\' && stop + 1 < end && stop[1] == '"' ? 2 : 1;
    }
    *at = stop;
    return (Span){start, stop};
}

// The value of `; name=value` in a header; empty if there is none.
static Span find_attribute(Span header, const char *name) {
    for (const char *at = header.start; (at = span_find((Span){at, header.end}, ";"));) {
        Span key = {skip_blanks(at + 1, header.end), header.end};
        const char *equals = span_find(key, "=");
        if (!equals) {
            break;
        }
        key.end = equals;
        at = skip_blanks(equals + 1, header.end);
        Span value = read_value(&at, header.end);
        if (span_size(key) == strlen(name) && span_starts(key, name)) {
            return value;
        }
    }
    return (Span){header.end, header.end};
}

// Undoes the two ways in which clients write a quote in a name.
static char *copy_name(Span name, Arena *arena) {
    char *copy = arena_string(arena, name.start, span_size(name)), *out = copy;
    while (copy && name.start < name.end) {
        size_t escape = span_starts(name, "%22") ? 3 : span_starts(name, "\\\"") ? 2 : 0;
        *out++ = (char)(escape ? '"' : *name.start);
        name.start += escape ? escape : 1;
    }
    if (copy) {
        *out = '\0';
    }
    return copy;
}

static Span find_disposition(Span head) {
    while (head.start < head.end) {
        const char *line_end = span_find(head, "\r\n");
        Span line = {head.start, line_end ? line_end : head.end};
        if (span_starts(line, "Content-Disposition:")) {
            return line;
        }
        head.start = line_end ? line_end + 2 : head.end;
    }
    return head;
}

static bool add_file(Upload *upload, const char *path, Blob *bytes, const Limits *limits,
                     Error *err) {
    if (!ARRAY_PUSH(&upload->parts, (File){path, bytes})) {
        blob_release(bytes);
        return error_no_memory(err);
    }
    return LIMIT_CHECK(limits, files, upload->parts.count, err);
}

// `part` starts at the line end behind its boundary.
static bool read_part(Upload *upload, Span part, const Limits *limits, Error *err) {
    Span head = {part.start,
                 span_size(part) > PART_HEAD_MAX ? part.start + PART_HEAD_MAX : part.end};
    head.end = span_find(head, "\r\n\r\n");
    if (!head.end) {
        return error_set(err, ERROR_REQUEST, "a part's headers have no end");
    }
    Span disposition = find_disposition(head), field = find_attribute(disposition, "name");
    Span file = find_attribute(disposition, "filename"),
         name = span_size(file) && !upload->holds_values ? file : field;
    if (!span_size(name) || memchr(name.start, '\0', span_size(name)) ||
        utf8_valid_size(name.start, span_size(name)) != span_size(name)) {
        return error_set(err, ERROR_REQUEST, "a part has no name, or one that is not UTF-8");
    }
    const char *text_field = upload->holds_values ? "values" : "document";
    bool is_text = span_size(field) == strlen(text_field) && span_starts(field, text_field);
    if (is_text && upload->text) {
        return error_set(err, ERROR_REQUEST, "there are two parts named \"%s\"", text_field);
    }
    const char *path = copy_name(name, &upload->arena);
    Blob *bytes = path ? blob_copy(head.end + 4, (size_t)(part.end - head.end - 4)) : NULL;
    if (!bytes) {
        return error_no_memory(err);
    }
    if (!is_text) {
        return add_file(upload, path, bytes, limits, err);
    }
    upload->text = bytes;
    upload->name = span_size(file) ? path : NULL;
    return true;
}

static bool read_parts(Upload *upload, Span body, Span boundary, const Limits *limits, Error *err) {
    char delimiter[sizeof "\r\n--" + BOUNDARY_MAX];
    if (!span_size(boundary) || span_size(boundary) > BOUNDARY_MAX) {
        return error_set(err, ERROR_REQUEST, "multipart/form-data needs a boundary");
    }
    int size = snprintf(delimiter, sizeof delimiter, "\r\n--%.*s", (int)span_size(boundary),
                        boundary.start);
    const char *first = span_find(body, delimiter + 2);
    Span rest = {first ? first + size - 2 : body.end, body.end};
    while (!span_starts(rest, "--")) {
        const char *next = span_find(rest, delimiter);
        if (!next) {
            return error_set(err, ERROR_REQUEST,
                             "the multipart body ends before its last boundary");
        }
        if (!read_part(upload, (Span){rest.start, next}, limits, err)) {
            return false;
        }
        rest.start = next + size;
    }
    return upload->text || upload->holds_values ||
           error_set(err, ERROR_REQUEST, "there is no part named \"document\"");
}

bool upload_read(Upload *upload, Blob *body, const char *content_type, const Limits *limits,
                 Error *err) {
    const char *text = content_type ? content_type : "", *bytes = (const char *)body->bytes;
    Span type = {text, text + strlen(text)};
    Span boundary = find_attribute(type, "boundary");
    // Some clients give any body that type. One that does have parts is told what it lacks.
    if (!span_starts(type, "multipart/form-data") ||
        (!span_size(boundary) && !strcasestr(bytes, "\r\nContent-Disposition:"))) {
        upload->text = blob_retain(body);
        return true;
    }
    return read_parts(upload, (Span){bytes, bytes + body->size}, boundary, limits, err);
}

void upload_free(Upload *upload) {
    blob_release(upload->text);
    ARRAY_EACH(part, &upload->parts) {
        blob_release(part->bytes);
    }
    ARRAY_FREE(&upload->parts);
    arena_free(&upload->arena);
    *upload = (Upload){0};
}
