#include "server/store/sql.h"

#include <errno.h>

enum { BUSY_MS = 5000 };

typedef struct Prepared {
    const char *text;
    sqlite3_stmt *statement;
} Prepared;

static bool describe_failure(sqlite3 *handle, Error *err) {
    // sqlite3_system_errno is not set when it is a commit that fails.
    int cause = errno, code = sqlite3_errcode(handle);
    cause = sqlite3_extended_errcode(handle) == SQLITE_IOERR_WRITE ? cause : 0;
    if (code == SQLITE_FULL || cause == ENOSPC || cause == EDQUOT || cause == EFBIG) {
        return error_set(err, ERROR_STORE_FULL, "the store's disk is full");
    }
    if (code == SQLITE_NOMEM) {
        return error_no_memory(err);
    }
    return error_set(err, ERROR_UNAVAILABLE, "the store failed: %s", sqlite3_errmsg(handle));
}

static void check(Sql *sql, int result) {
    if (result != SQLITE_OK && result != SQLITE_ROW && result != SQLITE_DONE && !sql->failed) {
        sql->failed = !describe_failure(sql->handle, sql->err);
    }
}

bool sql_open(Sql *sql, const char *path, Error *err) {
    pthread_mutex_init(&sql->mutex, NULL);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (sqlite3_open_v2(path, &sql->handle, flags, NULL) != SQLITE_OK) {
        return describe_failure(sql->handle, err);
    }
    sqlite3_busy_timeout(sql->handle, BUSY_MS);
    return true;
}

void sql_close(Sql *sql) {
    ARRAY_EACH(prepared, &sql->prepared) {
        sqlite3_finalize(prepared->statement);
    }
    ARRAY_FREE(&sql->prepared);
    if (sql->handle) {
        sqlite3_close(sql->handle);
        pthread_mutex_destroy(&sql->mutex);
    }
}

void sql_begin(Sql *sql, SqlMode mode, Error *err) {
    pthread_mutex_lock(&sql->mutex);
    sql->err = err;
    sql->failed = sql->grew = false;
    if (mode != SQL_BARE) {
        // A reader that turns writer fails at once if another process wrote in between.
        sql_change(sql, mode == SQL_WRITE ? "BEGIN IMMEDIATE" : "BEGIN", NULL, 0);
    }
}

// This is on the way of every step, so it asks no more than it must.
static bool is_overfull(Sql *sql) {
    if (!sql->page_bytes) {
        sql->page_bytes = sql_number(sql, "PRAGMA page_size", NULL, 0);
    }
    int64_t bytes = sql->page_bytes * sql_number(sql, "PRAGMA page_count", NULL, 0);
    return bytes > sql->max_bytes &&
           bytes - sql->page_bytes * sql_number(sql, "PRAGMA freelist_count", NULL, 0) >
               sql->max_bytes;
}

bool sql_end(Sql *sql) {
    // SQLite's own max_page_count would also stop what a full store needs to be read and emptied.
    if (sql->grew && sql->max_bytes && is_overfull(sql)) {
        sql_refuse(sql, REFUSE_FULL, STORE_ASSET, "");
    }
    ARRAY_EACH(prepared, &sql->prepared) {
        if (sqlite3_stmt_busy(prepared->statement)) {
            sqlite3_reset(prepared->statement);
        }
    }
    if (!sqlite3_get_autocommit(sql->handle)) {
        sql_change(sql, "COMMIT", NULL, 0);
    }
    if (!sqlite3_get_autocommit(sql->handle)) {
        sqlite3_exec(sql->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    bool done = !sql->failed;
    pthread_mutex_unlock(&sql->mutex);
    return done;
}

void sql_refuse(Sql *sql, Refusal refusal, StoreKind kind, const char *id) {
    if (!sql->failed) {
        sql->failed = !store_refuse(sql->err, refusal, kind, id);
    }
}

void sql_script(Sql *sql, const char *statements) {
    if (!sql->failed) {
        check(sql, sqlite3_exec(sql->handle, statements, NULL, NULL, NULL));
    }
}

static sqlite3_stmt *prepare(Sql *sql, const char *text) {
    ARRAY_EACH(prepared, &sql->prepared) {
        if (prepared->text == text) {
            sqlite3_reset(prepared->statement);
            return prepared->statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    check(sql,
          sqlite3_prepare_v3(sql->handle, text, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL));
    if (statement && !ARRAY_PUSH(&sql->prepared, (Prepared){text, statement})) {
        sqlite3_finalize(statement);
        sql->failed = !error_no_memory(sql->err);
        return NULL;
    }
    return statement;
}

static int bind(sqlite3_stmt *statement, int at, const Arg *arg) {
    if (arg->type == ARG_NUMBER) {
        return sqlite3_bind_int64(statement, at, arg->number);
    }
    if (arg->type == ARG_TEXT) {
        return sqlite3_bind_text(statement, at, arg->bytes, (int)arg->size, SQLITE_STATIC);
    }
    return sqlite3_bind_blob64(statement, at, arg->bytes, arg->size, SQLITE_STATIC);
}

sqlite3_stmt *sql_query(Sql *sql, const char *text, const Arg *args, size_t count) {
    sqlite3_stmt *statement = sql->failed ? NULL : prepare(sql, text);
    for (size_t i = 0; statement && i < count; i++) {
        check(sql, bind(statement, (int)i + 1, &args[i]));
    }
    return statement;
}

bool sql_next(Sql *sql, sqlite3_stmt *rows) {
    if (sql->failed) {
        return false;
    }
    int result = sqlite3_step(rows);
    check(sql, result);
    return result == SQLITE_ROW;
}

Blob *sql_blob(Sql *sql, sqlite3_stmt *row, int column) {
    const void *bytes = sqlite3_column_blob(row, column);
    size_t size = (size_t)sqlite3_column_bytes(row, column);
    Blob *blob = bytes || !size ? blob_copy(bytes ? bytes : "", size) : NULL;
    if (!blob) {
        sql->failed = !error_no_memory(sql->err);
    }
    return blob;
}

const char *sql_text(sqlite3_stmt *row, int column) {
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

int64_t sql_number(Sql *sql, const char *text, const Arg *args, size_t count) {
    sqlite3_stmt *row = sql_query(sql, text, args, count);
    int64_t number = sql_next(sql, row) ? sqlite3_column_int64(row, 0) : 0;
    sqlite3_reset(row);
    return number;
}

bool sql_change(Sql *sql, const char *text, const Arg *args, size_t count) {
    sql_number(sql, text, args, count);
    return !sql->failed && sqlite3_changes(sql->handle) > 0;
}

void sql_page(Sql *sql, StorePage *page, const char *text, const Arg *args, size_t count) {
    sqlite3_stmt *rows = sql_query(sql, text, args, count);
    while (!page->has_more && sql_next(sql, rows)) {
        store_page_add(page, sql_text(rows, 0));
    }
}
