// A session's log on its way to the store.
#include "api/history/snapshot.h"
#include "core/render/pool.h"
#include "server/cluster/node.h"
#include "server/sessions/log/log_private.h"

enum {
    RECORDS_KEPT = 64,      // For cursors, which would otherwise go to the store for each.
    RECORDS_UNSTORED = 256, // A session that is not durable is written early with this many.
};

static void enqueue(SessionLog *log, Urgency urgency) {
    ASSERT_LOCKED(log);
    log->references += journal_enqueue(log->journal, &log->client, urgency);
}

static LogWaiter *take_waiters(LogWaiters *waiters) {
    LogWaiter *first = waiters->first;
    *waiters = (LogWaiters){0};
    return first;
}

static void finish_waiters(LogWaiter *waiter, const Error *err) {
    for (LogWaiter *next; waiter; waiter = next) {
        next = waiter->next;
        waiter->done(waiter, err);
    }
}

static void fail_for_lease(LogWaiter *waiters) {
    Error err = {.code = ERROR_GONE};
    node_explain(&err);
    finish_waiters(waiters, &err);
}

// Closes the log. Returns the waiters for the next write, whom the caller must fail.
static LogWaiter *shut(SessionLog *log, LogState state) {
    ASSERT_LOCKED(log);
    rope_free(&log->records);
    blob_release(log->snapshot.bytes);
    log->snapshot.bytes = NULL;
    log->status.state = state;
    log->lease.token = log->held_seq = 0;
    return take_waiters(&log->waiters);
}

// The write under way may be from before the log was closed and opened again.
static bool is_write_current(const SessionLog *log) {
    return log->is_writing && log->write.lease.token == log->lease.token;
}

static bool has_waiters(const SessionLog *log) {
    return log->waiters.first || (is_write_current(log) && log->write_waiters.first);
}

static bool is_held_back(const SessionLog *log) {
    return has_waiters(log) || log->held_seq > log->stored.seq;
}

static StoreWrite *gather(JournalClient *client) {
    SessionLog *log = CONTAINER_OF(client, SessionLog, client);
    pthread_mutex_lock(&log->mutex);
    // An urgent write takes everything along, and one commit may hold only one for a session.
    bool writes =
        (log->status.state == LOG_OPEN || log->status.state == LOG_RELEASING) && !log->is_writing;
    if (writes) {
        log->is_writing = true;
        log->written_ns = clock_ns();
        log->write_expires_ns = log->expires_ns;
        log->write_waiters = log->waiters;
        bool is_last = log->status.state == LOG_RELEASING, is_awaited = take_waiters(&log->waiters);
        log->write = (StoreWrite){
            .lease = log->lease,
            .position = log->head,
            .snapshot = log->snapshot,
            .dropped = log->snapshot.bytes ? snapshot_superseded_by(log->snapshot.number) : 0,
            .ttl_ms = (log->expires_ns - log->written_ns) / MS_NS,
            .release = is_last,
            // No client was promised a clock's progress or a new expiry, so they need no sync.
            .must_sync =
                log->is_durable && (is_awaited || is_last || log->head.seq > log->stored.seq)};
        log->snapshot.bytes = NULL;
        if (!tail_read(&(Tail){log->records, log->head.seq}, log->stored.seq, log->head.seq,
                       &log->write_records)) {
            error_no_memory(&log->write.result);
        }
        log->write.records = log->write_records.pieces.items;
        log->write.record_count = log->write_records.pieces.count;
    }
    pthread_mutex_unlock(&log->mutex);
    return writes ? &log->write : NULL;
}

static void note_success(SessionLog *log) {
    log->stored = log->write.position;
    log->stored_expires_ns = log->write_expires_ns;
    log_show(log, is_held_back(log) ? log->stored : log->head);
    int64_t kept =
        log->head.seq - log->stored.seq + (log->status.local_watchers ? RECORDS_KEPT : 0);
    rope_drop(&log->records,
              log->records.pieces.count > kept ? log->records.pieces.count - (uint32_t)kept : 0);
    log->status.state = log->write.release ? LOG_RELEASED : log->status.state;
}

// Takes note of how the write ended. Returns any later waiters that must fail along with it.
static LogWaiter *note_result(SessionLog *log, bool was_awaited) {
    log->failure = log->write.result.code;
    if (!log->failure) {
        note_success(log);
    } else if (log->failure == ERROR_CONFLICT) {
        return shut(log, LOG_AHEAD);
    } else if (was_awaited || log->failure == ERROR_GONE) {
        // Steps that are refused have changed the world in memory, so it must be read again.
        return shut(log, LOG_CLOSED);
    } else if (log->write.release) {
        log->status.state = LOG_OPEN;
    }
    return NULL;
}

static void settle_write(SessionLog *log, StoreWrite *write) {
    // A snapshot only saves time, so steps that fit in the store without it go in without it.
    bool retries = write->result.code == ERROR_STORE_FULL && write->snapshot.bytes;
    blob_release(write->snapshot.bytes);
    if (retries) {
        write->snapshot.bytes = NULL;
        write->dropped = 0;
        store_session_write(log->store, &write, 1);
    }
    rope_free(&log->write_records);

    pthread_mutex_lock(&log->mutex);
    LogState before = log->status.state;
    LogWaiter *waiters = take_waiters(&log->write_waiters);
    LogWaiter *also_failed = is_write_current(log) ? note_result(log, waiters != NULL) : NULL;
    log->is_writing = false;
    // The journal may have skipped what was appended while this write was under way.
    if (log->waiters.first || log->status.state == LOG_RELEASING ||
        (!write->result.code && is_held_back(log))) {
        enqueue(log, URGENCY_NOW);
    }
    if (log->status.state != before && log->on_state) {
        log->on_state(log->user);
    }
    pthread_mutex_unlock(&log->mutex);

    if (write->result.code == ERROR_CONFLICT) {
        outage_explain(OUTAGE_STEPS_LOST, &write->result);
    }
    node_explain(&write->result);
    finish_waiters(waiters, write->result.code ? &write->result : NULL);
    finish_waiters(also_failed, &write->result);
}

static void settle(JournalClient *client, StoreWrite *write) {
    SessionLog *log = CONTAINER_OF(client, SessionLog, client);
    if (write) {
        settle_write(log, write);
    }
    session_log_release(log);
}

Position session_log_open(SessionLog *log, const StoreSession *stored) {
    pthread_mutex_lock(&log->mutex);
    if (!log->client.gather) {
        log->client = (JournalClient){.gather = gather, .settle = settle};
    }
    log->status.state = LOG_OPEN;
    log->lease = (Lease){log->id.text, stored->owner, stored->token};
    log->is_durable = stored->durable;
    log->is_realtime = stored->realtime;
    log->stored = stored->position;
    log->written_ns = clock_ns();
    log->expires_ns = log->stored_expires_ns = log->written_ns + stored->ttl_ms * MS_NS;
    log->failure = ERROR_NONE;
    log->status.outage = OUTAGE_NONE;
    log_show(log, stored->position);
    Position head = log->head = log->status.shown;
    pthread_mutex_unlock(&log->mutex);
    return head;
}

void session_log_close(SessionLog *log) {
    pthread_mutex_lock(&log->mutex);
    LogWaiter *waiters = shut(log, LOG_CLOSED);
    pthread_mutex_unlock(&log->mutex);
    fail_for_lease(waiters);
}

bool session_log_has_waiters(SessionLog *log) {
    pthread_mutex_lock(&log->mutex);
    bool has = has_waiters(log);
    pthread_mutex_unlock(&log->mutex);
    return has;
}

bool session_log_prepare(SessionLog *log, Error *err) {
    pthread_mutex_lock(&log->mutex);
    // What has been acknowledged and cannot be stored must not pile up.
    ErrorCode failure = log->head.seq > log->stored.seq ? log->failure : ERROR_NONE;
    bool has_room = ARRAY_RESERVE(&log->records.pieces, log->records.pieces.count + 1);
    pthread_mutex_unlock(&log->mutex);
    if (failure) {
        return error_set(err, failure, "the session's earlier steps cannot be stored yet");
    }
    return has_room || error_no_memory(err);
}

static bool must_wait(const SessionLog *log, bool is_remote) {
    if (has_waiters(log)) {
        return true;
    }
    if (log->head.seq > log->stored.seq) {
        return log->is_durable || is_remote || log->status.remote_watchers;
    }
    return log->is_durable && !log->is_realtime && log->head.tick > log->stored.tick;
}

void session_log_append(SessionLog *log, Position head, Blob *record, LogWaiter *waiter) {
    if (waiter) {
        waiter->next = NULL;
    }
    pthread_mutex_lock(&log->mutex);
    if (log->status.state != LOG_OPEN) {
        pthread_mutex_unlock(&log->mutex);
        blob_release(record);
        fail_for_lease(waiter);
        return;
    }
    assert(head.seq == log->head.seq + (record != NULL) && head.tick >= log->head.tick);
    log->head = head;
    if (record) {
        rope_append(&log->records, record);
    }
    bool waits = (waiter || record) && must_wait(log, waiter && waiter->is_remote);
    if (waits && waiter) {
        *(log->waiters.first ? &log->waiters.last->next : &log->waiters.first) = waiter;
        log->waiters.last = waiter;
    } else if (waits) {
        log->held_seq = head.seq;
    }
    if (waits || head.seq - log->stored.seq >= RECORDS_UNSTORED) {
        enqueue(log, URGENCY_NOW);
    }
    if (!is_held_back(log)) {
        log_show(log, head);
    }
    pthread_mutex_unlock(&log->mutex);
    if (waiter && !waits) {
        waiter->done(waiter, NULL);
    }
}

int64_t session_log_add_snapshot(SessionLog *log, const StoreSnapshot *snapshot) {
    pthread_mutex_lock(&log->mutex);
    // A snapshot that replaces an unwritten one takes its number. Otherwise the stored snapshot
    // which that number supersedes would never be deleted.
    int64_t number = log->snapshot.bytes ? log->snapshot.number : snapshot->number;
    blob_release(log->snapshot.bytes);
    log->snapshot = *snapshot;
    log->snapshot.number = number;
    enqueue(log, URGENCY_IDLE);
    pthread_mutex_unlock(&log->mutex);
    return number;
}

void session_log_refresh(SessionLog *log) {
    pthread_mutex_lock(&log->mutex);
    bool differs = log->head.seq != log->stored.seq || log->head.tick != log->stored.tick ||
                   log->expires_ns != log->stored_expires_ns;
    if (differs && clock_ns() - log->written_ns >= SECOND_NS / 10 * 9) {
        enqueue(log, URGENCY_IDLE);
    }
    pthread_mutex_unlock(&log->mutex);
}

void session_log_give_up(SessionLog *log) {
    pthread_mutex_lock(&log->mutex);
    if (log->status.state == LOG_OPEN) {
        log->status.state = LOG_RELEASING;
        enqueue(log, URGENCY_NOW);
    } else {
        log->on_state(log->user);
    }
    pthread_mutex_unlock(&log->mutex);
}

int64_t session_log_extend(SessionLog *log, int64_t ttl_ms) {
    pthread_mutex_lock(&log->mutex);
    int64_t expires_ns = log->expires_ns = ttl_ms ? clock_ns() + ttl_ms * MS_NS : log->expires_ns;
    pthread_mutex_unlock(&log->mutex);
    return expires_ns;
}
