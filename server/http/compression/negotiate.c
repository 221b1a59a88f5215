#include "server/http/compression/negotiate.h"

#include <string.h>
#include <strings.h>

// A header is a list with commas, and each item a list of words with semicolons.
typedef struct HeaderWord {
    char text[48]; // Without blanks and quotes. A longer one is cut short.
} HeaderWord;

// Moves behind the word, and behind its semicolon but not its comma.
static HeaderWord take_word(const char **at) {
    HeaderWord word = {""};
    for (size_t size = 0; **at && **at != ',' && **at != ';'; ++*at) {
        if (!strchr(" \t\"", **at) && size + 1 < sizeof word.text) {
            word.text[size++] = **at;
        }
    }
    *at += **at == ';';
    return word;
}

static bool has_word(const char *at) {
    return *at && *at != ',';
}

static bool is_word(const HeaderWord *word, const char *text) {
    return strcasecmp(word->text, text) == 0;
}

static bool begins_with(const HeaderWord *word, const char *text) {
    return strncasecmp(word->text, text, strlen(text)) == 0;
}

bool negotiate_gzip(const char *accept_encoding) {
    for (const char *at = accept_encoding; at && *at; at += *at == ',') {
        HeaderWord word = take_word(&at);
        bool is_wanted = is_word(&word, "gzip");
        while (has_word(at)) {
            word = take_word(&at);
            is_wanted &= !begins_with(&word, "q=") || strpbrk(word.text, "123456789");
        }
        if (is_wanted) {
            return true;
        }
    }
    return false;
}

DeflateTerms negotiate_deflate(const char *extensions) {
    for (const char *at = extensions; at && *at; at += *at == ',') {
        HeaderWord word = take_word(&at);
        DeflateTerms terms = {.is_agreed = is_word(&word, "permessage-deflate")};
        while (has_word(at)) {
            word = take_word(&at);
            if (is_word(&word, "server_no_context_takeover")) {
                terms.is_alone = true;
            } else if (is_word(&word, "server_max_window_bits=15")) {
                terms.names_window = true;
            } else {
                terms.is_agreed &= is_word(&word, "client_no_context_takeover") ||
                                   begins_with(&word, "client_max_window_bits");
            }
        }
        if (terms.is_agreed) {
            return terms;
        }
    }
    return (DeflateTerms){0};
}
