// One SQLite connection, which threads use in turn, a transaction each. A failure is sticky: after
// it statements do nothing and give no rows, so a transaction reads as if nothing could fail.
#pragma once

#include "server/store/backend.h"

#include <pthread.h>
#include <sqlite3.h>

typedef struct Sql {
    sqlite3 *handle;
    pthread_mutex_t mutex;
    ARRAY(struct Prepared) prepared;
    int64_t max_bytes; // 0 for no limit.
    int64_t page_bytes;

    // Of the transaction under way.
    Error *err;
    bool failed;
    bool grew; // Set by whoever adds something, to have `max_bytes` checked at the end.
} Sql;

bool sql_open(Sql *sql, const char *path, Error *err); // Close it even if this fails.
void sql_close(Sql *sql);

typedef enum SqlMode {
    SQL_BARE, // No transaction, as some pragmas need.
    SQL_READ,
    SQL_WRITE,
} SqlMode;

void sql_begin(Sql *sql, SqlMode mode, Error *err);
bool sql_end(Sql *sql); // Commits; or rolls back and returns false, if anything failed.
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
