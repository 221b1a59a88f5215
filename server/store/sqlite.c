// Opens an SQLite store, and knows which nodes are alive.
#include "server/store/sqlite.h"

#include "core/base/halt.h"
#include "core/base/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

// Format 1. `kind` is a StoreKind, and `expires` is in Unix milliseconds.
static const char SCHEMA[] =
    "CREATE TABLE items (kind INTEGER, id TEXT, listed INTEGER, content INTEGER,"
    "    PRIMARY KEY (kind, id)) WITHOUT ROWID;"
    "CREATE TABLE contents (number INTEGER PRIMARY KEY, bytes BLOB);"
    "CREATE TABLE uses (document TEXT, asset TEXT, PRIMARY KEY (document, asset)) WITHOUT ROWID;"
    "CREATE INDEX uses_by_asset ON uses (asset);"
    "CREATE TABLE sessions (number INTEGER PRIMARY KEY, id TEXT UNIQUE, document TEXT,"
    "    durable INTEGER, realtime INTEGER, owner INTEGER, token INTEGER, seq INTEGER,"
    "    tick INTEGER, expires INTEGER, settings BLOB);"
    "CREATE INDEX sessions_by_document ON sessions (document);"
    "CREATE TABLE records (session INTEGER, seq INTEGER, bytes BLOB,"
    "    PRIMARY KEY (session, seq)) WITHOUT ROWID;"
    "CREATE TABLE snapshots (session INTEGER, number INTEGER, seq INTEGER, tick INTEGER,"
    "    bytes BLOB, PRIMARY KEY (session, number));"
    "CREATE TRIGGER item_goes AFTER DELETE ON items BEGIN"
    "    DELETE FROM contents WHERE number = old.content; END;"
    "CREATE TRIGGER session_goes AFTER DELETE ON sessions BEGIN"
    "    DELETE FROM records WHERE session = old.number;"
    "    DELETE FROM snapshots WHERE session = old.number; END;";

// An expiry keeps an asset that is not listed, until it passes. Any store of format 1 may be given
// this table: a release that does not know it only keeps those assets for longer.
static const char EXPIRIES[] =
    "CREATE TABLE IF NOT EXISTS expiries (asset TEXT PRIMARY KEY, ttl INTEGER, expires INTEGER)"
    "    WITHOUT ROWID;"
    "CREATE INDEX IF NOT EXISTS expiries_by_time ON expiries (expires);";

// Every commit reaches the kernel, so it survives the process; sql_begin says which also wait for
// the disk. A deletion must work on a full disk, so it neither overwrites the pages that it frees
// (which is Debian's default) nor uses a temporary file.
static const char SETTINGS[] = "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                               "PRAGMA wal_autocheckpoint = 16000;"
                               "PRAGMA journal_size_limit = 80000000;"
                               "PRAGMA secure_delete = FAST; PRAGMA temp_store = MEMORY;";

static bool lock_byte(const SqliteStore *self, int command, struct flock *lock, NodeId node) {
    lock->l_start = node;
    lock->l_len = 1;
    return self->locks >= 0 && fcntl(self->locks, command, lock) == 0;
}

static LocalNode *find_node(SqliteStore *self, NodeId id) {
    ARRAY_EACH(node, &self->nodes) {
        if (node->id == id) {
            return node;
        }
    }
    return NULL;
}

static bool is_alive(SqliteStore *self, NodeId id) {
    pthread_mutex_lock(&self->nodes_mutex);
    const LocalNode *node = find_node(self, id);
    struct flock lock = {.l_type = F_WRLCK};
    bool alive = node ? clock_ns() < node->until_ns
                      : id && lock_byte(self, F_OFD_GETLK, &lock, id) && lock.l_type != F_UNLCK;
    pthread_mutex_unlock(&self->nodes_mutex);
    return alive;
}

// Done with each renewal, on a thread that no step waits for. Syncing bounds what a power cut takes
// of the commits that did not wait, and leaves the next one that does little to flush.
static void tend_disk(Sql *sql) {
    if (sql->disk.db && atomic_exchange(&sql->has_unsynced, false)) {
        fdatasync(sql->disk.log);
    }
    sql_check_disk(sql);
}

static bool hold_lease(Store *store, NodeId id, int64_t lease_ms, bool is_new, Error *err) {
    SqliteStore *self = (SqliteStore *)store;
    int64_t now = clock_ns();
    LocalNode renewed = {id, now + lease_ms * 1000000};
    bool held = true;
    pthread_mutex_lock(&self->nodes_mutex);
    LocalNode *node = find_node(self, id);
    if (node && now < node->until_ns) {
        *node = renewed;
    } else if (node || !is_new) {
        held = store_refuse(err, REFUSE_FENCED, STORE_SESSION, "");
    } else if (self->locks >= 0 &&
               !lock_byte(self, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}, id)) {
        held = error_set(err, ERROR_UNAVAILABLE, "cannot lock the store: %s", strerror(errno));
    } else {
        held = ARRAY_PUSH(&self->nodes, renewed) || error_no_memory(err);
    }
    pthread_mutex_unlock(&self->nodes_mutex);
    tend_disk(&self->writer);
    return held;
}

static void leave(Store *store, NodeId id) {
    SqliteStore *self = (SqliteStore *)store;
    pthread_mutex_lock(&self->nodes_mutex);
    LocalNode *node = find_node(self, id);
    if (node) {
        *node = self->nodes.items[--self->nodes.count];
        lock_byte(self, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK}, id);
    }
    pthread_mutex_unlock(&self->nodes_mutex);
}

static void function_alive(sqlite3_context *context, int count, sqlite3_value **args) {
    (void)count;
    sqlite3_result_int(context, is_alive(sqlite3_user_data(context), sqlite3_value_int64(args[0])));
}

static void function_now(sqlite3_context *context, int count, sqlite3_value **args) {
    (void)count, (void)args;
    sqlite3_result_int64(context, clock_unix_ns() / MS_NS);
}

static bool connect_to(SqliteStore *self, Sql *sql, const char *path, Error *err) {
    if (!sql_open(sql, &self->store, path, err)) {
        return false;
    }
    sqlite3 *db = sql->handle;
    bool failed =
        sqlite3_create_function(db, "alive", 1, SQLITE_UTF8, self, function_alive, 0, 0) ||
        sqlite3_create_function(db, "now", 0, SQLITE_UTF8, NULL, function_now, 0, 0);
    return !failed || error_no_memory(err);
}

// Makes the tables in an empty file, and changes nothing in one that is not ours to change.
static bool adopt(Sql *sql, Error *err) {
    sql_begin(sql, SQL_WRITE, err);
    int64_t application = sql_number(sql, "PRAGMA application_id", NULL, 0);
    if (!application && !sql_number(sql, "SELECT count(*) FROM sqlite_master", NULL, 0)) {
        char stamp[96];
        snprintf(stamp, sizeof stamp, "PRAGMA application_id = %d; PRAGMA user_version = %d",
                 DATABASE_APPLICATION_ID, STORE_FORMAT);
        sql_script(sql, SCHEMA);
        sql_script(sql, stamp);
    } else if (application != DATABASE_APPLICATION_ID) {
        sql->failed = !error_set(err, ERROR_VALUE, "this database is not a Flipbook store");
    } else if (sql_number(sql, "PRAGMA user_version", NULL, 0) > STORE_FORMAT) {
        sql_refuse(sql, REFUSE_FORMAT, STORE_ASSET, "");
    }
    sql_script(sql, EXPIRIES);
    if (!sql_end(sql)) {
        return false;
    }
    sql_begin(sql, SQL_BARE, err);
    sql_script(sql, SETTINGS);
    return sql_end(sql);
}

// Takes the reserve, which must be enough to delete the document with the most files.
static bool open_disk(Sql *sql, Error *err) {
    sql_begin(sql, SQL_WRITE, err);
    int64_t bytes =
        sql_number(sql,
                   "SELECT min(max(files) * ?1, (SELECT page_count * ?2 FROM pragma_page_count))"
                   "    FROM (SELECT count(*) AS files FROM uses GROUP BY document)",
                   ARGS(arg_number(DELETION_BYTES_PER_FILE), arg_number(DATABASE_PAGE_BYTES)));
    sql->failed = sql->failed || !disk_open(&sql->disk, sql->handle, err);
    if (!sql->failed) {
        disk_hold_reserve(&sql->disk, bytes); // If the disk is full, the first lease says so.
    }
    // A process that was killed may have left a commit unsynced, which a retry would be told of.
    sql->has_unsynced = true;
    return sql_end(sql);
}

static bool open_file(SqliteStore *self, const char *path, Error *err) {
    // The "./" keeps SQLite from taking a name such as ":memory:" or "file:a" for something else.
    char name[PATH_MAX], locks[PATH_MAX + 8];
    if (snprintf(name, sizeof name, "%s%s", *path == '/' ? "" : "./", path) >= (int)sizeof name) {
        return error_set(err, ERROR_VALUE, "the path is too long");
    }
    for (char *slash = strchr(name + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(name, 0700); // If this fails and it matters, opening the file says so.
        *slash = '/';
    }
    if (!connect_to(self, &self->writer, name, err)) {
        return false;
    }
    const char *opened = sqlite3_db_filename(self->writer.handle, "main");
    disk_release_parked_reserve(opened);
    if (!adopt(&self->writer, err) || !open_disk(&self->writer, err) ||
        !connect_to(self, &self->second, name, err)) {
        return false;
    }
    self->reader = &self->second;
    snprintf(locks, sizeof locks, "%s-nodes", opened);
    self->locks = open(locks, O_RDWR | O_CREAT | O_CLOEXEC, 0644);
    return self->locks >= 0 ||
           error_set(err, ERROR_UNAVAILABLE, "cannot open %s: %s", locks, strerror(errno));
}

static void close_store(Store *store) {
    SqliteStore *self = (SqliteStore *)store;
    sql_close(&self->second);
    sql_close(&self->writer);
    if (self->locks >= 0) {
        close(self->locks);
    }
    pthread_mutex_destroy(&self->nodes_mutex);
    ARRAY_FREE(&self->nodes);
    mem_free(self);
}

static const Backend SQLITE_BACKEND = {
    .close = close_store,
    .put_asset = sqlite_put_asset,
    .use_asset = sqlite_use_asset,
    .put_document = sqlite_put_document,
    .get = sqlite_get,
    .delete_item = sqlite_delete_item,
    .list = sqlite_list,
    .lease = hold_lease,
    .leave = leave,
    .create = sqlite_create,
    .claim = sqlite_claim,
    .delete_session = sqlite_delete_session,
    .write = sqlite_write_sessions,
    .snapshot = sqlite_snapshot,
    .log = sqlite_log,
    .orphans = sqlite_orphans,
};

Store *sqlite_store_open(const char *path, int64_t max_bytes, bool is_relaxed, Error *err) {
    SqliteStore *self = MEM_NEW(SqliteStore);
    if (!self) {
        error_no_memory(err);
        return NULL;
    }
    self->store = (Store){.backend = &SQLITE_BACKEND,
                          .max_bytes = max_bytes,
                          .is_relaxed = is_relaxed,
                          .reachable = true};
    self->reader = &self->writer;
    self->locks = -1;
    pthread_mutex_init(&self->nodes_mutex, NULL);
    if (path ? open_file(self, path, err)
             : connect_to(self, &self->writer, ":memory:", err) && adopt(&self->writer, err)) {
        return &self->store;
    }
    error_prefix(err, "%s: ", path ? path : "memory");
    close_store(&self->store);
    return NULL;
}
