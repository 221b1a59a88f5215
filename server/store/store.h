// What outlives a request: assets, documents and sessions, in SQLite or in Redis.
//
// Any thread may call, except the I/O thread: every call may wait. Each is one transaction, and may
// fail with ERROR_UNAVAILABLE; one that adds may fail with ERROR_STORE_FULL, and then adds nothing.
// A change to an asset or a document is on the disk when its call returns.
#pragma once

#include "core/base/blob.h"

typedef struct Store Store;

enum { STORE_FORMAT = 1 }; // A store of a later format is refused, and left as it is.

// `location` is an SQLite file, whose folders are made if need be; "memory"; or
// "redis://[[user]:password@]host[:port][/database]". `max_bytes` is 0 for no limit.
// A Redis server that is away is no error here: the store works once it is back. One that
// could lose what it has acknowledged, or whose user lacks a permission, is refused.
// If `is_relaxed`, nothing waits for the disk, and Redis may have any settings.
Store *store_open(const char *location, int64_t max_bytes, bool is_relaxed, Error *err);
void store_close(Store *store); // Accepts NULL.

// These three never wait, so the I/O thread may call them too.
bool store_is_shared(const Store *store);    // Whether other machines may be using it.
bool store_is_reachable(const Store *store); // As last seen.
bool store_is_disk_full(const Store *store); // Then it can still be read, and deleted from.

// A session uses a document, and a document uses assets. What was stored only for the sake of its
// users can be read but is not listed, and goes with the last of them.
typedef enum StoreKind { STORE_ASSET, STORE_DOCUMENT, STORE_SESSION } StoreKind;

typedef struct StoreId {
    char text[72];
} StoreId;

// An asset or a document. Its id follows from its content, so storing it again changes nothing.
typedef struct StoreItem {
    const char *id;
    const void *bytes; // NULL for one that must be there already; if not, ERROR_NOT_FOUND.
    size_t size;
} StoreItem;

typedef struct StoreDocument {
    StoreItem text;
    const StoreItem *files; // The assets that it uses. One may be named twice.
    size_t file_count;
} StoreDocument;

// The asset goes once `ttl_ms` have passed without a store_use_asset, unless a document uses it or
// it was ever put for good, with 0. Of two such times the longer counts.
bool store_put_asset(Store *store, const StoreItem *asset, int64_t ttl_ms, Error *err);
bool store_use_asset(Store *store, const char *id, Error *err); // Or ERROR_NOT_FOUND.
bool store_put_document(Store *store, const StoreDocument *document, Error *err);

// These three serve assets and documents, and fail with ERROR_NOT_FOUND if there is no such thing.
Blob *store_get(Store *store, StoreKind kind, const char *id, Error *err); // One reference.
bool store_has(Store *store, StoreKind kind, const char *id, Error *err);
// ERROR_CONFLICT while something uses it.
bool store_delete(Store *store, StoreKind kind, const char *id, Error *err);

// The caller gives `ids` and `capacity`.
typedef struct StorePage {
    StoreId *ids;
    size_t capacity, count;
    bool has_more;
} StorePage;

// The ids that sort after `after`, byte by byte; "" for the first page.
bool store_list(Store *store, StoreKind kind, const char *after, StorePage *page, Error *err);
