// A table of entries by digest, in the order of their last use. One thread at a time.
#pragma once

#include <nettle/sha2.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Half of a SHA-256, so that nobody can make two requests share an entry.
typedef struct Digest {
    uint64_t words[2];
} Digest;

typedef struct sha256_ctx Digester;

Digester digester_start(void);
// Each piece is framed by its size: "ab", "c" differs from "a", "bc".
void digester_add(Digester *digester, const void *bytes, size_t size);
void digester_add_string(Digester *digester, const char *text);
Digest digester_end(Digester *digester);

// Embedded in its owner, who sets `key` and `bytes` and leaves the rest zero.
typedef struct LruEntry {
    Digest key;
    size_t bytes;
    bool is_listed;
    struct LruEntry *chained, *newer, *older;
} LruEntry;

typedef struct LruStats {
    size_t count, bytes;
    uint64_t hits, misses; // For the owner to count.
} LruStats;

// Zero is empty.
typedef struct Lru {
    LruEntry **buckets;
    size_t bucket_count;
    LruEntry *newest, *oldest;
    LruStats stats;
} Lru;

LruEntry *lru_find(Lru *lru, Digest key); // Or NULL. Makes it the newest.
bool lru_add(Lru *lru, LruEntry *entry);  // Its key is not there yet. False when memory runs out.
void lru_remove(Lru *lru, LruEntry *entry);
void lru_resize(Lru *lru, LruEntry *entry, size_t bytes);
// Removes and returns the oldest if more than `max_bytes` are held; else NULL.
LruEntry *lru_evict(Lru *lru, size_t max_bytes);
void lru_free(Lru *lru); // Once it is empty.
