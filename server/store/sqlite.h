// The SQLite backend's insides, shared by its files.
#pragma once

#include "server/store/sql.h"

typedef struct LocalNode {
    NodeId id;
    int64_t until_ns;
} LocalNode;

typedef struct SqliteStore {
    Store store;
    Sql writer;
    Sql second;  // So that reading a large asset does not hold up a step.
    Sql *reader; // `second`; or in memory, where there is one connection, `writer`.

    // Other processes may have the file open. Each of our nodes locks the byte of this file that
    // its id numbers, so the kernel tells everyone when it has died. -1 in memory.
    int locks;
    pthread_mutex_t nodes_mutex;
    ARRAY(LocalNode) nodes;
} SqliteStore;

static inline Sql *sqlite_read(Store *store, Error *err) {
    Sql *sql = ((SqliteStore *)store)->reader;
    sql_begin(sql, SQL_READ, err);
    return sql;
}

static inline Sql *sqlite_write(Store *store, bool must_sync, Error *err) {
    Sql *sql = &((SqliteStore *)store)->writer;
    sql_begin(sql, must_sync ? SQL_WRITE_SYNCED : SQL_WRITE, err);
    return sql;
}

// Ends a deletion, which may have made room on a full disk.
static inline bool sqlite_end_deletion(Sql *sql) {
    bool done = sql_end(sql);
    if (store_is_disk_full(sql->store)) {
        sql_check_disk(sql);
    }
    return done;
}

// A document's deletion writes up to four pages of WAL for each of its files.
enum { DELETION_BYTES_PER_FILE = 4 * DATABASE_PAGE_BYTES };

// sqlite_items.c
void sqlite_add_document(Sql *sql, const StoreDocument *document, bool listed);
void sqlite_collect_document(Sql *sql, const char *id); // Deletes it if nothing keeps it.
bool sqlite_put_asset(Store *store, const StoreItem *asset, int64_t ttl_ms, Error *err);
bool sqlite_use_asset(Store *store, const char *id, Error *err);
bool sqlite_reap_assets(Store *store, Error *err); // Deletes some whose time is up.
bool sqlite_put_document(Store *store, const StoreDocument *document, Error *err);
bool sqlite_get(Store *store, StoreKind kind, const char *id, Blob **out, Error *err);
bool sqlite_delete_item(Store *store, StoreKind kind, const char *id, Error *err);
bool sqlite_list(Store *store, StoreKind kind, const char *after, StorePage *page, Error *err);

// sqlite_sessions.c
bool sqlite_create(Store *store, const char *id, const StoreSession *session,
                   const StoreDocument *document, const StoreSnapshot *first, int64_t most,
                   Error *err);
bool sqlite_claim(Store *store, const char *id, NodeId node, StoreSession *out, Error *err);
bool sqlite_delete_session(Store *store, const Lease *lease, Error *err);
void sqlite_write_sessions(Store *store, StoreWrite *const *writes, size_t count);
bool sqlite_snapshot(Store *store, Identity session, Position limit, StoreSnapshot *out,
                     Error *err);
bool sqlite_log(Store *store, Identity session, int64_t after, size_t most, Rope *out, Error *err);
bool sqlite_orphans(Store *store, StorePage *page, Error *err);

// The condition on a row of `sessions` under which it no longer counts.
#define SESSION_IS_GONE "((expires <= now() OR (owner AND NOT durable)) AND NOT alive(owner))"
