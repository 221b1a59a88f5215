// Shares what is decoded from a file among all the documents that use the same bytes. Thread-safe.
//
// A file is kept for as long as anything holds it. Then it is idle, and the idle files that were
// used last are kept up to a size.
#pragma once

#include "api/files/files.h"
#include "core/base/lru.h"

typedef struct CachedFile CachedFile;

// Something that was made from a file, and never changes.
typedef struct Decoded {
    uint64_t use; // Tells the products of one file apart.
    void *thing;
    void (*release)(void *thing);
    size_t size;    // As --max-decoded-bytes counts it.
    bool is_a_view; // It only points into the file's bytes, as a plain font does.
} Decoded;

FileCache *file_cache_create(size_t idle_bytes_max); // NULL when memory runs out.
void file_cache_destroy(FileCache *cache);           // Once no file is held. Accepts NULL.
void file_cache_shed(FileCache *cache);              // Forgets the idle files.
// The count and bytes are those of the idle files. A miss is a file that had to be decoded.
LruStats file_cache_stats(FileCache *cache);

// These two return a hold on a file, or NULL.
CachedFile *file_cache_find(FileCache *cache, const char *id);
// Retains `bytes` unless the file is there already. `id` is theirs, or NULL to have it worked out.
// Fails only when memory runs out.
CachedFile *file_cache_add(FileCache *cache, Blob *bytes, const char *id);
void cached_file_release(CachedFile *file); // Accepts NULL.

// What these give is valid while the file is held.
Blob *cached_file_bytes(const CachedFile *file);
const char *cached_file_id(const CachedFile *file);
Decoded cached_file_recall(CachedFile *file, uint64_t use); // Zero if there is none.
// Takes the thing and returns true, unless another thread was first or memory runs out.
bool cached_file_offer(CachedFile *file, const Decoded *decoded);
