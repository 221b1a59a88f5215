#include "core/base/utf8.h"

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

static uint32_t unit_at(const uint8_t *bytes, bool big_endian) {
    return big_endian ? bytes[0] << 8 | bytes[1] : bytes[1] << 8 | bytes[0];
}

static bool from_utf16(const uint8_t *bytes, size_t size, bool big_endian, Buffer *out,
                       Error *err) {
    int line = 1, column = 1;
    for (size_t at = 0; at < size; at += 2) {
        uint32_t point = size - at >= 2 ? unit_at(bytes + at, big_endian) : 0xDC00;
        uint32_t low = size - at >= 4 ? unit_at(bytes + at + 2, big_endian) : 0;
        if (point >> 10 == 0xD800 >> 10 && low >> 10 == 0xDC00 >> 10) {
            point = 0x10000 + ((point & 0x3FF) << 10 | (low & 0x3FF));
            at += 2;
        } else if (is_surrogate(point)) {
            error_set(err, ERROR_SYNTAX, "the text is UTF-16, but has half a character here");
            err->line = line;
            err->column = column;
            return false;
        }
        if (at > 0 || point != 0xFEFF) {
            utf8_add(out, point);
            line += point == '\n';
            column = point == '\n' ? 1 : column + 1;
        }
    }
    return true;
}

bool utf8_from_file(const void *bytes, size_t size, Buffer *out, Error *err) {
    const uint8_t *start = bytes;
    bool little = size >= 2 && ((start[0] == 0xFF && start[1] == 0xFE) || (start[0] && !start[1]));
    bool big = size >= 2 && ((start[0] == 0xFE && start[1] == 0xFF) || (!start[0] && start[1]));
    if (little || big) {
        if (!from_utf16(start, size, big, out, err)) {
            return false;
        }
    } else if (size >= 3 && memcmp(start, "\xEF\xBB\xBF", 3) == 0) {
        buffer_add(out, start + 3, size - 3);
    } else {
        buffer_add(out, start, size);
    }
    return !out->failed || error_no_memory(err);
}
