// A session as a source of the four outputs.
#include "core/base/memory.h"
#include "server/sessions/log/cursor.h"

#include <stdio.h>

typedef struct SessionSource {
    Source source;
    char id[SESSION_ID_MAX + 2]; // One that is cut short is still too long to be found.
    Call call;
    Watcher watcher;
    Cursor cursor;

    // A fetch from the store, on the chores. It has the cursor to itself.
    Task fetch;
    Position goal;
    Halt halt;
    Call last_look;
    Error failure;
    bool is_fetching, is_closed; // Under the session's lock.
} SessionSource;

static void destroy(SessionSource *self) {
    cursor_free(&self->cursor);
    Call call = self->call;
    mem_free(self);
    call_clear(&call);
}

static void wake(Watcher *watcher) {
    source_wake(&CONTAINER_OF(watcher, SessionSource, watcher)->source);
}

static void end_fetch(SessionSource *self) {
    // The source may be freed as soon as the lock is let go.
    Session *session = session_retain(self->cursor.session);
    pthread_mutex_lock(&session->mutex);
    self->is_fetching = false;
    bool is_closed = self->is_closed;
    if (!is_closed) {
        source_wake(&self->source);
    }
    pthread_mutex_unlock(&session->mutex);
    if (is_closed) {
        destroy(self);
    }
    session_release(session);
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
    halt_allow_ms(&self->halt, self->cursor.session->document->engine->limits.work_ms);
    if (cursor_fetch(&self->cursor, self->goal, &self->halt, &err)) {
        end_fetch(self);
    } else if (err.code == ERROR_NOT_FOUND && !self->last_look.done) {
        self->last_look = (Call){.kind = CALL_LOOK, .done = on_last_look};
        sessions_call(self->source.server->sessions, self->id, &self->last_look);
    } else {
        self->failure = err;
        end_fetch(self);
    }
}

static Source *create(Request *request) {
    SessionSource *self = MEM_NEW(SessionSource);
    if (self) {
        snprintf(self->id, sizeof self->id, "%s", request->id);
        self->watcher = (Watcher){.wake = wake, .awaited = INT64_MAX};
        self->fetch.run = fetch;
    }
    return (Source *)self;
}

static void opened(Call *call) {
    SessionSource *self = CONTAINER_OF(call, SessionSource, call);
    if (!call->errors.count) {
        self->source.document = call->session->document;
        self->cursor = (Cursor){.session = call->session,
                                .history = call->history,
                                .seq = call->position.seq,
                                .rewound_to = -1};
        call->history = NULL;
    }
    source_opened(&self->source, call->errors.count ? &call->errors : NULL);
}

static void open_source(Source *source) {
    SessionSource *self = (SessionSource *)source;
    self->call = (Call){.kind = CALL_LOOK, .done = opened, .watcher = &self->watcher};
    sessions_call(source->server->sessions, self->id, &self->call);
}

// Sets the goal, if `tick` has happened and the cursor is free.
static Progress aim(SessionSource *self, int64_t tick, Error *err) {
    Session *session = self->cursor.session;
    Progress progress = PROGRESS_MORE;
    pthread_mutex_lock(&session->mutex);
    if (self->is_fetching) {
        progress = PROGRESS_BLOCKED;
    } else if (session->outage) {
        error_set(err, ERROR_UNAVAILABLE, "%s", session->outage);
        progress = PROGRESS_FAILED;
    } else if (self->failure.code) {
        *err = self->failure;
        progress = err->code == ERROR_NOT_FOUND ? PROGRESS_ENDED : PROGRESS_FAILED;
    } else if (tick > session->shown.tick) {
        self->watcher.awaited = tick;
        progress = session->has_ended ? PROGRESS_ENDED : PROGRESS_BLOCKED;
    } else {
        self->goal = (Position){session->shown.seq, tick};
    }
    pthread_mutex_unlock(&session->mutex);
    return progress;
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
        pthread_mutex_lock(&cursor->session->mutex);
        self->is_fetching = true;
        pthread_mutex_unlock(&cursor->session->mutex);
        pool_submit(source->server->chores, &self->fetch, LANE_FRAME);
    }
    errors_free(&errors);
    return progress;
}

static int64_t latest(Source *source) {
    Session *session = ((SessionSource *)source)->cursor.session;
    pthread_mutex_lock(&session->mutex);
    int64_t tick = session->shown.tick;
    pthread_mutex_unlock(&session->mutex);
    return tick;
}

static void close_source(Source *source) {
    SessionSource *self = (SessionSource *)source;
    Session *session = self->call.session;
    bool is_fetching = false;
    if (session) {
        halt_cancel(&self->halt);
        session_retain(session);
        session_unwatch(session, &self->watcher);
        pthread_mutex_lock(&session->mutex);
        self->is_closed = true;
        is_fetching = self->is_fetching;
        pthread_mutex_unlock(&session->mutex);
    }
    if (!is_fetching) {
        destroy(self);
    }
    session_release(session);
}

const SourceType SOURCE_SESSION = {
    .create = create,
    .open = open_source,
    .advance = advance,
    .latest = latest,
    .close = close_source,
};
