#include "server/base/digest.h"

#include <string.h>

Digester digester_start(void) {
    Digester digester;
    sha256_init(&digester);
    return digester;
}

void digester_add(Digester *digester, const void *bytes, size_t size) {
    uint64_t frame = size;
    sha256_update(digester, sizeof frame, (const uint8_t *)&frame);
    if (size) {
        sha256_update(digester, size, bytes);
    }
}

void digester_add_string(Digester *digester, const char *text) {
    digester_add(digester, text, strlen(text));
}

Digest digester_end(Digester *digester) {
    Digest digest;
    sha256_digest(digester, sizeof digest, (uint8_t *)&digest);
    return digest;
}

Digest digest_of(const char *text) {
    Digester digester = digester_start();
    digester_add_string(&digester, text);
    return digester_end(&digester);
}
