// A session as a source of the four outputs. A reader begins with a cursor of its own. A stream of
// states that is near the present then moves over to the session's broadcast.
//
//     ALONE ─ subscribes ─▶ JOINING ─ its cursor is where a queued state was made ─▶ JOINED
//       ▲                      │                                                       │
//       └── fell behind ───────┴─────── fell behind, and was handed a cursor ──────────┘
#include "core/base/memory.h"
#include "server/sessions/log/upgrade.h"
#include "server/sources/broadcast.h"

#include <stdio.h>

typedef enum Sharing { ALONE, JOINING, JOINED } Sharing;

typedef struct SessionSource {
    Source source;
    char id[SESSION_ID_MAX + 2]; // One that is cut short is still too long to be found.
    Call call;
    LiveCursor live;
    Position
        told; // Of the last world or state that it gave. The `seq` is the highest it has heeded.

    Subscriber subscriber;
    Sharing sharing;
    Position meeting;   // While JOINING: where a queued state was made. The tick is -1 for none.
    int64_t retry_tick; // It does not subscribe before this.
    bool has_ended;     // It has said so, and is now asked only for the session's last tick.
} SessionSource;

static void destroy(LiveCursor *live) {
    SessionSource *self = CONTAINER_OF(live, SessionSource, live);
    Call call = self->call;
    mem_free(self);
    call_clear(&call);
}

static void wake(LiveCursor *live) {
    Source *source = &CONTAINER_OF(live, SessionSource, live)->source;
    source->wake(source);
}

static Source *create(Request *request) {
    SessionSource *self = MEM_NEW(SessionSource);
    if (self) {
        snprintf(self->id, sizeof self->id, "%s", request->id);
    }
    return (Source *)self;
}

static void opened(Call *call) {
    SessionSource *self = CONTAINER_OF(call, SessionSource, call);
    self->live.log = call->session ? session_log(call->session) : NULL;
    if (!call->errors.count) {
        Recording recording = session_recording(call->session);
        Cursor *cursor = &self->live.cursor;
        self->source.document = recording.document;
        *cursor = cursor_begin(recording);
        cursor->history = call->history;
        cursor->seq = self->told.seq = call->position.seq;
        cursor->verify = upgrade_verify;
        call->history = NULL;
    }
    self->source.opened(&self->source, call->errors.count ? &call->errors : NULL);
}

static void open_source(Source *source) {
    SessionSource *self = (SessionSource *)source;
    self->live =
        (LiveCursor){.wake = wake, .on_closed = destroy, .env = source->env, .id = self->id};
    live_cursor_init(&self->live);
    self->call = (Call){.kind = CALL_LOOK, .done = opened, .watcher = &self->live.watcher};
    sessions_call(source->env->sessions, self->id, &self->call);
}

static bool share(Source *source, const Range *range) {
    SessionSource *self = (SessionSource *)source;
    self->subscriber = (Subscriber){.source = source, .range = range};
    return broadcast_enter(&self->subscriber, self->call.session, self->id);
}

static int64_t ticks_a_second(const SessionSource *self) {
    return (int64_t)ceil(self->source.document->tick_rate);
}

static void go_alone(SessionSource *self, int64_t tick) {
    broadcast_unsubscribe(&self->subscriber);
    self->sharing = ALONE;
    self->retry_tick = tick + ticks_a_second(self);
}

// Whether `tick` is one of the range, and has happened within the last second.
static bool is_shareable(const SessionSource *self, int64_t tick) {
    const Range *range = self->subscriber.range;
    if (!self->subscriber.broadcast || tick < self->retry_tick) {
        return false;
    }
    LogStatus status = session_log_status(self->live.log);
    return !status.has_ended && !status.outage && tick <= status.shown.tick &&
           tick >= status.shown.tick - ticks_a_second(self) &&
           range_tick(range, range_item_after(range, tick - 1)) == tick;
}

static void subscribe(SessionSource *self, int64_t tick, const Cursor *seed) {
    if (broadcast_subscribe(&self->subscriber, tick, seed)) {
        self->sharing = JOINING;
        self->meeting.tick = -1;
    }
}

// Looks for the queued state of `tick`. False if that is still to come.
static bool find_meeting(SessionSource *self, int64_t tick) {
    QueuedState queued;
    Delivery delivery = DELIVERY_STATE;
    while (self->meeting.tick != tick &&
           (delivery = broadcast_take(&self->subscriber, tick, &queued)) == DELIVERY_STATE) {
        // An older state would take back records that this reader has heeded.
        self->meeting =
            (Position){queued.seq, queued.seq >= self->told.seq ? queued.state->tick : -1};
        written_state_release(queued.state);
    }
    if (delivery == DELIVERY_OVER) {
        go_alone(self, tick);
    }
    return delivery != DELIVERY_PENDING;
}

static void note_rewind(SessionSource *self, int64_t tick) {
    self->source.rewound_to = earlier_rewind(self->source.rewound_to, tick, self->told.tick);
}

static Progress advance_alone(SessionSource *self, int64_t tick, StateWriter *events, Error *err) {
    LiveCursor *live = &self->live;
    bool may_share = is_shareable(self, tick);
    if (may_share && self->sharing == ALONE) {
        subscribe(self, tick, NULL);
    }
    if (may_share && self->sharing == JOINING && !find_meeting(self, tick)) {
        return PROGRESS_BLOCKED;
    }
    bool meets = self->sharing == JOINING && self->meeting.tick == tick;
    int64_t rewound_to;
    Progress progress =
        live_cursor_advance(live, (Position){meets ? self->meeting.seq : SEQ_NEWEST, tick}, events,
                            self->source.halt, &rewound_to, err);
    note_rewind(self, rewound_to);
    self->told.seq = live->goal.seq > self->told.seq ? live->goal.seq : self->told.seq;
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    self->source.world = history_world(live->cursor.history);
    self->told.tick = tick;
    if (meets) {
        self->sharing = JOINED;
    } else if (self->sharing == ALONE && is_shareable(self, tick)) {
        subscribe(self, tick, &live->cursor);
    }
    return PROGRESS_DONE;
}

static Progress give(SessionSource *self, WrittenState *state, StateWriter *events, Error *err) {
    Source *source = &self->source;
    if (!state_writer_backlog(events) && source->rewound_to == state->rewound_to) {
        source->state = written_state_retain(state);
    } else {
        written_state_pass_events(state, events);
        source->state = written_state_reissue(events, state, source->rewound_to);
    }
    self->told.tick = state->tick;
    return source->state || error_no_memory(err) ? PROGRESS_DONE : PROGRESS_FAILED;
}

// For when the broadcast will queue nothing more.
static Progress take_over(SessionSource *self, int64_t tick, StateWriter *events, Error *err) {
    Subscriber *subscriber = &self->subscriber;
    if (!subscriber->handover.history) {
        *err = subscriber->failure;
        return err->code == ERROR_NOT_FOUND ? PROGRESS_ENDED : PROGRESS_FAILED;
    }
    self->live.cursor = subscriber->handover;
    subscriber->handover = (Cursor){0};
    state_writer_skip(events, history_world(self->live.cursor.history));
    go_alone(self, tick);
    return PROGRESS_MORE;
}

static Progress advance_joined(SessionSource *self, int64_t tick, StateWriter *events, Error *err) {
    live_cursor_clear(&self->live);
    self->source.world = NULL;
    LogStatus status = session_log_status(self->live.log);
    if (status.outage) {
        outage_explain(status.outage, err);
        return PROGRESS_FAILED;
    }
    if (status.has_ended && tick > status.shown.tick) {
        return PROGRESS_ENDED;
    }
    QueuedState queued;
    Delivery delivery;
    while ((delivery = broadcast_take(&self->subscriber, self->has_ended ? INT64_MAX : tick,
                                      &queued)) == DELIVERY_STATE) {
        WrittenState *state = queued.state;
        self->told.seq = queued.seq;
        note_rewind(self, state->rewound_to);
        if (self->has_ended ? queued.is_closing : state->tick == tick) {
            Progress progress = give(self, state, events, err);
            written_state_release(state);
            return progress;
        }
        written_state_pass_events(state, events);
        written_state_release(state);
    }
    if (delivery == DELIVERY_PASSED && session_log_status(self->live.log).has_ended) {
        return PROGRESS_ENDED;
    }
    if (delivery == DELIVERY_PASSED) {
        error_set(err, ERROR_INTERNAL, "a session's broadcast has left out a tick");
        return PROGRESS_FAILED;
    }
    return delivery == DELIVERY_PENDING ? PROGRESS_BLOCKED : take_over(self, tick, events, err);
}

static Progress advance(Source *source, int64_t tick, StateWriter *events, Error *err) {
    SessionSource *self = (SessionSource *)source;
    Progress progress = self->sharing == JOINED ? advance_joined(self, tick, events, err)
                                                : advance_alone(self, tick, events, err);
    self->has_ended |= progress == PROGRESS_ENDED;
    return progress;
}

static int64_t latest(Source *source) {
    return session_log_status(((SessionSource *)source)->live.log).shown.tick;
}

static void close_source(Source *source) {
    SessionSource *self = (SessionSource *)source;
    broadcast_exit(&self->subscriber);
    live_cursor_close(&self->live);
}

const SourceType SOURCE_SESSION = {
    .create = create,
    .open = open_source,
    .advance = advance,
    .latest = latest,
    .close = close_source,
    .share = share,
};
