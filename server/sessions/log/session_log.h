// One session's log of steps on this node: its latest records, how far it is stored, and how far
// readers may see it. It has its own lock, and any thread may read it. Only the session's actor
// writes to it.
#pragma once

#include "server/sessions/log/journal.h"
#include "server/sessions/log/tail.h"

typedef struct SessionLog SessionLog;

// Whether this node may write.
typedef enum LogState {
    LOG_CLOSED, // It has no lease, or a write that was waited for has failed.
    LOG_OPEN,
    LOG_RELEASING, // Its last write, which gives up the lease, is under way.
    LOG_RELEASED,
    LOG_AHEAD, // Closed, because the store has lost records that it had acknowledged.
} LogState;

// Why a session that has not been deleted cannot be read for now.
typedef enum Outage { OUTAGE_NONE, OUTAGE_STEPS_LOST, OUTAGE_OTHER_ENGINE } Outage;

bool outage_explain(Outage outage, Error *err); // As an ERROR_UNAVAILABLE. Returns false.

typedef struct LogStatus {
    Position shown; // What readers may see: nothing that a failed write could take back.
    bool has_ended;
    Outage outage;
    LogState state;
    uint32_t local_watchers, remote_watchers;
} LogStatus;

// Is woken when the log's status changes. Embedded in its owner, who sets the first two members.
typedef struct LogWatcher {
    // Called with the log locked, so it must neither wait nor call the log. May be NULL.
    void (*wake)(struct LogWatcher *watcher, const LogStatus *status, const Tail *tail);
    bool is_remote;  // It stands for another node, which hears of every change.
    int64_t awaited; // Else only this tick, the end or an outage wakes it.
    struct LogWatcher *next;
} LogWatcher;

// Waits until what it has seen is stored. Embedded in its owner, who sets the first two members.
typedef struct LogWaiter {
    void (*done)(struct LogWaiter *waiter, const Error *err); // On any thread; NULL for success.
    bool is_remote; // Its node reads the log from the store, even if the session is not durable.
    struct LogWaiter *next;
} LogWaiter;

// Whether an earlier engine's ticks from one stored snapshot up to the next still come out the
// same.
typedef struct Verdict {
    int64_t first, end;
    bool arrives;
} Verdict;

// `on_state` is called, with the log locked, when a write has changed its state. NULL when memory
// runs out.
SessionLog *session_log_create(Store *store, Journal *journal, const char *id,
                               void (*on_state)(void *user), void *user);
void session_log_detach(SessionLog *log);  // `on_state` is not called again.
void session_log_release(SessionLog *log); // A write that is queued keeps it a little longer.
// Once, before the store is read. It tells this session from others that had its id.
void session_log_identify(SessionLog *log, Blob *settings);

// Reading.

LogStatus session_log_status(SessionLog *log);
// The same; and if `tick` is not shown yet, `watcher` will be woken when it is.
LogStatus session_log_await(SessionLog *log, LogWatcher *watcher, int64_t tick);
void session_log_watch(SessionLog *log, LogWatcher *watcher);
void session_log_unwatch(SessionLog *log, LogWatcher *watcher); // Whether it watches or not.

// Appends a page of the records from `after` + 1 to `last`; none unless the first is in memory.
bool session_log_recent(SessionLog *log, int64_t after, int64_t last, Rope *out, Error *err);
// The next two may wait for the store. This one appends at least one record.
bool session_log_records(SessionLog *log, int64_t after, int64_t last, Rope *out, Error *err);
// The one that store_session_snapshot finds. The caller releases its bytes.
bool session_log_snapshot(SessionLog *log, Position limit, StoreSnapshot *out, Error *err);

Verdict session_log_verdict(SessionLog *log); // The last that was kept.
void session_log_keep_verdict(SessionLog *log, Verdict verdict);

// Writing, on any node.

void session_log_show(SessionLog *log, Position position); // Unless it shows more already.
void session_log_set_outage(SessionLog *log, Outage outage);
void session_log_keep_tail(SessionLog *log, Tail tail); // Takes it.
void session_log_end(SessionLog *log, Outage outage);

// Writing, on the owner.

// Returns where the session stands. A realtime clock may have been seen beyond what was stored.
Position session_log_open(SessionLog *log, const StoreSession *stored);
void session_log_close(SessionLog *log); // Fails those who wait.
bool session_log_has_waiters(SessionLog *log);

// Whether a step can be taken now. If so, the next session_log_append has room for its record.
bool session_log_prepare(SessionLog *log, Error *err);
// The session has come to `head`. Takes `record`. Both that and `waiter` may be NULL.
void session_log_append(SessionLog *log, Position head, Blob *record, LogWaiter *waiter);
// Takes its bytes, and returns the number that it will be stored under.
int64_t session_log_add_snapshot(SessionLog *log, const StoreSnapshot *snapshot);
// Has what nobody waits for stored, about once a second.
void session_log_refresh(SessionLog *log);
void session_log_give_up(SessionLog *log); // Has everything stored, and the lease given up.

// Moves the session's expiry to `ttl_ms` from now, unless that is 0. Returns it, on clock_ns.
int64_t session_log_extend(SessionLog *log, int64_t ttl_ms);
