#include "core/render/reuse.h"

#include "core/base/lru.h"
#include "core/base/memory.h"

#include <pthread.h>

enum {
    NEWCOMERS_SHARE = 8,
    STALE_AFTER = 12,     // Times the space, in bytes that were put since a regular was last used.
    ENTRY_OVERHEAD = 192, // With its bucket, its blob's header, and the allocator's.
    BYTES_PER_SLOT = 4096,
    SLOTS_MOST = 1 << 16,
};

typedef struct Entry {
    LruEntry listed; // First, so that an LruEntry can be cast to its Entry.
    uint64_t note;
    uint64_t used_at; // By `bytes_put`.
    Blob *blob;
} Entry;

typedef struct Segment {
    Lru entries;
    size_t most_bytes;
} Segment;

// A segmented LRU cache.
struct Reuse {
    pthread_mutex_t lock;
    Segment newcomers, regulars;
    uint64_t bytes_put;
    size_t slot_count;
    uint64_t last_put[]; // Recent keys, by their remainders. They outlast their entries.
};

Reuse *reuse_create(size_t bytes) {
    size_t slots = bytes / BYTES_PER_SLOT < SLOTS_MOST ? bytes / BYTES_PER_SLOT + 1 : SLOTS_MOST;
    Reuse *reuse = mem_zeroed(1, sizeof *reuse + slots * sizeof(uint64_t));
    if (reuse) {
        pthread_mutex_init(&reuse->lock, NULL);
        reuse->newcomers.most_bytes = bytes / NEWCOMERS_SHARE;
        reuse->regulars.most_bytes = bytes - reuse->newcomers.most_bytes;
        reuse->slot_count = slots;
    }
    return reuse;
}

static void entry_destroy(Entry *entry) {
    blob_release(entry->blob);
    mem_free(entry);
}

// Leaves at most `bytes`, and nothing that was last used before `since`.
static void trim(Lru *entries, size_t bytes, uint64_t since) {
    for (Entry *oldest; (oldest = (Entry *)entries->oldest) &&
                        (entries->stats.bytes > bytes || oldest->used_at < since);) {
        lru_remove(entries, &oldest->listed);
        entry_destroy(oldest);
    }
}

// Takes the entry, which fits the segment.
static void admit(Reuse *reuse, Segment *segment, Entry *entry) {
    trim(&segment->entries, segment->most_bytes - entry->listed.bytes, 0);
    entry->used_at = reuse->bytes_put;
    if (!lru_add(&segment->entries, &entry->listed)) {
        entry_destroy(entry);
    }
}

static void forget_stale(Reuse *reuse) {
    uint64_t life = (uint64_t)STALE_AFTER * reuse->regulars.most_bytes;
    if (reuse->bytes_put > life) {
        trim(&reuse->regulars.entries, SIZE_MAX, reuse->bytes_put - life);
    }
}

void reuse_destroy(Reuse *reuse) {
    if (reuse) {
        trim(&reuse->newcomers.entries, 0, 0);
        trim(&reuse->regulars.entries, 0, 0);
        lru_free(&reuse->newcomers.entries);
        lru_free(&reuse->regulars.entries);
        pthread_mutex_destroy(&reuse->lock);
        mem_free(reuse);
    }
}

// The segment's entries that have the key, or NULL.
static Lru *holder_of(Reuse *reuse, uint64_t key) {
    Lru *regulars = &reuse->regulars.entries, *newcomers = &reuse->newcomers.entries;
    return lru_peek(regulars, (LruKey){{key}})    ? regulars
           : lru_peek(newcomers, (LruKey){{key}}) ? newcomers
                                                  : NULL;
}

Blob *reuse_get(Reuse *reuse, uint64_t key, uint64_t *note) {
    pthread_mutex_lock(&reuse->lock);
    Lru *holder = holder_of(reuse, key);
    Blob *blob = NULL;
    if (holder) {
        Entry *entry = (Entry *)lru_peek(holder, (LruKey){{key}});
        blob = blob_retain(entry->blob);
        if (note) {
            *note = entry->note;
        }
        lru_remove(holder, &entry->listed);
        admit(reuse, &reuse->regulars, entry);
    }
    pthread_mutex_unlock(&reuse->lock);
    return blob;
}

bool reuse_has(Reuse *reuse, uint64_t key) {
    pthread_mutex_lock(&reuse->lock);
    bool found = holder_of(reuse, key) != NULL;
    pthread_mutex_unlock(&reuse->lock);
    return found;
}

// Under the lock. Returns whether the key was noted a short while ago too.
static bool note_key(Reuse *reuse, uint64_t key) {
    uint64_t *last_put = &reuse->last_put[key % reuse->slot_count];
    bool is_repeated = *last_put == key;
    *last_put = key;
    return is_repeated;
}

void reuse_put(Reuse *reuse, uint64_t key, Blob *blob, uint64_t note, ReuseAdmission admission) {
    pthread_mutex_lock(&reuse->lock);
    admission = note_key(reuse, key) ? ADMIT_AS_REGULAR : admission;
    Segment *segment = admission == ADMIT_AS_REGULAR ? &reuse->regulars : &reuse->newcomers;
    size_t bytes = blob->size + ENTRY_OVERHEAD;
    bool is_wanted =
        admission != ADMIT_IF_REPEATED && bytes <= segment->most_bytes && !holder_of(reuse, key);
    Entry *entry = is_wanted ? mem_alloc(sizeof *entry) : NULL;
    if (entry) {
        *entry = (Entry){{.key = {{key}}, .bytes = bytes}, .note = note, .blob = blob_retain(blob)};
        admit(reuse, segment, entry);
        reuse->bytes_put += bytes;
        forget_stale(reuse);
    }
    pthread_mutex_unlock(&reuse->lock);
}

bool reuse_is_worth_keeping(Reuse *reuse, uint64_t key, size_t bytes) {
    pthread_mutex_lock(&reuse->lock);
    bool is_repeated = note_key(reuse, key);
    pthread_mutex_unlock(&reuse->lock);
    return is_repeated && bytes <= reuse->regulars.most_bytes;
}
