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

    // Set before it is put on a shelf.
    Blob *text; // Owned: a stored document's, for reading its variants; or NULL.
    bool is_variant;
    Digest original; // The key of the document that it is a variant of.

    // The shelf's own.
    LruEntry entry;
    atomic_uint references;
} CachedDocument;

// Retains `document`. Returns one reference, or NULL when memory runs out.
CachedDocument *cached_document_create(const Document *document, Digest key);
void cached_document_release(CachedDocument *cached); // Accepts NULL.

typedef struct Shelf {
    size_t max_bytes;
    pthread_mutex_t lock; // Over the rest. No document is read or freed under it.
    Lru originals, variants;
    Lru shared; // The assets and decoded files of those, so that each is counted once.
    uint64_t hits, misses;
} Shelf;

void shelf_open(Shelf *shelf, size_t max_bytes);
void shelf_close(Shelf *shelf);
void shelf_shed(Shelf *shelf); // Empties it.
LruStats shelf_stats(Shelf *shelf);
void shelf_count(Shelf *shelf, bool is_hit);

CachedDocument *shelf_find(Shelf *shelf, Digest key); // One reference, or NULL.
// Retains `cached`; but not if its key is there already, its original is not, or it is larger than
// the shelf.
void shelf_put(Shelf *shelf, CachedDocument *cached);
void shelf_reweigh(Shelf *shelf, CachedDocument *cached); // After its checkpoints have changed.
