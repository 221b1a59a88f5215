#include "core/base/text/percent.h"

#include <ctype.h>
#include <stdlib.h>

size_t percent_decode(char *text, size_t size) {
    size_t length = 0;
    for (size_t at = 0; at < size; length++) {
        text[length] = text[at++];
        if (text[length] == '%' && size - at >= 2 && isxdigit((unsigned char)text[at]) &&
            isxdigit((unsigned char)text[at + 1])) {
            text[length] = (char)strtol((char[]){text[at], text[at + 1], '\0'}, NULL, 16);
            at += 2;
        }
    }
    return length;
}
