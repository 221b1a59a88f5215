#include "api/json/scan.h"

#include "core/base/text/utf8.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct Scanner {
    char *at, *end;
    int line;
    const char *line_start;
    int64_t values;
    const Limits *limits;
    Error *err;
} Scanner;

// Gives the error that has just been set the scanner's line and column.
static bool locate(Scanner *scanner) {
    scanner->err->line = scanner->line;
    scanner->err->column = 1;
    for (const char *byte = scanner->line_start; byte < scanner->at; byte++) {
        scanner->err->column += (*byte & 0xC0) != 0x80;
    }
    return false;
}

static bool refuse(Scanner *scanner, const char *reason) {
    error_set(scanner->err, ERROR_SYNTAX, "%s", reason);
    return locate(scanner);
}

static bool expected(Scanner *scanner, const char *what) {
    if (scanner->at == scanner->end) {
        error_set(scanner->err, ERROR_SYNTAX, "expected %s, but the text ends here", what);
        return locate(scanner);
    }
    size_t size = 0;
    int32_t found = utf8_next(scanner->at, (size_t)(scanner->end - scanner->at), &size);
    if (found < 0) {
        return refuse(scanner, "this is not UTF-8: save the file as UTF-8 or UTF-16");
    }
    if (found > ' ' && found < 127) {
        error_set(scanner->err, ERROR_SYNTAX, "expected %s, found `%c`", what, (char)found);
    } else {
        error_set(scanner->err, ERROR_SYNTAX, "expected %s, found U+%04X", what, (unsigned)found);
    }
    return locate(scanner);
}

// Moves past one byte, counting lines whether they end in LF, CRLF or CR.
static void advance(Scanner *scanner) {
    char byte = *scanner->at++;
    if (byte == '\n' || (byte == '\r' && *scanner->at != '\n')) {
        scanner->line++;
        scanner->line_start = scanner->at;
    }
}

static bool skip_comment(Scanner *scanner) {
    char *stop = scanner->at + strcspn(scanner->at, "\r\n");
    if (scanner->at[1] == '*') {
        stop = strstr(scanner->at + 2, "*/");
        if (!stop) {
            return refuse(scanner, "this comment is never closed");
        }
        stop += 2;
    }
    while (scanner->at < stop) {
        char *byte = scanner->at;
        advance(scanner);
        // A character of several bytes becomes as many spaces, but stays one column.
        scanner->line_start += (*byte & 0xC0) == 0x80;
        *byte = ' ';
    }
    return true;
}

static bool skip_space(Scanner *scanner) {
    for (;;) {
        const char *at = scanner->at;
        if (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r') {
            advance(scanner);
        } else if (*at != '/' || (at[1] != '/' && at[1] != '*')) {
            return true;
        } else if (!skip_comment(scanner)) {
            return false;
        }
    }
}

// The code unit that "\uXXXX" gives, or -1.
static long escaped_unit(const char *at) {
    char digits[5] = "";
    if (at[0] != '\\' || at[1] != 'u' || strnlen(at, 6) < 6) {
        return -1;
    }
    memcpy(digits, at + 2, 4);
    return strspn(digits, "0123456789abcdefABCDEF") == 4 ? strtol(digits, NULL, 16) : -1;
}

static bool scan_escape(Scanner *scanner) {
    if (scanner->at[1] && strchr("\"\\/bfnrt", scanner->at[1])) {
        scanner->at += 2;
        return true;
    }
    long unit = escaped_unit(scanner->at);
    if (unit <= 0) {
        return refuse(scanner, unit ? "this is no escape: write a backslash as \\\\"
                                    : "a string may not hold \\u0000");
    }
    bool is_pair = unit >= 0xD800 && unit <= 0xDFFF;
    if (is_pair && (unit >= 0xDC00 || (escaped_unit(scanner->at + 6) & ~0x3FF) != 0xDC00)) {
        return refuse(scanner, "this escape is half of a character");
    }
    scanner->at += is_pair ? 12 : 6;
    return true;
}

static bool scan_string(Scanner *scanner) {
    for (scanner->at++; *scanner->at != '"';) {
        unsigned char byte = (unsigned char)*scanner->at;
        size_t size = 0;
        if (byte == '\\') {
            if (!scan_escape(scanner)) {
                return false;
            }
        } else if (byte >= ' ' && byte < 0x80) {
            scanner->at++;
        } else if (utf8_next(scanner->at, (size_t)(scanner->end - scanner->at), &size) >= 0x80) {
            scanner->at += size;
        } else {
            return expected(scanner, "a closing quote, or an escape such as \\n");
        }
    }
    scanner->at++;
    return true;
}

static bool scan_digits(Scanner *scanner) {
    const char *start = scanner->at;
    while (*scanner->at >= '0' && *scanner->at <= '9') {
        scanner->at++;
    }
    return scanner->at > start || expected(scanner, "a digit");
}

static bool accept(Scanner *scanner, char byte) {
    bool is_there = *scanner->at == byte;
    scanner->at += is_there;
    return is_there;
}

// cJSON reads no more than 63 characters of a number.
static void shorten_number(char *start, size_t length) {
    char digits[32];
    double number = strtod(start, NULL);
    int count = isinf(number) ? snprintf(digits, sizeof digits, "1e999")
                              : snprintf(digits, sizeof digits, "%.17g", number);
    memset(start, ' ', length);
    memcpy(start, digits, (size_t)count);
}

static bool scan_number(Scanner *scanner) {
    char *start = scanner->at;
    accept(scanner, '-');
    if (scanner->at[0] == '0' && scanner->at[1] >= '0' && scanner->at[1] <= '9') {
        return refuse(scanner, "a number may not begin with a spare 0");
    }
    if (!scan_digits(scanner) || (accept(scanner, '.') && !scan_digits(scanner))) {
        return false;
    }
    if (accept(scanner, 'e') || accept(scanner, 'E')) {
        scanner->at += *scanner->at == '+' || *scanner->at == '-';
        if (!scan_digits(scanner)) {
            return false;
        }
    }
    if (scanner->at - start > 60) {
        shorten_number(start, (size_t)(scanner->at - start));
    }
    return true;
}

static bool scan_key(Scanner *scanner) {
    if (*scanner->at != '"') {
        return expected(scanner, "a key in double quotes");
    }
    return scan_string(scanner) && skip_space(scanner) &&
           (accept(scanner, ':') || expected(scanner, "`:`")) && skip_space(scanner);
}

static bool scan_value(Scanner *scanner, int depth);

static bool scan_members(Scanner *scanner, int depth) {
    char closer = *scanner->at == '{' ? '}' : ']';
    if (!LIMIT_CHECK(scanner->limits, nesting, depth, scanner->err)) {
        return locate(scanner);
    }
    scanner->at++;
    char *comma = NULL;
    while (skip_space(scanner)) {
        if (accept(scanner, closer)) {
            if (comma) {
                *comma = ' ';
            }
            return true;
        }
        if ((closer == '}' && !scan_key(scanner)) || !scan_value(scanner, depth) ||
            !skip_space(scanner)) {
            return false;
        }
        comma = scanner->at;
        if (!accept(scanner, ',')) {
            return accept(scanner, closer) ||
                   expected(scanner, closer == '}' ? "`,` or `}`" : "`,` or `]`");
        }
    }
    return false;
}

static bool scan_value(Scanner *scanner, int depth) {
    if (++scanner->values > scanner->limits->json_values) {
        return LIMIT_CHECK(scanner->limits, json_values, scanner->values, scanner->err);
    }
    char first = *scanner->at;
    if (first == '{' || first == '[') {
        return scan_members(scanner, depth + 1);
    }
    if (first == '"') {
        return scan_string(scanner);
    }
    if (first == '-' || (first >= '0' && first <= '9')) {
        return scan_number(scanner);
    }
    const char *word = first == 't' ? "true" : first == 'f' ? "false" : "null";
    if (strncmp(scanner->at, word, strlen(word)) != 0) {
        return expected(scanner, "a JSON value");
    }
    scanner->at += strlen(word);
    return true;
}

bool json_scan(char *text, size_t size, const Limits *limits, Error *err) {
    Scanner scanner = {text, text + size, .line = 1, .line_start = text, .limits = limits, err};
    return skip_space(&scanner) && scan_value(&scanner, 0) && skip_space(&scanner) &&
           (scanner.at == scanner.end || expected(&scanner, "the end of the text"));
}
