#include "server/outputs/link_starts.h"

#include "core/base/memory.h"
#include "core/render/pool.h"

#include <ctype.h>

enum { KEPT_BYTES = 1 << 20 }; // Over ten thousand links.

typedef struct Link {
    LruEntry entry;
    LinkStart start;
} Link;

static void trim(Lru *starts, size_t max_bytes) {
    for (LruEntry *entry; (entry = lru_evict(starts, max_bytes));) {
        mem_free(CONTAINER_OF(entry, Link, entry));
    }
}

// Hex digits come in either case, and one link must not fill the table with its spellings.
static Digest key_of(const char *signature) {
    Digester digester = digester_start();
    for (; *signature; signature++) {
        digester_add(&digester, &(char){(char)tolower((unsigned char)*signature)}, 1);
    }
    return digester_end(&digester);
}

LinkStart link_starts_note(Lru *starts, const char *signature, LinkStart present) {
    Digest key = key_of(signature);
    LruEntry *known = lru_find(starts, key);
    if (known) {
        return CONTAINER_OF(known, Link, entry)->start;
    }
    Link *link = mem_copy(&(Link){{.key = key, .bytes = sizeof(Link)}, present}, sizeof(Link));
    if (link && !lru_add(starts, &link->entry)) {
        mem_free(link);
    }
    trim(starts, KEPT_BYTES);
    return present;
}

void link_starts_free(Lru *starts) {
    trim(starts, 0);
    lru_free(starts);
}
