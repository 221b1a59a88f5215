#include "server/sessions/log/session_log.h"

#include "core/base/memory.h"
#include "api/history/snapshot.h"
#include "server/sessions/table.h"
#include "server/base/worker.h"

enum {
    BATCH_MAX = 256,
    IDLE_BATCH_MAX = 32, // Of writes that nobody waits for, so that they hold up no step for long.
    IDLE_GATHER_MS = 100,
    RECORDS_KEPT = 64,      // For cursors, who would otherwise go to the store for each.
    RECORDS_UNSTORED = 256, // A session that is not durable is written early with this many.
};

typedef enum Urgency { URGENT, IDLE } Urgency;

typedef struct Line {
    Session *first, *last;
} Line;

// One session's share of a commit.
typedef struct Share {
    Session *session;
    StoreWrite write;
    Rope records;
    Calls calls;
    int64_t expires_ns;
} Share;

struct Journal {
    Store *store;
    Worker worker;
    Line lines[2]; // By urgency, under the worker's lock.
    int64_t idle_due_ns;
    Share shares[BATCH_MAX];
    StoreWrite *writes[BATCH_MAX];
};

static void drop_records(Ledger *ledger, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        blob_release(ledger->records.items[i]);
    }
    array_splice(&ledger->records.any, sizeof(Blob *), 0, count, 0);
}

void ledger_free(Ledger *ledger) {
    drop_records(ledger, ledger->records.count);
    ARRAY_FREE(&ledger->records);
    blob_release(ledger->snapshot.bytes);
    ledger->snapshot.bytes = NULL;
}

bool ledger_read(const Ledger *ledger, int64_t after, int64_t last, Rope *out) {
    int64_t before = ledger->head.seq - ledger->records.count;
    bool read = true;
    for (int64_t at = after; read && at >= before && at < last && at < ledger->head.seq; at++) {
        read = rope_append(out, blob_retain(ledger->records.items[at - before]));
    }
    return read;
}

// With the session locked.
static void enqueue(Session *session, Urgency urgency) {
    if (session->ledger.lanes[urgency].is_queued) {
        return;
    }
    session->ledger.lanes[urgency].is_queued = true;
    Journal *journal = session->sessions->journal;
    Line *line = &journal->lines[urgency];
    worker_lock(&journal->worker);
    bool was_empty = !line->first;
    session->ledger.lanes[urgency].next = NULL;
    *(was_empty ? &line->first : &line->last->ledger.lanes[urgency].next) = session;
    line->last = session_retain(session);
    if (was_empty && urgency == IDLE) {
        journal->idle_due_ns = clock_ns() + (int64_t)IDLE_GATHER_MS * MS_NS;
    }
    worker_unlock(&journal->worker);
    if (was_empty) {
        worker_wake(&journal->worker);
    }
}

static void fail_calls(Calls calls, const Error *err) {
    for (Call *call; (call = calls_pop(&calls));) {
        call_fail(call, err);
    }
}

static const Error *lost_lease(Error *err) {
    *err = (Error){.code = ERROR_GONE};
    node_explain(err);
    return err;
}

// With the session locked. Returns the calls to be failed.
static Calls close_ledger(Ledger *ledger) {
    ledger_free(ledger);
    ledger->state = LEDGER_CLOSED;
    ledger->lease.token = 0;
    ledger->held = ledger->awaited = 0;
    return calls_take(&ledger->parked);
}

void journal_open(Session *session, const StoreSession *stored) {
    Ledger *ledger = &session->ledger;
    pthread_mutex_lock(&session->mutex);
    ledger->state = LEDGER_OPEN;
    ledger->lease = (Lease){session->id.text, stored->owner, stored->token};
    ledger->stored = stored->position;
    ledger->written_ns = clock_ns();
    ledger->expires_ns = ledger->stored_expires_ns = ledger->written_ns + stored->ttl_ms * MS_NS;
    ledger->failed = ERROR_NONE;
    // A realtime clock may have been seen a little further on than it was stored.
    session_show(session, stored->position);
    ledger->head = session->own.at = session->shown;
    pthread_mutex_unlock(&session->mutex);
}

void journal_close(Session *session) {
    pthread_mutex_lock(&session->mutex);
    Calls parked = close_ledger(&session->ledger);
    pthread_mutex_unlock(&session->mutex);
    fail_calls(parked, lost_lease(&(Error){0}));
}

bool journal_prepare(Session *session, Error *err) {
    Ledger *ledger = &session->ledger;
    pthread_mutex_lock(&session->mutex);
    // What has been acknowledged and cannot be stored must not pile up.
    ErrorCode failed = ledger->head.seq > ledger->stored.seq ? ledger->failed : ERROR_NONE;
    bool has_room = ARRAY_RESERVE(&ledger->records, ledger->records.count + 1);
    pthread_mutex_unlock(&session->mutex);
    if (failed) {
        return error_set(err, failed, "the session's earlier steps cannot be stored yet");
    }
    return has_room || error_no_memory(err);
}

// Whether something has happened that may not be shown before it is stored.
static bool is_held_back(const Ledger *ledger) {
    return ledger->held || ledger->awaited > ledger->stored.seq;
}

// Other nodes read the log from the store, so for them even a session that is not durable is.
static bool must_wait(const Session *session, const Call *call) {
    const Ledger *ledger = &session->ledger;
    if (ledger->held) {
        return true;
    }
    if (ledger->head.seq > ledger->stored.seq) {
        return session->settings.is_durable || (call && call->origin) || session->followers.count;
    }
    return session->settings.is_durable && !session->settings.is_realtime &&
           ledger->head.tick > ledger->stored.tick;
}

void journal_append(Session *session, Blob *record, Call *call) {
    Ledger *ledger = &session->ledger;
    pthread_mutex_lock(&session->mutex);
    bool is_open = ledger->state == LEDGER_OPEN;
    if (is_open) {
        ledger->head = session->own.at;
        if (record) {
            ledger->records.items[ledger->records.count++] = record;
        }
        if (record && !call && must_wait(session, NULL)) {
            ledger->awaited = ledger->head.seq;
            enqueue(session, URGENT);
        }
        if (call && must_wait(session, call)) {
            calls_push(&ledger->parked, call);
            ledger->held++;
            call = NULL;
        }
        if (ledger->parked.first || ledger->head.seq - ledger->stored.seq >= RECORDS_UNSTORED) {
            enqueue(session, URGENT);
        }
        if (!is_held_back(ledger)) {
            session_show(session, ledger->head);
        }
    } else {
        blob_release(record);
    }
    pthread_mutex_unlock(&session->mutex);
    if (call && is_open) {
        call_finish(call);
    } else if (call) {
        call_fail(call, lost_lease(&(Error){0}));
    }
}

void journal_add_snapshot(Session *session, const StoreSnapshot *snapshot) {
    pthread_mutex_lock(&session->mutex);
    StoreSnapshot *pending = &session->ledger.snapshot;
    // One that is overtaken hands on its number, or what that supersedes would stay for ever.
    int64_t number = pending->bytes ? pending->number : snapshot->number;
    blob_release(pending->bytes);
    *pending = *snapshot;
    session->own.snapshot_number = pending->number = number;
    enqueue(session, IDLE);
    pthread_mutex_unlock(&session->mutex);
}

int64_t journal_expiry(Session *session, bool is_used) {
    int64_t now = is_used ? clock_ns() : 0;
    pthread_mutex_lock(&session->mutex);
    if (is_used) {
        session->ledger.expires_ns = now + session->settings.ttl_ms * MS_NS;
    }
    int64_t expires_ns = session->ledger.expires_ns;
    pthread_mutex_unlock(&session->mutex);
    return expires_ns;
}

void journal_refresh(Session *session) {
    Ledger *ledger = &session->ledger;
    pthread_mutex_lock(&session->mutex);
    bool differs = ledger->head.seq != ledger->stored.seq ||
                   ledger->head.tick != ledger->stored.tick ||
                   ledger->expires_ns != ledger->stored_expires_ns;
    if (differs && clock_ns() - ledger->written_ns >= SECOND_NS / 10 * 9) {
        enqueue(session, IDLE);
    }
    pthread_mutex_unlock(&session->mutex);
}

void journal_release(Session *session) {
    pthread_mutex_lock(&session->mutex);
    if (session->ledger.state == LEDGER_OPEN) {
        session->ledger.state = LEDGER_RELEASING;
        enqueue(session, URGENT);
    } else {
        session->is_poked = true;
    }
    pthread_mutex_unlock(&session->mutex);
}

// Takes all that the session has for the store. Returns whether there is a write to make.
static bool gather(Share *share, Urgency urgency) {
    Session *session = share->session;
    Ledger *ledger = &session->ledger;
    pthread_mutex_lock(&session->mutex);
    ledger->lanes[urgency].is_queued = false;
    // An urgent write takes everything along, and one commit may hold only one for a session.
    bool writes = (ledger->state == LEDGER_OPEN || ledger->state == LEDGER_RELEASING) &&
                  !ledger->is_being_written;
    if (writes) {
        ledger->is_being_written = true;
        ledger->written_ns = clock_ns();
        share->expires_ns = ledger->expires_ns;
        share->calls = calls_take(&ledger->parked);
        share->write = (StoreWrite){
            .lease = ledger->lease,
            .position = ledger->head,
            .snapshot = ledger->snapshot,
            .dropped = ledger->snapshot.bytes ? snapshot_superseded_by(ledger->snapshot.number) : 0,
            .ttl_ms = (ledger->expires_ns - ledger->written_ns) / MS_NS,
            .release = ledger->state == LEDGER_RELEASING};
        // A realtime clock's progress, and a new time to live, are promised to nobody.
        share->write.must_sync =
            session->settings.is_durable &&
            (share->calls.first || share->write.release || ledger->head.seq > ledger->stored.seq);
        ledger->snapshot.bytes = NULL;
        if (!ledger_read(ledger, ledger->stored.seq, ledger->head.seq, &share->records)) {
            error_no_memory(&share->write.result);
        }
        share->write.records = share->records.pieces.items;
        share->write.record_count = share->records.pieces.count;
    }
    pthread_mutex_unlock(&session->mutex);
    return writes;
}

// With the session locked.
static void note_success(Session *session, const Share *share) {
    Ledger *ledger = &session->ledger;
    ledger->stored = share->write.position;
    ledger->stored_expires_ns = share->expires_ns;
    for (const Call *call = share->calls.first; call; call = call->next) {
        ledger->held--;
    }
    session_show(session, is_held_back(ledger) ? ledger->stored : ledger->head);
    int64_t kept = ledger->head.seq - ledger->stored.seq + (session->watchers ? RECORDS_KEPT : 0);
    drop_records(ledger, ledger->records.count > kept ? ledger->records.count - (uint32_t)kept : 0);
    if (share->write.release) {
        ledger->state = LEDGER_RELEASED;
    }
}

static void settle(Share *share) {
    Session *session = share->session;
    Ledger *ledger = &session->ledger;
    Error *result = &share->write.result;
    Calls also_failed = {0};
    pthread_mutex_lock(&session->mutex);
    ledger->is_being_written = false;
    LedgerState before = ledger->state;
    if (ledger->lease.token == share->write.lease.token) {
        ledger->failed = result->code;
        if (!result->code) {
            note_success(session, share);
        } else if (result->code == ERROR_CONFLICT) {
            also_failed = close_ledger(ledger);
            ledger->state = LEDGER_AHEAD;
        } else if (share->calls.first || result->code == ERROR_GONE) {
            // Steps that are refused have changed what is in memory: it must be read again.
            also_failed = close_ledger(ledger);
        } else if (share->write.release) {
            ledger->state = LEDGER_OPEN;
        }
    }
    // What came after the gathering may have been passed over, if it was in the same batch.
    if (ledger->parked.first || ledger->state == LEDGER_RELEASING ||
        (!result->code && is_held_back(ledger))) {
        enqueue(session, URGENT);
    }
    bool has_changed = ledger->state != before;
    pthread_mutex_unlock(&session->mutex);

    if (has_changed) {
        session_beat(session);
    }
    if (result->code == ERROR_CONFLICT) {
        error_set(result, ERROR_UNAVAILABLE, "%s", OUTAGE_STEPS_LOST);
    }
    if (result->code) {
        node_explain(result);
        fail_calls(calls_take(&share->calls), result);
        fail_calls(also_failed, result);
    }
    for (Call *call; (call = calls_pop(&share->calls));) {
        call_finish(call);
    }
    blob_release(share->write.snapshot.bytes);
    rope_free(&share->records);
}

// A snapshot only saves time, so steps that fit in the store without it go in without it.
static void retry_without_snapshot(Store *store, StoreWrite *write) {
    if (write->result.code == ERROR_STORE_FULL && write->snapshot.bytes) {
        blob_release(write->snapshot.bytes);
        write->snapshot.bytes = NULL;
        write->dropped = 0;
        store_session_write(store, &write, 1);
    }
}

static void commit(Journal *journal, size_t urgent_count, size_t count) {
    bool is_written[BATCH_MAX];
    size_t writes = 0;
    for (size_t i = 0; i < count; i++) {
        Share *share = &journal->shares[i];
        is_written[i] = gather(share, i < urgent_count ? URGENT : IDLE);
        if (is_written[i] && !share->write.result.code) {
            journal->writes[writes++] = &share->write;
        }
    }
    if (writes) {
        store_session_write(journal->store, journal->writes, writes);
    }
    for (size_t i = 0; i < count; i++) {
        Share *share = &journal->shares[i];
        if (is_written[i]) {
            retry_without_snapshot(journal->store, &share->write);
            settle(share);
        }
        session_release(share->session);
    }
}

static size_t take_sessions(Journal *journal, Urgency urgency, size_t count, size_t most) {
    Line *line = &journal->lines[urgency];
    for (; line->first && count < most; count++) {
        journal->shares[count].session = line->first;
        line->first = line->first->ledger.lanes[urgency].next;
    }
    return count;
}

static void write_on(Worker *worker) {
    Journal *journal = CONTAINER_OF(worker, Journal, worker);
    worker_lock(worker);
    while (!worker->is_stopping) {
        size_t urgent = take_sessions(journal, URGENT, 0, BATCH_MAX - IDLE_BATCH_MAX),
               count = urgent;
        if (journal->lines[IDLE].first && clock_ns() >= journal->idle_due_ns) {
            count = take_sessions(journal, IDLE, urgent, urgent + IDLE_BATCH_MAX);
        }
        if (count) {
            worker_unlock(worker);
            commit(journal, urgent, count);
            worker_lock(worker);
        } else {
            worker_wait(worker, journal->lines[IDLE].first ? journal->idle_due_ns : INT64_MAX);
        }
    }
    worker_unlock(worker);
}

Journal *journal_create(Store *store, Error *err) {
    Journal *journal = MEM_NEW(Journal);
    if (!journal) {
        error_no_memory(err);
        return NULL;
    }
    journal->store = store;
    if (!worker_start(&journal->worker, "journal", write_on, err)) {
        mem_free(journal);
        return NULL;
    }
    return journal;
}

void journal_destroy(Journal *journal) {
    if (journal) {
        worker_stop(&journal->worker);
        mem_free(journal);
    }
}
