#include "core/base/lru.h"

#include "core/base/hash.h"
#include "core/base/memory.h"

#include <string.h>

static LruEntry **bucket_of(const Lru *lru, LruKey key) {
    return &lru->buckets[key.words[0] & (lru->bucket_count - 1)];
}

static void chain(Lru *lru, LruEntry *entry) {
    LruEntry **bucket = bucket_of(lru, entry->key);
    entry->chained = *bucket;
    *bucket = entry;
}

static void link_newest(Lru *lru, LruEntry *entry) {
    entry->newer = NULL;
    entry->older = lru->newest;
    *(lru->newest ? &lru->newest->newer : &lru->oldest) = entry;
    lru->newest = entry;
}

static void unlink_entry(Lru *lru, LruEntry *entry) {
    *(entry->newer ? &entry->newer->older : &lru->newest) = entry->older;
    *(entry->older ? &entry->older->newer : &lru->oldest) = entry->newer;
}

bool lru_reserve(Lru *lru) {
    if (lru->stats.count < lru->bucket_count) {
        return true;
    }
    size_t count = lru->bucket_count ? lru->bucket_count * 2 : 64;
    LruEntry **buckets = mem_zeroed(count, sizeof *buckets);
    if (!buckets) {
        return false;
    }
    mem_free(lru->buckets);
    lru->buckets = buckets;
    lru->bucket_count = count;
    for (LruEntry *entry = lru->newest; entry; entry = entry->older) {
        chain(lru, entry);
    }
    return true;
}

LruKey lru_address_key(const void *thing) {
    return (LruKey){{hash_mix(0, (uintptr_t)thing), (uintptr_t)thing}};
}

LruEntry *lru_peek(const Lru *lru, LruKey key) {
    LruEntry *entry = lru->bucket_count ? *bucket_of(lru, key) : NULL;
    while (entry && memcmp(&entry->key, &key, sizeof key) != 0) {
        entry = entry->chained;
    }
    return entry;
}

LruEntry *lru_find(Lru *lru, LruKey key) {
    LruEntry *entry = lru_peek(lru, key);
    if (entry) {
        unlink_entry(lru, entry);
        link_newest(lru, entry);
    }
    return entry;
}

bool lru_add(Lru *lru, LruEntry *entry) {
    if (!lru_reserve(lru)) {
        return false;
    }
    chain(lru, entry);
    link_newest(lru, entry);
    entry->is_listed = true;
    lru->stats.count++;
    lru->stats.bytes += entry->bytes;
    return true;
}

void lru_remove(Lru *lru, LruEntry *entry) {
    LruEntry **link = bucket_of(lru, entry->key);
    while (*link != entry) {
        link = &(*link)->chained;
    }
    *link = entry->chained;
    unlink_entry(lru, entry);
    entry->is_listed = false;
    lru->stats.count--;
    lru->stats.bytes -= entry->bytes;
}

void lru_resize(Lru *lru, LruEntry *entry, size_t bytes) {
    if (entry->is_listed) {
        lru->stats.bytes = lru->stats.bytes - entry->bytes + bytes;
    }
    entry->bytes = bytes;
}

LruEntry *lru_evict(Lru *lru, size_t max_bytes) {
    LruEntry *oldest = lru->stats.bytes > max_bytes ? lru->oldest : NULL;
    if (oldest) {
        lru_remove(lru, oldest);
    }
    return oldest;
}

void lru_free(Lru *lru) {
    mem_free(lru->buckets);
    *lru = (Lru){0};
}
