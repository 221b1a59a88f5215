// A session's log as its readers see it.
#include "core/base/memory.h"
#include "server/sessions/log/log_private.h"

#include <stdio.h>

enum { PAGE_RECORDS = 512 };

bool outage_explain(Outage outage, Error *err) {
    return error_set(err, ERROR_UNAVAILABLE, "%s: try again",
                     outage == OUTAGE_STEPS_LOST
                         ? "the store has lost the session's latest steps"
                         : "the node that has the session runs another engine than this one");
}

SessionLog *session_log_create(Store *store, Journal *journal, const char *id,
                               void (*on_state)(void *user), void *user) {
    SessionLog *log = MEM_NEW(SessionLog);
    if (log) {
        *log = (SessionLog){.references = 1,
                            .store = store,
                            .journal = journal,
                            .on_state = on_state,
                            .user = user};
        snprintf(log->id.text, sizeof log->id.text, "%s", id);
        pthread_mutex_init(&log->mutex, NULL);
    }
    return log;
}

void session_log_detach(SessionLog *log) {
    pthread_mutex_lock(&log->mutex);
    log->on_state = NULL;
    pthread_mutex_unlock(&log->mutex);
}

void session_log_release(SessionLog *log) {
    if (atomic_fetch_sub(&log->references, 1) == 1) {
        rope_free(&log->records);
        rope_free(&log->tail.records);
        blob_release(log->snapshot.bytes);
        blob_release(log->settings);
        pthread_mutex_destroy(&log->mutex);
        mem_free(log);
    }
}

void session_log_identify(SessionLog *log, Blob *settings) {
    log->settings = blob_retain(settings);
}

LogStatus session_log_await(SessionLog *log, LogWatcher *watcher, int64_t tick) {
    pthread_mutex_lock(&log->mutex);
    LogStatus status = log->status;
    if (watcher && tick > status.shown.tick) {
        watcher->awaited = tick;
    }
    pthread_mutex_unlock(&log->mutex);
    return status;
}

LogStatus session_log_status(SessionLog *log) {
    return session_log_await(log, NULL, 0);
}

void session_log_watch(SessionLog *log, LogWatcher *watcher) {
    pthread_mutex_lock(&log->mutex);
    watcher->awaited = INT64_MAX;
    watcher->next = log->watchers;
    log->watchers = watcher;
    ++*(watcher->is_remote ? &log->status.remote_watchers : &log->status.local_watchers);
    pthread_mutex_unlock(&log->mutex);
}

void session_log_unwatch(SessionLog *log, LogWatcher *watcher) {
    pthread_mutex_lock(&log->mutex);
    for (LogWatcher **link = &log->watchers; *link; link = &(*link)->next) {
        if (*link == watcher) {
            *link = watcher->next;
            --*(watcher->is_remote ? &log->status.remote_watchers : &log->status.local_watchers);
            break;
        }
    }
    pthread_mutex_unlock(&log->mutex);
}

bool session_log_recent(SessionLog *log, int64_t after, int64_t last, Rope *out, Error *err) {
    pthread_mutex_lock(&log->mutex);
    Tail recent = log->tail.records.pieces.count ? log->tail : (Tail){log->records, log->head.seq};
    bool read =
        tail_read(&recent, after, last < after + PAGE_RECORDS ? last : after + PAGE_RECORDS, out);
    pthread_mutex_unlock(&log->mutex);
    return read || error_no_memory(err);
}

bool session_log_records(SessionLog *log, int64_t after, int64_t last, Rope *out, Error *err) {
    size_t most = last - after < PAGE_RECORDS ? (size_t)(last - after) : PAGE_RECORDS;
    return session_log_recent(log, after, last, out, err) &&
           (out->pieces.count ||
            store_session_log(log->store, (Identity){log->id.text, log->settings}, after, most, out,
                              err));
}

bool session_log_snapshot(SessionLog *log, Position limit, StoreSnapshot *out, Error *err) {
    return store_session_snapshot(log->store, (Identity){log->id.text, log->settings}, limit, out,
                                  err);
}

Verdict session_log_verdict(SessionLog *log) {
    pthread_mutex_lock(&log->mutex);
    Verdict verdict = log->verdict;
    pthread_mutex_unlock(&log->mutex);
    return verdict;
}

void session_log_keep_verdict(SessionLog *log, Verdict verdict) {
    pthread_mutex_lock(&log->mutex);
    log->verdict = verdict;
    pthread_mutex_unlock(&log->mutex);
}

static void wake_watchers(SessionLog *log) {
    ASSERT_LOCKED(log);
    const LogStatus *status = &log->status;
    for (LogWatcher *watcher = log->watchers; watcher; watcher = watcher->next) {
        if (watcher->is_remote || watcher->awaited <= status->shown.tick || status->has_ended ||
            status->outage) {
            watcher->awaited = INT64_MAX;
            if (watcher->wake) {
                watcher->wake(watcher, status, &log->tail);
            }
        }
    }
}

void log_show(SessionLog *log, Position position) {
    Position *shown = &log->status.shown;
    if (position.seq > shown->seq || (position.seq == shown->seq && position.tick > shown->tick)) {
        *shown = position;
        wake_watchers(log);
    }
}

void session_log_show(SessionLog *log, Position position) {
    pthread_mutex_lock(&log->mutex);
    log_show(log, position);
    pthread_mutex_unlock(&log->mutex);
}

void session_log_set_outage(SessionLog *log, Outage outage) {
    pthread_mutex_lock(&log->mutex);
    if (log->status.outage != outage) {
        log->status.outage = outage;
        wake_watchers(log);
    }
    pthread_mutex_unlock(&log->mutex);
}

void session_log_keep_tail(SessionLog *log, Tail tail) {
    pthread_mutex_lock(&log->mutex);
    rope_free(&log->tail.records);
    log->tail = tail;
    pthread_mutex_unlock(&log->mutex);
}

void session_log_end(SessionLog *log, Outage outage) {
    pthread_mutex_lock(&log->mutex);
    log->status.has_ended = true;
    log->status.outage = outage;
    wake_watchers(log);
    pthread_mutex_unlock(&log->mutex);
}
