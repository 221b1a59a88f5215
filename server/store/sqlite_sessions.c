// Sessions in SQLite.
#include "server/store/sqlite.h"

#include <stdio.h>

enum {
    REAPED_AT_ONCE = 256,
    RECORDS_DELETED_AT_ONCE =
        128, // Few enough for the reserve of a full disk, and for steps to wait.
};

static void delete_session(Sql *sql, int64_t number) {
    sqlite3_stmt *row =
        sql_query(sql, "SELECT document FROM sessions WHERE number = ?1", ARGS(arg_number(number)));
    if (sql_next(sql, row)) {
        StoreId document;
        snprintf(document.text, sizeof document.text, "%s", sql_text(row, 0));
        sqlite3_reset(row);
        sql_change(sql, "DELETE FROM sessions WHERE number = ?1", ARGS(arg_number(number)));
        sqlite_collect_document(sql, document.text);
    }
}

static int64_t next_gone(Sql *sql, int64_t after) {
    return sql_number(
        sql, "SELECT number FROM sessions WHERE number > ?1 AND " SESSION_IS_GONE " ORDER BY 1",
        ARGS(arg_number(after)));
}

static void reap(Sql *sql) {
    int64_t number = 0;
    for (int i = 0; i < REAPED_AT_ONCE && (number = next_gone(sql, number)); i++) {
        delete_session(sql, number);
    }
}

// Deletes the end of a gone session's log; or if little is left, the session. Returns whether that
// was the last of it.
static bool delete_piece(Sql *sql, int64_t number) {
    if (!sql_number(sql, "SELECT 1 FROM sessions WHERE number = ?1 AND " SESSION_IS_GONE,
                    ARGS(arg_number(number)))) {
        return true;
    }
    int64_t last = sql_number(sql, "SELECT max(seq) FROM records WHERE session = ?1",
                              ARGS(arg_number(number)));
    if (last <= RECORDS_DELETED_AT_ONCE) {
        delete_session(sql, number);
        return true;
    }
    sql_change(sql, "DELETE FROM records WHERE session = ?1 AND seq > ?2",
               ARGS(arg_number(number), arg_number(last - RECORDS_DELETED_AT_ONCE)));
    return false;
}

static bool delete_in_pieces(Store *store, int64_t number, Error *err) {
    bool is_deleted = false, good = true;
    while (good && !is_deleted) {
        Sql *sql = sqlite_write(store, false, err);
        do {
            is_deleted = delete_piece(sql, number);
        } while (sql_must_retry(sql));
        good = is_deleted ? sqlite_end_deletion(sql) : sql_end(sql);
    }
    return good;
}

// The row that `lease` lets its holder change. If there is none, the transaction fails.
static int64_t fence(Sql *sql, const Lease *lease) {
    int64_t number = sql_number(
        sql,
        "SELECT number FROM sessions WHERE id = ?1 AND owner = ?2 AND token = ?3 AND alive(?2)",
        ARGS(arg_text(lease->session), arg_number(lease->node), arg_number(lease->token)));
    if (!number) {
        sql_refuse(sql, REFUSE_FENCED, STORE_SESSION, lease->session);
    }
    return number;
}

static void require_alive(Sql *sql, NodeId node) {
    if (!sql_number(sql, "SELECT alive(?1)", ARGS(arg_number(node)))) {
        sql_refuse(sql, REFUSE_FENCED, STORE_SESSION, "");
    }
}

static void add_snapshot(Sql *sql, int64_t session, const StoreSnapshot *snapshot) {
    sql->added_bytes += (int64_t)snapshot->bytes->size;
    sql_change(sql, "INSERT OR REPLACE INTO snapshots VALUES (?1, ?2, ?3, ?4, ?5)",
               ARGS(arg_number(session), arg_number(snapshot->number),
                    arg_number(snapshot->from.seq), arg_number(snapshot->from.tick),
                    arg_blob(snapshot->bytes)));
}

static int64_t count_sessions(Sql *sql) {
    return sql_number(sql, "SELECT count(*) FROM sessions", NULL, 0);
}

bool sqlite_create(Store *store, const char *id, const StoreSession *session,
                   const StoreDocument *document, const StoreSnapshot *first, int64_t most,
                   Error *err) {
    Sql *sql = sqlite_write(store, session->durable, err);
    do {
        require_alive(sql, session->owner);
        delete_session(
            sql, sql_number(sql, "SELECT number FROM sessions WHERE id = ?1 AND " SESSION_IS_GONE,
                            ARGS(arg_text(id))));
        if (count_sessions(sql) >= most) {
            reap(sql);
        }
        if (sql_number(sql, "SELECT 1 FROM sessions WHERE id = ?1", ARGS(arg_text(id)))) {
            sql_refuse(sql, REFUSE_TAKEN, STORE_SESSION, id);
        } else if (count_sessions(sql) >= most) {
            sql_refuse(sql, REFUSE_TOO_MANY, STORE_SESSION, id);
        }
        sqlite_add_document(sql, document, false);
        sql_change(
            sql,
            "INSERT INTO sessions VALUES (NULL, ?1, ?2, ?3, ?4, ?5, ?6, 0, ?7, now() + ?8, ?9)",
            ARGS(arg_text(id), arg_text(document->text.id), arg_number(session->durable),
                 arg_number(session->realtime), arg_number(session->owner),
                 arg_number(session->token), arg_number(session->position.tick),
                 arg_number(session->ttl_ms), arg_blob(session->settings)));
        add_snapshot(sql, sqlite3_last_insert_rowid(sql->handle), first);
    } while (sql_must_retry(sql));
    return sql_end(sql);
}

bool sqlite_claim(Store *store, const char *id, NodeId node, StoreSession *out, Error *err) {
    Sql *sql = sqlite_write(store, false, err);
    do {
        require_alive(sql, node);
        sql_change(
            sql,
            "UPDATE sessions SET owner = ?2, token = ?3"
            "    WHERE id = ?1 AND (owner = ?2 OR NOT alive(owner)) AND NOT " SESSION_IS_GONE,
            ARGS(arg_text(id), arg_number(node), arg_number(out->token)));
        sqlite3_stmt *row = sql_query(
            sql,
            "SELECT document, settings, durable, realtime, seq, tick, expires - now(), owner"
            "    FROM sessions WHERE id = ?1 AND NOT " SESSION_IS_GONE,
            ARGS(arg_text(id)));
        if (sql_next(sql, row)) {
            snprintf(out->document.text, sizeof out->document.text, "%s", sql_text(row, 0));
            blob_release(out->settings); // Of a first try.
            out->settings = sql_blob(sql, row, 1);
            out->durable = sqlite3_column_int(row, 2);
            out->realtime = sqlite3_column_int(row, 3);
            out->position = (Position){sqlite3_column_int64(row, 4), sqlite3_column_int64(row, 5)};
            out->ttl_ms = sqlite3_column_int64(row, 6);
            out->owner = sqlite3_column_int64(row, 7);
        } else {
            sql_refuse(sql, REFUSE_MISSING, STORE_SESSION, id);
        }
    } while (sql_must_retry(sql));
    return sql_end(sql);
}

// The first commit deletes the session; the rest free its log. If one of them fails, sqlite_orphans
// finishes the work.
bool sqlite_delete_session(Store *store, const Lease *lease, Error *err) {
    Sql *sql = sqlite_read(store, err);
    bool is_durable = sql_number(sql, "SELECT durable FROM sessions WHERE id = ?1",
                                 ARGS(arg_text(lease->session)));
    if (!sql_end(sql)) {
        return false;
    }
    int64_t number;
    bool is_deleted;
    sql = sqlite_write(store, is_durable, err);
    do {
        number = fence(sql, lease);
        sql_change(sql, "UPDATE sessions SET owner = 0, expires = 0 WHERE number = ?1",
                   ARGS(arg_number(number)));
        is_deleted = delete_piece(sql, number);
    } while (sql_must_retry(sql));
    if (!sqlite_end_deletion(sql)) {
        return false;
    }
    if (!is_deleted) {
        delete_in_pieces(store, number, &(Error){0});
    }
    return true;
}

static void apply_write(Sql *sql, const StoreWrite *write) {
    int64_t session = fence(sql, &write->lease);
    int64_t seq = write->position.seq - (int64_t)write->record_count;
    if (!sql_change(sql,
                    "UPDATE sessions SET seq = ?2, tick = ?3, expires = now() + ?4, owner = ?5"
                    "    WHERE number = ?1 AND seq >= ?6",
                    ARGS(arg_number(session), arg_number(write->position.seq),
                         arg_number(write->position.tick), arg_number(write->ttl_ms),
                         arg_number(write->release ? 0 : write->lease.node), arg_number(seq)))) {
        sql_refuse(sql, REFUSE_GAP, STORE_SESSION, write->lease.session);
    }
    for (size_t i = 0; i < write->record_count; i++) {
        sql->added_bytes += (int64_t)write->records[i]->size;
        sql_change(sql, "INSERT OR IGNORE INTO records VALUES (?1, ?2, ?3)",
                   ARGS(arg_number(session), arg_number(++seq), arg_blob(write->records[i])));
    }
    if (write->dropped) {
        sql_change(sql, "DELETE FROM snapshots WHERE session = ?1 AND number = ?2",
                   ARGS(arg_number(session), arg_number(write->dropped)));
    }
    if (write->snapshot.bytes) {
        add_snapshot(sql, session, &write->snapshot);
    }
}

void sqlite_write_sessions(Store *store, StoreWrite *const *writes, size_t count) {
    Error err = {0};
    bool must_sync = false;
    for (size_t i = 0; i < count; i++) {
        must_sync |= writes[i]->must_sync;
    }
    Sql *sql = sqlite_write(store, must_sync, &err);
    do {
        for (size_t i = 0; i < count; i++) {
            apply_write(sql, writes[i]);
        }
    } while (sql_must_retry(sql));
    if (sql_end(sql)) {
        return;
    }
    // One write's fault must not fail the others. Halving finds it with few syncs.
    if (count > 1 && err.code != ERROR_UNAVAILABLE) {
        sqlite_write_sessions(store, writes, count / 2);
        sqlite_write_sessions(store, writes + count / 2, count - count / 2);
        return;
    }
    for (size_t i = 0; i < count; i++) {
        writes[i]->result = err;
    }
}

#define IDENTIFIED "(SELECT number FROM sessions WHERE id = ?1 AND settings = ?2)"

bool sqlite_snapshot(Store *store, Identity session, Position limit, StoreSnapshot *out,
                     Error *err) {
    Sql *sql = sqlite_read(store, err);
    sqlite3_stmt *row =
        sql_query(sql,
                  "SELECT number, seq, tick, bytes FROM snapshots WHERE session = " IDENTIFIED
                  "    AND seq <= ?3 AND tick <= ?4 ORDER BY number DESC",
                  ARGS(arg_text(session.id), arg_blob(session.settings), arg_number(limit.seq),
                       arg_number(limit.tick)));
    if (sql_next(sql, row)) {
        out->number = sqlite3_column_int64(row, 0);
        out->from = (Position){sqlite3_column_int64(row, 1), sqlite3_column_int64(row, 2)};
        out->bytes = sql_blob(sql, row, 3);
    } else {
        sql_refuse(sql, REFUSE_MISSING, STORE_SESSION, session.id);
    }
    return sql_end(sql);
}

bool sqlite_log(Store *store, Identity session, int64_t after, size_t most, Rope *out, Error *err) {
    Sql *sql = sqlite_read(store, err);
    sqlite3_stmt *rows = sql_query(sql,
                                   "SELECT bytes FROM records WHERE session = " IDENTIFIED
                                   " AND seq > ?3 ORDER BY seq LIMIT ?4",
                                   ARGS(arg_text(session.id), arg_blob(session.settings),
                                        arg_number(after), arg_number((int64_t)most)));
    size_t before = out->size;
    while (out->size - before < LOG_PAGE_BYTES && sql_next(sql, rows)) {
        if (!rope_append(out, sql_blob(sql, rows, 0))) {
            sql->failed = !error_no_memory(err);
        }
    }
    return sql_end(sql);
}

bool sqlite_orphans(Store *store, StorePage *page, Error *err) {
    // The search is made on the reader, where it holds up no step.
    Sql *sql = sqlite_read(store, err);
    int64_t gone[REAPED_AT_ONCE];
    size_t count = 0;
    for (int64_t number = 0; count < COUNT_OF(gone) && (number = next_gone(sql, number));) {
        gone[count++] = number;
    }
    sql_page(sql, page,
             "SELECT id FROM sessions WHERE realtime AND NOT alive(owner) AND NOT " SESSION_IS_GONE,
             NULL, 0);
    bool good = sql_end(sql);
    for (size_t i = 0; good && i < count; i++) {
        good = delete_in_pieces(store, gone[i], err);
    }
    return good && sqlite_reap_assets(store, err);
}
