// Reads the words and numbers of CSS values. Each function skips the white space in front of what
// it reads, and moves `*at` only if it succeeds.
#pragma once

#include <stdbool.h>

void css_skip_space(const char **at);
bool css_take_sign(const char **at, char sign);
bool css_take_word(const char **at, const char *word); // The whole word, in any case.
// A finite decimal number, as CSS and SVG write it. Whatever follows, such as a unit, is left.
bool css_take_number(const char **at, double *number);
// A number with `deg`, `turn`, `rad` or `grad`.
bool css_take_angle(const char **at, double *degrees);
// Whether this unit follows at once, with no space.
bool css_take_unit(const char **at, const char *unit);
