#include "server/outputs/premieres.h"

#include "core/base/memory.h"
#include "core/render/pool.h"

#include <ctype.h>

enum { KEPT_BYTES = 1 << 20 }; // Over ten thousand links.

typedef struct Link {
    LruEntry entry;
    Premiere premiere;
} Link;

static void trim(Premieres *premieres, size_t max_bytes) {
    for (LruEntry *entry; (entry = lru_evict(&premieres->links, max_bytes));) {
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

Premiere premieres_note(Premieres *premieres, const char *signature, Premiere present) {
    Digest key = key_of(signature);
    LruEntry *known = lru_find(&premieres->links, key);
    if (known) {
        return CONTAINER_OF(known, Link, entry)->premiere;
    }
    Link *link = MEM_NEW(Link);
    if (link) {
        *link = (Link){{.key = key, .bytes = sizeof *link}, present};
        if (!lru_add(&premieres->links, &link->entry)) {
            mem_free(link);
        }
    }
    trim(premieres, KEPT_BYTES);
    return present;
}

void premieres_destroy(Premieres *premieres) {
    if (premieres) {
        trim(premieres, 0);
        lru_free(&premieres->links);
        mem_free(premieres);
    }
}
