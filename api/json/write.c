#include "api/json/write.h"

#include "core/base/text/utf8.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

enum { NUMBER_MAX = 48 };

static char *put_whole(char *at, uint64_t whole) {
    char *end = at + 1;
    for (uint64_t rest = whole; rest >= 10; rest /= 10) {
        end++;
    }
    for (char *digit = end; digit > at; whole /= 10) {
        *--digit = (char)('0' + whole % 10);
    }
    return end;
}

// Steele and White's free-format method: digits are produced until they lie nearer to this double
// than to either neighbour. From 1e-6 up, all its arithmetic is exact in 128 bits.
static char *put_fraction(char *at, double number) {
    typedef unsigned __int128 Wide;
    int exponent;
    uint64_t mantissa = (uint64_t)(frexp(number, &exponent) * 0x1p53);
    int shift = 55 - exponent; // A unit is a quarter of the gap to the next double.
    Wide one = (Wide)1 << shift, rest = ((Wide)mantissa << 2) & (one - 1);
    Wide above = 2, below = mantissa == 1ULL << 52 ? 1 : 2;
    *at++ = '.';
    for (;;) {
        rest *= 10;
        above *= 10;
        below *= 10;
        int digit = (int)(rest >> shift);
        rest &= one - 1;
        bool may_stop = rest<below, may_round_up = rest + above> one;
        *at++ = (char)('0' + digit + (may_round_up && (!may_stop || 2 * rest > one)));
        if (may_stop || may_round_up) {
            return at;
        }
    }
}

static char *put_any(char *at, double number) {
    for (int digits = 15;; digits++) {
        int length = snprintf(at, NUMBER_MAX - 1, "%.*g", digits, number);
        if (digits == 17 || strtod(at, NULL) == number) {
            return at + length;
        }
    }
}

void json_write_number(Buffer *out, double number) {
    char *start = buffer_room(out, NUMBER_MAX), *at = start;
    if (!start || !isfinite(number)) {
        buffer_add_string(out, "null");
        return;
    }
    if (number < 0) {
        *at++ = '-';
        number = -number;
    }
    if (number >= 0x1p53 || (number < 1e-6 && number != 0)) {
        at = put_any(at, number);
    } else {
        uint64_t whole = (uint64_t)number;
        at = put_whole(at, whole);
        at = (double)whole == number ? at : put_fraction(at, number);
    }
    out->size += (size_t)(at - start);
}

// Halves round away from zero.
static void write_rounded(Buffer *out, double number, int decimals) {
    static const double POWERS[JSON_DECIMALS_MAX + 1] = {
        1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    double scaled = fabs(number) * POWERS[decimals];
    while (decimals && scaled >= 0x1p52) { // Digits beyond these would be noise.
        scaled = fabs(number) * POWERS[--decimals];
    }
    char *start = buffer_room(out, NUMBER_MAX), *at = start;
    if (!start || !(scaled < 0x1p52)) {
        json_write_number(out, number);
        return;
    }
    uint64_t units = (uint64_t)scaled;
    units += scaled - (double)units >= 0.5;
    if (number < 0 && units) {
        *at++ = '-';
    }
    for (; decimals && units % 10 == 0; decimals--) {
        units /= 10;
    }
    char fraction[JSON_DECIMALS_MAX] = "";
    for (int i = decimals; i--; units /= 10) {
        fraction[i] = (char)('0' + units % 10);
    }
    at = put_whole(at, units);
    *at = '.';
    memcpy(at + 1, fraction, sizeof fraction);
    out->size += (size_t)(at - start) + (size_t)(decimals ? 1 + decimals : 0);
}

// Copies a short text of plain ASCII, as nearly all keys and names are. False for any other.
static bool write_simple_string(Buffer *out, const char *text) {
    enum { SIMPLE_MAX = 46 };
    char *at = buffer_room(out, SIMPLE_MAX + 2);
    for (size_t i = 0; at && i <= SIMPLE_MAX; i++) {
        uint8_t byte = (uint8_t)text[i];
        if (!byte) {
            at[0] = at[i + 1] = '"';
            out->size += i + 2;
            return true;
        }
        if (byte < ' ' || byte >= 0x80 || byte == '"' || byte == '\\') {
            break;
        }
        at[i + 1] = (char)byte;
    }
    return false;
}

void json_write_string(Buffer *out, const char *text) {
    if (write_simple_string(out, text)) {
        return;
    }
    size_t size = strlen(text), written = 0;
    buffer_add_char(out, '"');
    for (size_t at = 0; at < size;) {
        size_t start = at;
        int32_t point = (uint8_t)text[at] < 0x80 ? text[at++] : utf8_next(text, size, &at);
        // Some readers of lines also split at U+0085, U+2028 and U+2029.
        bool is_break = point == 0x85 || point == 0x2028 || point == 0x2029;
        if (point >= ' ' && point != '"' && point != '\\' && !is_break) {
            continue;
        }
        buffer_add(out, text + written, start - written);
        written = at;
        if (point == '"' || point == '\\' || point == '\n') {
            buffer_printf(out, "\\%c", point == '\n' ? 'n' : (char)point);
        } else {
            buffer_printf(out, "\\u%04x", point < 0 ? 0xFFFDU : (unsigned)point);
        }
    }
    buffer_add(out, text + written, size - written);
    buffer_add_char(out, '"');
}

void json_write_key(Buffer *out, const char *key) {
    json_write_comma(out);
    json_write_string(out, key);
    buffer_add_char(out, ':');
}

void json_write_value(Buffer *out, const Value *value) {
    json_write_styled(out, value, (JsonStyle){0});
}

void json_write_styled(Buffer *out, const Value *value, JsonStyle style) {
    switch (value->type) {
    case VALUE_PACKED: // Is never given.
    case VALUE_NULL:
        buffer_add_string(out, "null");
        break;
    case VALUE_BOOL:
        buffer_add_string(out, value->flag ? "true" : "false");
        break;
    case VALUE_NUMBER:
        if (style.is_rounded) {
            write_rounded(out, value->number, style.decimals);
        } else {
            json_write_number(out, value->number);
        }
        break;
    case VALUE_STRING:
        json_write_string(out, value->string);
        break;
    case VALUE_LIST:
        style.omits_nulls = false;
        buffer_add_char(out, '[');
        for (uint32_t i = 0; i < value->count; i++) {
            json_write_comma(out);
            json_write_styled(out, &value->items[i], style);
        }
        buffer_add_char(out, ']');
        break;
    case VALUE_MAP:
        buffer_add_char(out, '{');
        for (uint32_t i = 0; i < value->count; i++) {
            if (!style.omits_nulls || value->members[i].value.type != VALUE_NULL) {
                json_write_key(out, value->members[i].key);
                json_write_styled(out, &value->members[i].value, style);
            }
        }
        buffer_add_char(out, '}');
        break;
    }
}

void json_member_number(Buffer *out, const char *key, double number) {
    json_write_key(out, key);
    json_write_number(out, number);
}

void json_member_string(Buffer *out, const char *key, const char *text) {
    json_write_key(out, key);
    json_write_string(out, text);
}

void json_member_bool(Buffer *out, const char *key, bool flag) {
    json_write_key(out, key);
    buffer_add_string(out, flag ? "true" : "false");
}

void json_member_value(Buffer *out, const char *key, const Value *value) {
    json_write_key(out, key);
    json_write_value(out, value);
}

void json_member_format(Buffer *out, const char *key, const char *format, ...) {
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    json_member_string(out, key, text);
}

void json_member_object(Buffer *out, const char *key) {
    json_write_key(out, key);
    json_begin_object(out);
}

void json_member_list(Buffer *out, const char *key) {
    json_write_key(out, key);
    json_begin_list(out);
}

void json_item_object(Buffer *out) {
    json_write_comma(out);
    json_begin_object(out);
}

void json_member_objects(Buffer *out, const char *const *keys) {
    for (; *keys; keys++) {
        json_member_object(out, *keys);
    }
}

void json_end_line(Buffer *out) {
    buffer_add_string(out, "}\n");
}

void json_member_strings(Buffer *out, const char *key, const char *const *texts) {
    json_member_list(out, key);
    for (; *texts; texts++) {
        json_item_string(out, *texts);
    }
    json_end_list(out);
}

void json_item_string(Buffer *out, const char *text) {
    json_write_comma(out);
    json_write_string(out, text);
}

void json_write_members_of(Buffer *out, const void *object, size_t size) {
    json_write_comma(out);
    buffer_add(out, (const char *)object + 1, size - 2);
}

void json_write_members(Buffer *out, const Buffer *members) {
    if (members->size) {
        json_write_comma(out);
        buffer_add(out, members->bytes, members->size);
    }
    out->failed |= members->failed;
}
