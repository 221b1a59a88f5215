#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void fb_text_add(FbText *text, const void *bytes, size_t size) {
    if (text->failed) {
        return;
    }
    if (size >= text->capacity - text->size) {
        size_t capacity = 2 * (text->size + size) + 64;
        char *grown = realloc(text->bytes, capacity);
        if (!grown) {
            text->failed = true;
            return;
        }
        text->bytes = grown;
        text->capacity = capacity;
    }
    memcpy(text->bytes + text->size, bytes, size);
    text->size += size;
    text->bytes[text->size] = '\0';
}

void fb_text_add_string(FbText *text, const char *string) {
    fb_text_add(text, string, strlen(string));
}

void fb_text_add_escaped(FbText *text, const char *string) {
    char *escaped = curl_easy_escape(NULL, string, 0);
    text->failed |= !escaped;
    fb_text_add_string(text, escaped ? escaped : "");
    curl_free(escaped);
}

void fb_text_add_hex(FbText *text, const uint8_t *bytes, size_t size) {
    for (size_t i = 0; i < size; i++) {
        char digits[3];
        snprintf(digits, sizeof digits, "%02x", bytes[i]);
        fb_text_add_string(text, digits);
    }
}

void fb_text_add_params(FbText *url, const char *const *params) {
    for (; params && params[0] && params[1] && !url->failed; params += 2) {
        fb_text_add_string(url, strchr(url->bytes, '?') ? "&" : "?");
        fb_text_add_escaped(url, params[0]);
        fb_text_add_string(url, "=");
        fb_text_add_escaped(url, params[1]);
    }
}

void fb_text_drop(FbText *text, size_t size) {
    if (size) {
        text->size -= size;
        memmove(text->bytes, text->bytes + size, text->size + 1);
    }
}
