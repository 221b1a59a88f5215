#include "server/sources/live_cursor.h"

static void destroy(LiveCursor *live) {
    cursor_free(&live->cursor);
    pthread_mutex_destroy(&live->mutex);
    live->on_closed(live);
}

static void on_news(LogWatcher *watcher, const LogStatus *status, const Tail *tail) {
    (void)status, (void)tail;
    LiveCursor *live = CONTAINER_OF(watcher, LiveCursor, watcher);
    live->wake(live);
}

static void end_fetch(LiveCursor *live) {
    pthread_mutex_lock(&live->mutex);
    live->is_fetching = false;
    bool is_closed = live->is_closed;
    if (!is_closed) {
        live->wake(live);
    }
    pthread_mutex_unlock(&live->mutex);
    if (is_closed) {
        destroy(live);
    }
}

static void on_last_look(Call *call) {
    Call last = *call;
    end_fetch(CONTAINER_OF(call, LiveCursor, last_look));
    call_clear(&last);
}

// If the session has gone from the store, its tail may still be on the way here. A look is answered
// behind that, and then the cursor tries once more.
static void fetch(Task *task) {
    LiveCursor *live = CONTAINER_OF(task, LiveCursor, fetch);
    Error err;
    halt_allow_ms(&live->halt, live->env->limits->work_ms);
    if (cursor_fetch(&live->cursor, live->goal, &live->halt, &err)) {
        end_fetch(live);
    } else if (err.code == ERROR_NOT_FOUND && !live->last_look.done) {
        live->last_look = (Call){.kind = CALL_LOOK, .done = on_last_look};
        sessions_call(live->env->sessions, live->id, &live->last_look);
    } else {
        live->failure = err;
        end_fetch(live);
    }
}

void live_cursor_init(LiveCursor *live) {
    live->watcher = (LogWatcher){.wake = on_news};
    live->fetch.run = fetch;
    pthread_mutex_init(&live->mutex, NULL);
}

// Sets the goal, if its tick has happened and the cursor is free.
static Progress aim(LiveCursor *live, Position goal, Error *err) {
    pthread_mutex_lock(&live->mutex);
    bool is_fetching = live->is_fetching;
    pthread_mutex_unlock(&live->mutex);
    if (is_fetching) {
        return PROGRESS_BLOCKED;
    }
    LogStatus status = session_log_await(live->log, &live->watcher, goal.tick);
    if (status.outage) {
        outage_explain(status.outage, err);
        return PROGRESS_FAILED;
    }
    if (live->failure.code) {
        *err = live->failure;
        return err->code == ERROR_NOT_FOUND ? PROGRESS_ENDED : PROGRESS_FAILED;
    }
    if (goal.tick > status.shown.tick) {
        return status.has_ended ? PROGRESS_ENDED : PROGRESS_BLOCKED;
    }
    live->goal = (Position){goal.seq == SEQ_NEWEST ? status.shown.seq : goal.seq, goal.tick};
    return PROGRESS_MORE;
}

Progress live_cursor_advance(LiveCursor *live, Position goal, StateWriter *events, const Halt *halt,
                             int64_t *rewound_to, Error *err) {
    *rewound_to = -1;
    Progress progress = aim(live, goal, err);
    if (progress != PROGRESS_MORE) {
        return progress;
    }
    Errors errors = {0};
    live->cursor.rewound_to = -1;
    progress = cursor_advance(&live->cursor, live->goal, events, halt, &errors);
    *rewound_to = live->cursor.rewound_to;
    if (progress == PROGRESS_FAILED) {
        *err = errors.first;
    } else if (progress == PROGRESS_BLOCKED) {
        pthread_mutex_lock(&live->mutex);
        live->is_fetching = true;
        pthread_mutex_unlock(&live->mutex);
        pool_submit(live->env->pools->blocking, &live->fetch, LANE_FRAME);
    }
    errors_free(&errors);
    return progress;
}

void live_cursor_clear(LiveCursor *live) {
    cursor_free(&live->cursor);
    live->failure.code = ERROR_NONE;
}

void live_cursor_close(LiveCursor *live) {
    if (live->log) {
        session_log_unwatch(live->log, &live->watcher);
    }
    halt_cancel(&live->halt);
    pthread_mutex_lock(&live->mutex);
    live->is_closed = true;
    bool is_fetching = live->is_fetching;
    pthread_mutex_unlock(&live->mutex);
    if (!is_fetching) {
        destroy(live);
    }
}
