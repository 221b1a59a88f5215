// The percent-encoding of URLs.
#pragma once

#include <stddef.h>

// Decodes in place, and returns the new size. The result may hold zeroes, and gets none at its end.
// As in a browser, a percent sign that begins no escape stands for itself.
size_t percent_decode(char *text, size_t size);
