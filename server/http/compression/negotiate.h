// Which compression a client's headers allow. A header may be NULL.
#pragma once

#include <stdbool.h>

bool negotiate_gzip(const char *accept_encoding);

// What is agreed of permessage-deflate (RFC 7692).
typedef struct DeflateTerms {
    bool is_agreed;
    bool is_alone;     // No message of the server may refer to the one before.
    bool names_window; // The answer must give the server's window.
} DeflateTerms;

// Takes the first offer that leaves the server the whole window.
DeflateTerms negotiate_deflate(const char *extensions);
