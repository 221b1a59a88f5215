// Assets and documents in SQLite.
#include "server/store/sqlite.h"

_Static_assert(STORE_ASSET == 0 && STORE_DOCUMENT == 1, "stored, and written into the statements");

enum { ASSETS_REAPED_AT_ONCE = 1024 };

static bool exists(Sql *sql, StoreKind kind, const char *id) {
    return sql_number(sql, "SELECT 1 FROM items WHERE kind = ?1 AND id = ?2",
                      ARGS(arg_number(kind), arg_text(id)));
}

// An asset whose time is up may not have been reaped yet.
static bool is_kept(Sql *sql, StoreKind kind, const char *id) {
    return sql_number(
        sql,
        "SELECT 1 FROM items WHERE kind = ?1 AND id = ?2 AND (kind OR listed"
        "    OR EXISTS (SELECT 1 FROM uses WHERE asset = ?2)"
        "    OR EXISTS (SELECT 1 FROM expiries WHERE asset = ?2 AND expires > now()))",
        ARGS(arg_number(kind), arg_text(id)));
}

// Returns whether it is new.
static bool add_item(Sql *sql, StoreKind kind, const StoreItem *item, bool listed) {
    if (exists(sql, kind, item->id)) {
        sql_change(sql, "UPDATE items SET listed = 1 WHERE kind = ?1 AND id = ?2 AND listed < ?3",
                   ARGS(arg_number(kind), arg_text(item->id), arg_number(listed)));
        return false;
    }
    if (!item->bytes) {
        sql_refuse(sql, REFUSE_MISSING, kind, item->id);
        return false;
    }
    sql->added_bytes += (int64_t)item->size + 1;
    sql_change(sql, "INSERT INTO contents (bytes) VALUES (?1)",
               ARGS(arg_bytes(item->bytes, item->size)));
    return sql_change(sql, "INSERT INTO items VALUES (?1, ?2, ?3, last_insert_rowid())",
                      ARGS(arg_number(kind), arg_text(item->id), arg_number(listed)));
}

void sqlite_add_document(Sql *sql, const StoreDocument *document, bool listed) {
    if (!add_item(sql, STORE_DOCUMENT, &document->text, listed)) {
        return;
    }
    sql->reserve_bytes = (int64_t)document->file_count * DELETION_BYTES_PER_FILE;
    for (size_t i = 0; i < document->file_count; i++) {
        add_item(sql, STORE_ASSET, &document->files[i], false);
        sql_change(sql, "INSERT OR IGNORE INTO uses VALUES (?1, ?2)",
                   ARGS(arg_text(document->text.id), arg_text(document->files[i].id)));
    }
}

void sqlite_collect_document(Sql *sql, const char *id) {
    if (sql_change(sql,
                   "DELETE FROM items WHERE kind = 1 AND id = ?1 AND NOT listed"
                   "    AND NOT EXISTS (SELECT 1 FROM sessions WHERE document = ?1)",
                   ARGS(arg_text(id)))) {
        sql_change(sql,
                   "DELETE FROM items WHERE kind = 0 AND NOT listed"
                   "    AND id IN (SELECT asset FROM uses WHERE document = ?1)"
                   "    AND NOT EXISTS (SELECT 1 FROM uses WHERE asset = id AND document != ?1)"
                   "    AND NOT EXISTS (SELECT 1 FROM expiries WHERE asset = id)",
                   ARGS(arg_text(id)));
        sql_change(sql, "DELETE FROM uses WHERE document = ?1", ARGS(arg_text(id)));
    }
}

bool sqlite_put_asset(Store *store, const StoreItem *asset, int64_t ttl_ms, Error *err) {
    Sql *sql = sqlite_write(store, true, err);
    do {
        add_item(sql, STORE_ASSET, asset, ttl_ms == 0);
        if (ttl_ms) {
            sql_change(sql,
                       "INSERT INTO expiries VALUES (?1, ?2, now() + ?2) ON CONFLICT (asset)"
                       "    DO UPDATE SET ttl = max(?2, ttl * (expires > now())),"
                       "    expires = max(expires, now() + ?2)",
                       ARGS(arg_text(asset->id), arg_number(ttl_ms)));
        }
    } while (sql_must_retry(sql));
    return sql_end(sql);
}

bool sqlite_use_asset(Store *store, const char *id, Error *err) {
    Sql *sql = sqlite_read(store, err);
    if (!is_kept(sql, STORE_ASSET, id)) {
        sql_refuse(sql, REFUSE_MISSING, STORE_ASSET, id);
    }
    bool expires = sql_number(sql, "SELECT 1 FROM expiries WHERE asset = ?1", ARGS(arg_text(id)));
    if (!sql_end(sql)) {
        return false;
    }
    if (expires) {
        Error ignored; // On a full disk the asset can still be used, though its time runs on.
        sql = sqlite_write(store, false, &ignored);
        do {
            sql_change(sql, "UPDATE expiries SET expires = now() + ttl WHERE asset = ?1",
                       ARGS(arg_text(id)));
        } while (sql_must_retry(sql));
        sql_end(sql);
    }
    return true;
}

// One to a transaction, so that a step never waits for more than one file's deletion.
bool sqlite_reap_assets(Store *store, Error *err) {
    StoreId due[ASSETS_REAPED_AT_ONCE];
    StorePage page = {.ids = due, .capacity = COUNT_OF(due)};
    Sql *sql = sqlite_read(store, err);
    sql_page(sql, &page, "SELECT asset FROM expiries WHERE expires <= now()", NULL, 0);
    bool good = sql_end(sql);
    for (size_t i = 0; good && i < page.count; i++) {
        sql = sqlite_write(store, false, err);
        do {
            if (sql_change(sql, "DELETE FROM expiries WHERE asset = ?1 AND expires <= now()",
                           ARGS(arg_text(due[i].text))) &&
                !is_kept(sql, STORE_ASSET, due[i].text)) {
                sql_change(sql, "DELETE FROM items WHERE kind = 0 AND id = ?1",
                           ARGS(arg_text(due[i].text)));
            }
        } while (sql_must_retry(sql));
        good = sqlite_end_deletion(sql);
    }
    return good;
}

bool sqlite_put_document(Store *store, const StoreDocument *document, Error *err) {
    Sql *sql = sqlite_write(store, true, err);
    do {
        sqlite_add_document(sql, document, true);
    } while (sql_must_retry(sql));
    return sql_end(sql);
}

bool sqlite_get(Store *store, StoreKind kind, const char *id, Blob **out, Error *err) {
    Sql *sql = sqlite_read(store, err);
    if (!is_kept(sql, kind, id)) {
        sql_refuse(sql, REFUSE_MISSING, kind, id);
    } else if (out) {
        sqlite3_stmt *row = sql_query(
            sql,
            "SELECT bytes FROM items, contents ON number = content WHERE kind = ?1 AND id = ?2",
            ARGS(arg_number(kind), arg_text(id)));
        if (sql_next(sql, row)) {
            *out = sql_blob(sql, row, 0);
        } else {
            sql_refuse(sql, REFUSE_MISSING, kind, id);
        }
    }
    return sql_end(sql);
}

bool sqlite_delete_item(Store *store, StoreKind kind, const char *id, Error *err) {
    const char *users = kind == STORE_ASSET ? "SELECT 1 FROM uses WHERE asset = ?1"
                                            : "SELECT 1 FROM sessions WHERE document = ?1";
    Sql *sql = sqlite_write(store, true, err);
    do {
        if (!is_kept(sql, kind, id)) {
            sql_refuse(sql, REFUSE_MISSING, kind, id);
        } else if (sql_number(sql, users, ARGS(arg_text(id)))) {
            sql_refuse(sql, REFUSE_IN_USE, kind, id);
        } else if (kind == STORE_ASSET) {
            sql_change(sql, "DELETE FROM items WHERE kind = 0 AND id = ?1", ARGS(arg_text(id)));
            sql_change(sql, "DELETE FROM expiries WHERE asset = ?1", ARGS(arg_text(id)));
        } else {
            sql_change(sql, "UPDATE items SET listed = 0 WHERE kind = 1 AND id = ?1",
                       ARGS(arg_text(id)));
            sqlite_collect_document(sql, id);
        }
    } while (sql_must_retry(sql));
    return sqlite_end_deletion(sql);
}

bool sqlite_list(Store *store, StoreKind kind, const char *after, StorePage *page, Error *err) {
    Sql *sql = sqlite_read(store, err);
    if (kind == STORE_SESSION) {
        sql_page(sql, page,
                 "SELECT id FROM sessions WHERE id > ?1 AND NOT " SESSION_IS_GONE " ORDER BY id",
                 ARGS(arg_text(after)));
    } else {
        sql_page(sql, page,
                 "SELECT id FROM items WHERE kind = ?1 AND id > ?2 AND listed ORDER BY id",
                 ARGS(arg_number(kind), arg_text(after)));
    }
    return sql_end(sql);
}
