// A table of entries by key, in the order of their last use. One thread at a time.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Uniformly distributed, as a hash is. A key of 64 bits leaves the second word zero.
typedef struct LruKey {
    uint64_t words[2];
} LruKey;

LruKey lru_address_key(const void *thing);

// Embedded in its owner, who sets `key` and `bytes` and leaves the rest zero.
typedef struct LruEntry {
    LruKey key;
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

LruEntry *lru_peek(const Lru *lru, LruKey key); // Or NULL. Leaves the order alone.
LruEntry *lru_find(Lru *lru, LruKey key);       // Or NULL. Makes it the newest.
bool lru_add(Lru *lru, LruEntry *entry); // Its key is not there yet. False when memory runs out.
bool lru_reserve(Lru *lru);              // Makes room for one more, so that lru_add cannot fail.
void lru_remove(Lru *lru, LruEntry *entry);
void lru_resize(Lru *lru, LruEntry *entry, size_t bytes);
// Removes and returns the oldest if more than `max_bytes` are held; else NULL.
LruEntry *lru_evict(Lru *lru, size_t max_bytes);
void lru_free(Lru *lru); // Once it is empty.
