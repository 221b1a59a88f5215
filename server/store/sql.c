#include "server/store/sql.h"

#include "server/base/log.h"

#include <errno.h>

enum {
    BUSY_MS = 5000,
    // The disk counts as full until it has room for what it refused, within these bounds.
    HEADROOM_BYTES_MIN = 64 << 10,
    HEADROOM_BYTES_MAX = 2 << 20,
};

typedef struct Prepared {
    const char *text;
    sqlite3_stmt *statement;
} Prepared;

static void fail_for_room(Sql *sql) {
    sql->failed = sql->lacks_room = true;
    error_set(sql->err, ERROR_STORE_FULL, "the store's disk is full");
}

static bool is_out_of_room(sqlite3 *handle) {
    // sqlite3_system_errno is not set when it is a commit that fails.
    int cause = errno, code = sqlite3_extended_errcode(handle);
    bool is_write =
        code == SQLITE_IOERR_WRITE || code == SQLITE_IOERR_FSYNC || code == SQLITE_IOERR_SHMSIZE;
    return code == SQLITE_FULL ||
           (is_write && (cause == ENOSPC || cause == EDQUOT || cause == EFBIG));
}

static bool describe_failure(sqlite3 *handle, Error *err) {
    if (sqlite3_errcode(handle) == SQLITE_NOMEM) {
        return error_no_memory(err);
    }
    return error_set(err, ERROR_UNAVAILABLE, "the store failed: %s", sqlite3_errmsg(handle));
}

static void check(Sql *sql, int result) {
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE || sql->failed) {
        return;
    }
    if (is_out_of_room(sql->handle)) {
        fail_for_room(sql);
    } else {
        sql->failed = !describe_failure(sql->handle, sql->err);
    }
}

bool sql_open(Sql *sql, Store *store, const char *path, Error *err) {
    pthread_mutex_init(&sql->mutex, NULL);
    sql->store = store;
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
    if (!sql->handle) {
        return;
    }
    if (sql->disk.db) {
        disk_close(&sql->disk);
    } else {
        sqlite3_close(sql->handle);
    }
    pthread_mutex_destroy(&sql->mutex);
}

static void begin(Sql *sql, SqlMode mode) {
    sql->failed = sql->lacks_room = false;
    sql->added_bytes = sql->reserve_bytes = 0;
    bool writes = mode == SQL_WRITE || mode == SQL_WRITE_SYNCED;
    bool syncs = mode == SQL_WRITE_SYNCED && !sql->store->is_relaxed;
    if (writes && sql->disk.db && syncs != sql->syncs) {
        sql_script(sql, syncs ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
        sql->syncs = sql->failed ? sql->syncs : syncs;
    }
    if (mode != SQL_BARE) {
        // A reader that turns writer fails at once if another process wrote in between.
        sql_change(sql, writes ? "BEGIN IMMEDIATE" : "BEGIN", NULL, 0);
    }
}

void sql_begin(Sql *sql, SqlMode mode, Error *err) {
    pthread_mutex_lock(&sql->mutex);
    sql->err = err;
    sql->is_retry = false;
    begin(sql, mode);
}

static int64_t database_bytes(Sql *sql) {
    if (!sql->page_bytes) {
        sql->page_bytes = sql_number(sql, "PRAGMA page_size", NULL, 0);
    }
    return sql->page_bytes * sql_number(sql, "PRAGMA page_count", NULL, 0);
}

static int64_t free_bytes(Sql *sql) {
    return sql->page_bytes * sql_number(sql, "PRAGMA freelist_count", NULL, 0);
}

// Whether the disk holds a database of `bytes`, `spare` more or as much in free pages, and the
// reserve.
static bool hold_room(Sql *sql, int64_t bytes, int64_t spare) {
    // No deletion writes more pages than there are.
    if (!disk_hold_reserve(&sql->disk, sql->reserve_bytes < bytes ? sql->reserve_bytes : bytes)) {
        return false;
    }
    if (disk_hold_database(&sql->disk, bytes + spare)) {
        return true;
    }
    spare -= free_bytes(sql);
    return disk_hold_database(&sql->disk, spare > 0 ? bytes + spare : bytes);
}

// This is on the way of every step, so it asks no more than it must.
static void require_room(Sql *sql) {
    int64_t bytes = database_bytes(sql), most = sql->store->max_bytes;
    // SQLite's own max_page_count would also stop what a full store needs to be read and emptied.
    if (sql->added_bytes && most && bytes > most && bytes - free_bytes(sql) > most) {
        sql_refuse(sql, REFUSE_FULL, STORE_ASSET, "");
    }
    if (!sql->failed && sql->disk.db && !hold_room(sql, bytes, DATABASE_SPARE_BYTES) &&
        (sql->added_bytes || !disk_hold_database(&sql->disk, bytes))) {
        fail_for_room(sql);
    }
}

// Commits the transaction, if one is open and nothing has failed. Otherwise rolls it back.
static void finish(Sql *sql) {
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
}

bool sql_must_retry(Sql *sql) {
    require_room(sql);
    finish(sql);
    if (!sql->failed && !sql->syncs) {
        atomic_store(&sql->has_unsynced, true);
    }
    if (!sql->lacks_room || !sql->disk.db) {
        return false;
    }
    disk_fold_log(&sql->disk); // After a second failure too, which may have left the WAL large.
    if (sql->is_retry) {
        sql->refused_bytes =
            sql->added_bytes > sql->refused_bytes ? sql->added_bytes : sql->refused_bytes;
        return false;
    }
    sql->is_retry = true;
    sql->err->code = ERROR_NONE;
    begin(sql, sql->syncs ? SQL_WRITE_SYNCED : SQL_WRITE);
    return true;
}

bool sql_end(Sql *sql) {
    finish(sql);
    bool done = !sql->failed, lacked_room = sql->lacks_room;
    pthread_mutex_unlock(&sql->mutex);
    if (lacked_room) {
        sql_check_disk(sql);
    }
    return done;
}

static bool has_headroom(Sql *sql) {
    int64_t wanted =
        sql->refused_bytes < HEADROOM_BYTES_MAX ? sql->refused_bytes : HEADROOM_BYTES_MAX;
    begin(sql, SQL_WRITE);
    int64_t bytes = database_bytes(sql);
    // Folding gives the spare pages back, so they are taken again even if there is no more room.
    bool has_room = hold_room(sql, bytes, DATABASE_SPARE_BYTES) &&
                    hold_room(sql, bytes, DATABASE_SPARE_BYTES + HEADROOM_BYTES_MIN + wanted);
    finish(sql);
    return has_room;
}

void sql_check_disk(Sql *sql) {
    if (!sql->disk.db) {
        return;
    }
    Error ignored; // The next check tries again.
    sql_begin(sql, SQL_BARE, &ignored);
    bool is_full = !has_headroom(sql);
    if (is_full) {
        disk_fold_log(&sql->disk);
        is_full = !has_headroom(sql);
    }
    if (!sql->failed && atomic_exchange(&sql->store->is_disk_full, is_full) != is_full) {
        log_message(is_full ? "error" : "info", "%s",
                    is_full ? "the store's disk is full: what is stored can be read and deleted, "
                              "but nothing can be added"
                            : "the store's disk has room again");
    }
    sql->refused_bytes = is_full ? sql->refused_bytes : 0;
    pthread_mutex_unlock(&sql->mutex);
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
