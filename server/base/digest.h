// The keys of the server's caches.
#pragma once

#include "core/base/lru.h"

#include <nettle/sha2.h>

typedef LruKey Digest; // Half of a SHA-256, so that nobody can make two requests share an entry.
typedef struct sha256_ctx Digester;

Digester digester_start(void);
// Each piece is framed by its size: "ab", "c" differs from "a", "bc".
void digester_add(Digester *digester, const void *bytes, size_t size);
void digester_add_string(Digester *digester, const char *text);
Digest digester_end(Digester *digester);

Digest digest_of(const char *text);
