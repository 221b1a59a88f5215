// The documents that were read lately, with their checkpoints. Thread-safe.
//
// A document that was read with overrides is a variant of another, whose assets it shares. Variants
// have a list of their own, so that a new name on each request pushes out only older names.
#pragma once

#include "api/run/checkpoints.h"
#include "core/base/blob.h"
#include "server/base/digest.h"

#include <pthread.h>

// A document as read with certain overrides, and the worlds that have been made from it.
typedef struct CachedDocument {
    Document *document;
    Checkpoints *checkpoints;

    // Set before it is put in a cache.
    Blob *text; // Owned: a stored document's, for reading its variants; or NULL.
    bool is_variant;
    Digest original; // The key of the document that it is a variant of.

    // The cache's own.
    LruEntry entry;
    atomic_uint references;
} CachedDocument;

// Retains `document`. Returns one reference, or NULL when memory runs out.
CachedDocument *cached_document_create(const Document *document, Digest key);
void cached_document_release(CachedDocument *cached); // Accepts NULL.

typedef struct DocumentCache {
    size_t max_bytes;
    _Atomic uint64_t hits, misses; // For its owner to count.
    pthread_mutex_t lock;          // Over the rest. No document is read or freed under it.
    Lru originals, variants;
    Lru shared; // The assets and decoded files of those, so that each is counted once.
} DocumentCache;

void document_cache_open(DocumentCache *cache, size_t max_bytes);
void document_cache_close(DocumentCache *cache);
void document_cache_shed(DocumentCache *cache); // Empties it.
LruStats document_cache_stats(DocumentCache *cache);

CachedDocument *document_cache_find(DocumentCache *cache, Digest key); // One reference, or NULL.
// Retains `cached`; but not if its key is there already, its original is not, or it is larger than
// the cache.
void document_cache_put(DocumentCache *cache, CachedDocument *cached);
// After its checkpoints have changed.
void document_cache_reweigh(DocumentCache *cache, CachedDocument *cached);
