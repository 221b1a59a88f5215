// A session as a source of the four outputs.
#include "core/base/memory.h"
#include "server/sessions/log/upgrade.h"
#include "server/sessions/sessions.h"
#include "server/sources/source.h"

#include <pthread.h>
#include <stdio.h>

typedef struct SessionSource {
    Source source;
    char id[SESSION_ID_MAX + 2]; // One that is cut short is still too long to be found.
    Call call;
    LogWatcher watcher;
    SessionLog *log; // Once it is open.
    Cursor cursor;

    // A fetch from the store, on the blocking pool. It has the cursor to itself.
    Task fetch;
    Position goal;
    Halt halt;
    Call last_look;
    Error failure;
    pthread_mutex_t mutex;
    bool is_fetching, is_closed; // Under the mutex.
} SessionSource;

static void destroy(SessionSource *self) {
    cursor_free(&self->cursor);
    pthread_mutex_destroy(&self->mutex);
    Call call = self->call;
    mem_free(self);
    call_clear(&call);
}

static void wake(LogWatcher *watcher, const LogStatus *status, const Tail *tail) {
    (void)status, (void)tail;
    Source *source = &CONTAINER_OF(watcher, SessionSource, watcher)->source;
    source->wake(source);
}

static void end_fetch(SessionSource *self) {
    pthread_mutex_lock(&self->mutex);
    self->is_fetching = false;
    bool is_closed = self->is_closed;
    if (!is_closed) {
        self->source.wake(&self->source);
    }
    pthread_mutex_unlock(&self->mutex);
    if (is_closed) {
        destroy(self);
    }
}

static void on_last_look(Call *call) {
    Call last = *call;
    end_fetch(CONTAINER_OF(call, SessionSource, last_look));
    call_clear(&last);
}

// If the session has gone from the store, its tail may still be on the way here. A look is answered
// behind that, and then the cursor tries once more.
static void fetch(Task *task) {
    SessionSource *self = CONTAINER_OF(task, SessionSource, fetch);
    Error err;
    halt_allow_ms(&self->halt, self->source.document->engine->limits.work_ms);
    if (cursor_fetch(&self->cursor, self->goal, &self->halt, &err)) {
        end_fetch(self);
    } else if (err.code == ERROR_NOT_FOUND && !self->last_look.done) {
        self->last_look = (Call){.kind = CALL_LOOK, .done = on_last_look};
        sessions_call(self->source.env->sessions, self->id, &self->last_look);
    } else {
        self->failure = err;
        end_fetch(self);
    }
}

static Source *create(Request *request) {
    SessionSource *self = MEM_NEW(SessionSource);
    if (self) {
        snprintf(self->id, sizeof self->id, "%s", request->id);
        self->watcher = (LogWatcher){.wake = wake};
        pthread_mutex_init(&self->mutex, NULL);
        self->fetch.run = fetch;
    }
    return (Source *)self;
}

static void opened(Call *call) {
    SessionSource *self = CONTAINER_OF(call, SessionSource, call);
    if (!call->errors.count) {
        Recording recording = session_recording(call->session);
        self->source.document = recording.document;
        self->log = recording.log;
        self->cursor = cursor_begin(recording);
        self->cursor.history = call->history;
        self->cursor.seq = call->position.seq;
        self->cursor.verify = upgrade_verify;
        call->history = NULL;
    }
    self->source.opened(&self->source, call->errors.count ? &call->errors : NULL);
}

static void open_source(Source *source) {
    SessionSource *self = (SessionSource *)source;
    self->call = (Call){.kind = CALL_LOOK, .done = opened, .watcher = &self->watcher};
    sessions_call(source->env->sessions, self->id, &self->call);
}

// Sets the goal, if `tick` has happened and the cursor is free.
static Progress aim(SessionSource *self, int64_t tick, Error *err) {
    pthread_mutex_lock(&self->mutex);
    bool is_fetching = self->is_fetching;
    pthread_mutex_unlock(&self->mutex);
    if (is_fetching) {
        return PROGRESS_BLOCKED;
    }
    LogStatus status = session_log_await(self->log, &self->watcher, tick);
    if (status.outage) {
        outage_explain(status.outage, err);
        return PROGRESS_FAILED;
    }
    if (self->failure.code) {
        *err = self->failure;
        return err->code == ERROR_NOT_FOUND ? PROGRESS_ENDED : PROGRESS_FAILED;
    }
    if (tick > status.shown.tick) {
        return status.has_ended ? PROGRESS_ENDED : PROGRESS_BLOCKED;
    }
    self->goal = (Position){status.shown.seq, tick};
    return PROGRESS_MORE;
}

static Progress advance(Source *source, int64_t tick, StateWriter *events, Error *err) {
    SessionSource *self = (SessionSource *)source;
    Cursor *cursor = &self->cursor;
    Progress progress = aim(self, tick, err);
    if (progress != PROGRESS_MORE) {
        return progress;
    }
    Errors errors = {0};
    cursor->rewound_to = source->rewound_to;
    progress = cursor_advance(cursor, self->goal, events, source->halt, &errors);
    source->rewound_to = cursor->rewound_to;
    if (progress == PROGRESS_DONE) {
        source->world = history_world(cursor->history);
    } else if (progress == PROGRESS_FAILED) {
        *err = errors.first;
    } else if (progress == PROGRESS_BLOCKED) {
        pthread_mutex_lock(&self->mutex);
        self->is_fetching = true;
        pthread_mutex_unlock(&self->mutex);
        pool_submit(source->env->pools->blocking, &self->fetch, LANE_FRAME);
    }
    errors_free(&errors);
    return progress;
}

static int64_t latest(Source *source) {
    return session_log_status(((SessionSource *)source)->log).shown.tick;
}

static void close_source(Source *source) {
    SessionSource *self = (SessionSource *)source;
    if (self->call.session) {
        session_log_unwatch(session_log(self->call.session), &self->watcher);
    }
    halt_cancel(&self->halt);
    pthread_mutex_lock(&self->mutex);
    self->is_closed = true;
    bool is_fetching = self->is_fetching;
    pthread_mutex_unlock(&self->mutex);
    if (!is_fetching) {
        destroy(self);
    }
}

const SourceType SOURCE_SESSION = {
    .create = create,
    .open = open_source,
    .advance = advance,
    .latest = latest,
    .close = close_source,
};
