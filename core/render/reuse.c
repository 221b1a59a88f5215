#include "core/render/reuse.h"

#include "core/base/memory.h"

#include <pthread.h>
#include <sys/queue.h>

enum {
    NEWCOMERS_SHARE = 8,
    STALE_AFTER = 12,     // Times the space, in bytes that were put since a regular was last used.
    ENTRY_OVERHEAD = 160, // With its blob's header, and the allocator's.
    BYTES_PER_BUCKET = 4096,
    BUCKETS_MOST = 1 << 16,
};

typedef struct Entry {
    uint64_t key, note;
    uint64_t used_at; // By `bytes_put`.
    Blob *blob;
    struct Shelf *shelf;
    LIST_ENTRY(Entry) in_bucket;
    TAILQ_ENTRY(Entry) on_shelf;
} Entry;

typedef struct Shelf {
    TAILQ_HEAD(, Entry) entries; // The least recently used first.
    size_t bytes, most_bytes;
} Shelf;

typedef struct HashBucket {
    LIST_HEAD(, Entry) entries;
    uint64_t last_put; // Outlasts its entry.
} HashBucket;

struct Reuse {
    pthread_mutex_t lock;
    Shelf newcomers, regulars;
    uint64_t bytes_put;
    size_t bucket_count;
    HashBucket buckets[];
};

Reuse *reuse_create(size_t bytes) {
    size_t buckets =
        bytes / BYTES_PER_BUCKET < BUCKETS_MOST ? bytes / BYTES_PER_BUCKET + 1 : BUCKETS_MOST;
    Reuse *reuse = mem_zeroed(1, sizeof *reuse + buckets * sizeof(HashBucket));
    if (reuse) {
        pthread_mutex_init(&reuse->lock, NULL);
        TAILQ_INIT(&reuse->newcomers.entries);
        TAILQ_INIT(&reuse->regulars.entries);
        reuse->newcomers.most_bytes = bytes / NEWCOMERS_SHARE;
        reuse->regulars.most_bytes = bytes - reuse->newcomers.most_bytes;
        reuse->bucket_count = buckets;
    }
    return reuse;
}

static size_t weight_of(const Blob *blob) {
    return blob->size + ENTRY_OVERHEAD;
}

static void unshelve(Shelf *shelf, Entry *entry) {
    TAILQ_REMOVE(&shelf->entries, entry, on_shelf);
    shelf->bytes -= weight_of(entry->blob);
}

// Leaves at most `bytes`, and nothing that was last used before `since`.
static void trim(Shelf *shelf, size_t bytes, uint64_t since) {
    for (Entry *oldest = TAILQ_FIRST(&shelf->entries), *next;
         oldest && (shelf->bytes > bytes || oldest->used_at < since); oldest = next) {
        next = TAILQ_NEXT(oldest, on_shelf);
        unshelve(shelf, oldest);
        LIST_REMOVE(oldest, in_bucket);
        blob_release(oldest->blob);
        mem_free(oldest);
    }
}

// The entry fits the shelf.
static void shelve(Reuse *reuse, Shelf *shelf, Entry *entry) {
    trim(shelf, shelf->most_bytes - weight_of(entry->blob), 0);
    TAILQ_INSERT_TAIL(&shelf->entries, entry, on_shelf);
    shelf->bytes += weight_of(entry->blob);
    entry->shelf = shelf;
    entry->used_at = reuse->bytes_put;
}

static void forget_stale(Reuse *reuse) {
    uint64_t life = (uint64_t)STALE_AFTER * reuse->regulars.most_bytes;
    if (reuse->bytes_put > life) {
        trim(&reuse->regulars, SIZE_MAX, reuse->bytes_put - life);
    }
}

void reuse_destroy(Reuse *reuse) {
    if (reuse) {
        trim(&reuse->newcomers, 0, 0);
        trim(&reuse->regulars, 0, 0);
        pthread_mutex_destroy(&reuse->lock);
        mem_free(reuse);
    }
}

static HashBucket *bucket_of(Reuse *reuse, uint64_t key) {
    return &reuse->buckets[key % reuse->bucket_count];
}

static Entry *find(Reuse *reuse, uint64_t key) {
    Entry *entry = LIST_FIRST(&bucket_of(reuse, key)->entries);
    while (entry && entry->key != key) {
        entry = LIST_NEXT(entry, in_bucket);
    }
    return entry;
}

Blob *reuse_get(Reuse *reuse, uint64_t key, uint64_t *note) {
    pthread_mutex_lock(&reuse->lock);
    Entry *entry = find(reuse, key);
    Blob *blob = entry ? blob_retain(entry->blob) : NULL;
    if (entry) {
        *note = entry->note;
        unshelve(entry->shelf, entry);
        shelve(reuse, &reuse->regulars, entry);
    }
    pthread_mutex_unlock(&reuse->lock);
    return blob;
}

bool reuse_has(Reuse *reuse, uint64_t key) {
    pthread_mutex_lock(&reuse->lock);
    bool found = find(reuse, key) != NULL;
    pthread_mutex_unlock(&reuse->lock);
    return found;
}

static void put(Reuse *reuse, uint64_t key, Blob *blob, uint64_t note, Shelf *first_time) {
    pthread_mutex_lock(&reuse->lock);
    HashBucket *bucket = bucket_of(reuse, key);
    Shelf *shelf = bucket->last_put == key ? &reuse->regulars : first_time;
    bucket->last_put = key;
    bool is_wanted = shelf && weight_of(blob) <= shelf->most_bytes && !find(reuse, key);
    Entry *entry = is_wanted ? mem_alloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (Entry){.key = key, .note = note, .blob = blob_retain(blob)};
        shelve(reuse, shelf, entry);
        LIST_INSERT_HEAD(&bucket->entries, entry, in_bucket);
        reuse->bytes_put += weight_of(blob);
        forget_stale(reuse);
    }
    pthread_mutex_unlock(&reuse->lock);
}

void reuse_put(Reuse *reuse, uint64_t key, Blob *blob, uint64_t note) {
    put(reuse, key, blob, note, &reuse->newcomers);
}

void reuse_put_if_repeated(Reuse *reuse, uint64_t key, Blob *blob, uint64_t note) {
    put(reuse, key, blob, note, NULL);
}
