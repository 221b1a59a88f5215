// Decimal numbers with more digits than a double holds, such as "-0.743643887037158704752191506".
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum {
    DECIMAL_DIGITS_MAX = 400,
    DECIMAL_TEXT_MAX = DECIMAL_DIGITS_MAX + sizeof "-0.e-000" - 1, // The longest that can be read.
};

// Its value is 0.digits × 10^point. Unused digits are 0, so equal texts give equal bytes.
typedef struct Decimal {
    int32_t is_negative, point, count;
    uint8_t digits[DECIMAL_DIGITS_MAX];
} Decimal;

// Reads a sign, digits with or without a point, and an exponent of up to three digits. A lone zero
// before the point is not counted among the DECIMAL_DIGITS_MAX.
bool decimal_parse(const char *text, size_t length, Decimal *out);
// The shortest decimal that reads as `number`, which is finite: what a document's author wrote.
Decimal decimal_from_double(double number);
// The digit that counts 10^`place`.
unsigned decimal_digit(const Decimal *decimal, int place);
