// What a database provides to be a Store. Each member does what its store_ namesake promises.
#pragma once

#include "server/store/leases.h"

typedef struct Backend {
    void (*close)(Store *store);
    bool (*put_asset)(Store *store, const StoreItem *asset, int64_t ttl_ms, Error *err);
    bool (*use_asset)(Store *store, const char *id, Error *err);
    bool (*put_document)(Store *store, const StoreDocument *document, Error *err);
    // With a NULL `out` it only looks whether the item is there.
    bool (*get)(Store *store, StoreKind kind, const char *id, Blob **out, Error *err);
    bool (*delete_item)(Store *store, StoreKind kind, const char *id, Error *err);
    bool (*list)(Store *store, StoreKind kind, const char *after, StorePage *page, Error *err);

    bool (*lease)(Store *store, NodeId node, int64_t lease_ms, bool is_new, Error *err);
    void (*leave)(Store *store, NodeId node);
    bool (*create)(Store *store, const char *id, const StoreSession *session,
                   const StoreDocument *document, const StoreSnapshot *first, int64_t most,
                   Error *err);
    // `out->token` is the one to give it.
    bool (*claim)(Store *store, const char *id, NodeId node, StoreSession *out, Error *err);
    bool (*delete_session)(Store *store, const Lease *lease, Error *err);
    void (*write)(Store *store, StoreWrite *const *writes, size_t count);
    bool (*snapshot)(Store *store, Identity session, Position limit, StoreSnapshot *out,
                     Error *err);
    bool (*log)(Store *store, Identity session, int64_t after, size_t most, Rope *out, Error *err);
    bool (*orphans)(Store *store, StorePage *page, Error *err);

} Backend;

// The first member of a backend's own struct.
struct Store {
    const Backend *backend;
    int64_t max_bytes;
    bool is_relaxed;
    bool is_shared; // It is Redis, and redis.c has the functions for messages.
    atomic_bool reachable, is_disk_full;
};

// A NULL `path` is in memory.
Store *sqlite_store_open(const char *path, int64_t max_bytes, bool is_relaxed, Error *err);
Store *redis_store_open(const char *url, int64_t max_bytes, bool is_relaxed, Error *err);

enum { LOG_PAGE_BYTES = 1 << 20 }; // A read of the log stops once it has this much.

// An argument of a statement or a script.
typedef struct Arg {
    enum { ARG_NUMBER, ARG_TEXT, ARG_BYTES } type;
    int64_t number;
    const void *bytes;
    size_t size;
} Arg;

static inline Arg arg_number(int64_t number) {
    return (Arg){.type = ARG_NUMBER, .number = number};
}

static inline Arg arg_text(const char *text) {
    return (Arg){.type = ARG_TEXT, .bytes = text, .size = strlen(text)};
}

static inline Arg arg_bytes(const void *bytes, size_t size) {
    return (Arg){.type = ARG_BYTES, .bytes = size ? bytes : "", .size = size};
}

static inline Arg arg_blob(const Blob *blob) {
    return arg_bytes(blob->bytes, blob->size);
}

// Expands to two parameters: the arguments, and their count.
#define ARGS(...) (const Arg[]){__VA_ARGS__}, COUNT_OF(((const Arg[]){__VA_ARGS__}))

// Why a store says no. Every backend says it in the same words.
typedef enum Refusal {
    REFUSE_MISSING,
    REFUSE_IN_USE,
    REFUSE_TAKEN,
    REFUSE_TOO_MANY,
    REFUSE_FULL,
    REFUSE_FENCED,
    REFUSE_GAP,
    REFUSE_DENIED, // Its id is the command that Redis denies.
    REFUSE_FORMAT,
    REFUSAL_COUNT,
} Refusal;

extern const char *const STORE_KIND_NAMES[];

bool store_refuse(Error *err, Refusal refusal, StoreKind kind, const char *id); // Returns false.
void store_page_add(StorePage *page, const char *id);
