#include "core/base/text/utf8.h"

#include <iconv.h>

static bool is_surrogate(uint32_t unit) {
    return unit >= 0xD800 && unit <= 0xDFFF;
}

int32_t utf8_next(const char *text, size_t size, size_t *at) {
    static const uint32_t SMALLEST[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t *bytes = (const uint8_t *)text + (*at)++;
    if (bytes[0] < 0x80) {
        return bytes[0];
    }
    size_t more = bytes[0] >= 0xF0 ? 3 : bytes[0] >= 0xE0 ? 2 : 1;
    if (bytes[0] < 0xC2 || bytes[0] > 0xF4 || more > size - *at) {
        return -1;
    }
    uint32_t point = bytes[0] & (0x3F >> more);
    for (size_t i = 1; i <= more; i++) {
        if ((bytes[i] & 0xC0) != 0x80) {
            return -1;
        }
        point = point << 6 | (bytes[i] & 0x3F);
    }
    if (point < SMALLEST[more] || point > 0x10FFFF || is_surrogate(point)) {
        return -1;
    }
    *at += more;
    return (int32_t)point;
}

size_t utf8_valid_size(const char *text, size_t size) {
    for (size_t at = 0; at < size;) {
        size_t start = at;
        if ((uint8_t)text[at] < 0x80) {
            at++;
        } else if (utf8_next(text, size, &at) < 0) {
            return start;
        }
    }
    return size;
}

void utf8_add(Buffer *out, uint32_t code_point) {
    static const uint8_t LEAD[] = {0, 0xC0, 0xE0, 0xF0};
    int more = (code_point >= 0x80) + (code_point >= 0x800) + (code_point >= 0x10000);
    buffer_add_char(out, (char)(LEAD[more] | code_point >> (6 * more)));
    while (more--) {
        buffer_add_char(out, (char)(0x80 | ((code_point >> (6 * more)) & 0x3F)));
    }
}

static bool from_utf16(const char *encoding, char *bytes, size_t size, Buffer *out, Error *err) {
    size_t room = size / 2 * 3;
    char *start = buffer_room(out, room), *end = start;
    iconv_t converter = start ? iconv_open("UTF-8", encoding) : NULL;
    if (!start || (intptr_t)converter == -1) {
        return error_no_memory(err);
    }
    iconv(converter, &bytes, &size, &end, &room);
    iconv_close(converter);
    out->size += (size_t)(end - start);
    if (size) {
        error_set(err, ERROR_SYNTAX, "the text is UTF-16, but has half a character here");
        err->line = err->column = 1;
        for (const char *at = start; at < end; at++) {
            err->line += *at == '\n';
            err->column = *at == '\n' ? 1 : err->column + ((*at & 0xC0) != 0x80);
        }
    }
    return size == 0;
}

bool utf8_from_file(const void *bytes, size_t size, Buffer *out, Error *err) {
    char *start = (char *)bytes; // iconv's input is not declared const.
    bool is_little_marked = size >= 2 && memcmp(start, "\xFF\xFE", 2) == 0;
    size_t mark = is_little_marked || (size >= 2 && memcmp(start, "\xFE\xFF", 2) == 0) ? 2 : 0;
    if (mark || (size >= 2 && !start[0] != !start[1])) {
        const char *encoding = (mark ? is_little_marked : !start[1]) ? "UTF-16LE" : "UTF-16BE";
        return from_utf16(encoding, start + mark, size - mark, out, err);
    }
    mark = size >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    buffer_add(out, mark ? start + mark : start, size - mark);
    return !out->failed || error_no_memory(err);
}
