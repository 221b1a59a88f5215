// One SQLite connection, which threads use in turn, a transaction each. A failure is sticky: after
// it statements do nothing and give no rows, so a transaction reads as if nothing could fail.
#pragma once

#include "server/store/backend.h"
#include "server/store/disk.h"

#include <pthread.h>
#include <sqlite3.h>

typedef struct Sql {
    sqlite3 *handle;
    pthread_mutex_t mutex;
    ARRAY(struct Prepared) prepared;
    Store *store;
    int64_t page_bytes;

    // Of the connection that writes.
    Disk disk;
    bool syncs;               // Whether the connection is set to sync its commits.
    atomic_bool has_unsynced; // Something was committed after the last sync.
    int64_t refused_bytes;    // What the disk last had no room for; 0 once it has.

    // Of the transaction under way.
    Error *err;
    bool failed, lacks_room, is_retry;
    int64_t added_bytes; // Counted by whoever adds something, to have the room checked at the end.
    int64_t reserve_bytes; // Set by whoever adds something that takes this much WAL to delete.
} Sql;

bool sql_open(Sql *sql, Store *store, const char *path, Error *err); // Close it even if this fails.
void sql_close(Sql *sql);

typedef enum SqlMode {
    SQL_BARE, // No transaction, as some pragmas need.
    SQL_READ,
    SQL_WRITE,
    SQL_WRITE_SYNCED, // The commit waits for the disk, unless the store is relaxed.
} SqlMode;

void sql_begin(Sql *sql, SqlMode mode, Error *err);
// Commits a write. If the disk had no room, this makes some, begins anew and returns true, once.
//     sql_begin(...); do { ... } while (sql_must_retry(sql)); return sql_end(sql);
bool sql_must_retry(Sql *sql);
bool sql_end(Sql *sql); // Commits; or rolls back and returns false, if anything failed.
// Finds out whether the disk is full, and tells the store and the log of a change.
void sql_check_disk(Sql *sql);
void sql_refuse(Sql *sql, Refusal refusal, StoreKind kind, const char *id);
void sql_script(Sql *sql, const char *statements);

// `text` is a string literal, by whose address the statement is kept. Arguments are ?1, ?2 and so
// on, and are borrowed until the last row has been read.
sqlite3_stmt *sql_query(Sql *sql, const char *text, const Arg *args, size_t count);
bool sql_next(Sql *sql, sqlite3_stmt *rows);
Blob *sql_blob(Sql *sql, sqlite3_stmt *row, int column);
const char *sql_text(sqlite3_stmt *row, int column);

// The first column of the first row; 0 if there is none.
int64_t sql_number(Sql *sql, const char *text, const Arg *args, size_t count);
bool sql_change(Sql *sql, const char *text, const Arg *args, size_t count); // Whether any row did.
// Fills `page` from the first column.
void sql_page(Sql *sql, StorePage *page, const char *text, const Arg *args, size_t count);
