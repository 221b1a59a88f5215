#include "core/draw/css.h"

#include "core/base/array.h"
#include "core/base/maths.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

void css_skip_space(const char **at) {
    *at += strspn(*at, " \t\n\r\f");
}

bool css_take_sign(const char **at, char sign) {
    const char *next = *at;
    css_skip_space(&next);
    *at = *next == sign ? next + 1 : *at;
    return *next == sign;
}

static bool is_in_word(char c) {
    return ((c | 32) >= 'a' && (c | 32) <= 'z') || (c >= '0' && c <= '9') || c == '-';
}

bool css_take_unit(const char **at, const char *unit) {
    size_t length = strlen(unit);
    bool found = strncasecmp(*at, unit, length) == 0 && !is_in_word((*at)[length]);
    *at += found ? length : 0;
    return found;
}

bool css_take_word(const char **at, const char *word) {
    const char *next = *at;
    css_skip_space(&next);
    bool found = css_take_unit(&next, word);
    *at = found ? next : *at;
    return found;
}

static const char *past_sign(const char *at) {
    return at + (*at == '+' || *at == '-');
}

bool css_take_number(const char **at, double *number) {
    const char *start = *at;
    css_skip_space(&start);
    const char *digits = past_sign(start);
    // strtod also knows "inf", "nan" and hexadecimal.
    if (!strspn(digits + (*digits == '.'), DIGITS) || strncasecmp(digits, "0x", 2) == 0) {
        return false;
    }
    char *end;
    *number = strtod(start, &end);
    *at = isfinite(*number) ? end : *at;
    return isfinite(*number);
}

bool css_take_angle(const char **at, double *degrees) {
    static const struct {
        const char *name;
        double degrees;
    } UNITS[] = {{"deg", 1}, {"turn", 360}, {"rad", 180 / MATHS_PI}, {"grad", 0.9}};
    const char *next = *at;
    double number;
    if (!css_take_number(&next, &number)) {
        return false;
    }
    for (size_t i = 0; i < COUNT_OF(UNITS); i++) {
        if (isfinite(number * UNITS[i].degrees) && css_take_unit(&next, UNITS[i].name)) {
            *degrees = number * UNITS[i].degrees;
            *at = next;
            return true;
        }
    }
    return false;
}
