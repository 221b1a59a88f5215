#include "core/objects/textures/decimal.h"

#include <stdio.h>
#include <stdlib.h>

typedef struct Scanner {
    const char *at, *end;
} Scanner;

static bool take(Scanner *scanner, char wanted) {
    bool found = scanner->at < scanner->end && *scanner->at == wanted;
    scanner->at += found;
    return found;
}

// Returns whether the sign is a minus.
static bool take_sign(Scanner *scanner) {
    return !take(scanner, '+') && take(scanner, '-');
}

static bool is_at_digit(const Scanner *scanner) {
    return scanner->at < scanner->end && *scanner->at >= '0' && *scanner->at <= '9';
}

static void take_digits(Scanner *scanner, Decimal *out) {
    while (is_at_digit(scanner) && out->count < DECIMAL_DIGITS_MAX) {
        out->digits[out->count++] = (uint8_t)(*scanner->at++ - '0');
    }
}

bool decimal_parse(const char *text, size_t length, Decimal *out) {
    Scanner scanner = {text, text + length};
    *out = (Decimal){.is_negative = take_sign(&scanner)};
    bool has_zero = take(&scanner, '0');
    take_digits(&scanner, out);
    out->point = out->count;
    if (take(&scanner, '.')) {
        take_digits(&scanner, out);
    }
    if (take(&scanner, 'e') || take(&scanner, 'E')) {
        int sign = take_sign(&scanner) ? -1 : 1, exponent = 0, digits = 0;
        for (; is_at_digit(&scanner) && digits < 3; digits++) {
            exponent = 10 * exponent + (*scanner.at++ - '0');
        }
        if (!digits) {
            return false;
        }
        out->point += sign * exponent;
    }
    return (has_zero || out->count) && scanner.at == scanner.end;
}

Decimal decimal_from_double(double number) {
    char text[32];
    int length = 0;
    for (int decimals = 14; decimals <= 16; decimals++) {
        length = snprintf(text, sizeof text, "%.*e", decimals, number);
        if (strtod(text, NULL) == number) {
            break;
        }
    }
    Decimal decimal;
    decimal_parse(text, (size_t)length, &decimal);
    return decimal;
}

unsigned decimal_digit(const Decimal *decimal, int place) {
    int index = decimal->point - 1 - place;
    return index >= 0 && index < decimal->count ? decimal->digits[index] : 0;
}
