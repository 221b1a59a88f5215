// The broadcast's task goes round three phases.
//
//     CHOOSING ── a channel's tick has happened ──▶ SEEKING ── the cursor is there ──▶ WRITING
//        ▲ └── no channel is left: the cursor is freed                                    │
//        └───────────────────── every channel that is due has its state ──────────────────┘
#include "server/sources/broadcast.h"

#include "core/base/memory.h"
#include "server/sources/channel.h"

#include <stdio.h>

enum {
    SLICE_NS = 1000 * 1000,
    // A channel with more events than this gets a state between its ticks, which bounds them.
    KEPT_EVENT_BYTES = 1 << 20,
};

typedef enum BroadcastPhase { CHOOSING, SEEKING, WRITING } BroadcastPhase;

struct Broadcast {
    Session *session;
    char id[SESSION_ID_MAX + 1];
    uint32_t reader_count; // The I/O thread's.
    Task task;
    atomic_uint kicks; // Since the task last looked. While there are any, it is queued or running.
    Halt halt;

    pthread_mutex_t mutex;
    LIST_HEAD(, Channel) channels;
    int64_t tick; // That the cursor is at, or on its way to.
    bool has_cursor, is_closed;
    bool is_sated; // It has stopped because every subscriber has enough to read.

    // The task's, but for a seed while there is no cursor.
    LiveCursor live;
    BroadcastPhase phase;
    Channel *served;    // Those whose writers are chained, for the seek under way.
    Channel *unwritten; // The rest of them, while WRITING.
    uint64_t hash;      // Of the world, once a writer has needed it.
    bool is_timed;      // The seek has not waited since `halt` was given its deadline.
    bool is_closing;    // The session has ended at `tick`.
};

static void kick(Broadcast *broadcast) {
    if (atomic_fetch_add(&broadcast->kicks, 1) == 0) {
        pool_submit(broadcast->live.env->pools->compute, &broadcast->task, LANE_STEP);
    }
}

static void on_wake(LiveCursor *live) {
    kick(CONTAINER_OF(live, Broadcast, live));
}

// Frees the channels that have no subscribers, and chains the others. Returns their earliest tick.
static int64_t review_channels(Broadcast *broadcast) {
    int64_t earliest = INT64_MAX;
    broadcast->served = NULL;
    broadcast->is_sated = true;
    for (Channel *each = LIST_FIRST(&broadcast->channels), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (LIST_EMPTY(&each->subscribers)) {
            LIST_REMOVE(each, link);
            channel_destroy(each);
            continue;
        }
        broadcast->is_sated &= !channel_review(each);
        earliest = each->next_tick < earliest ? each->next_tick : earliest;
        state_writer_chain(each->writer, broadcast->served ? broadcast->served->writer : NULL);
        each->next_served = broadcast->served;
        broadcast->served = each;
    }
    return earliest;
}

static void drop_cursor(Broadcast *broadcast) {
    live_cursor_clear(&broadcast->live);
    broadcast->has_cursor = false;
}

static Progress choose(Broadcast *broadcast) {
    LiveCursor *live = &broadcast->live;
    LogStatus status = session_log_status(live->log);
    pthread_mutex_lock(&broadcast->mutex);
    int64_t tick = review_channels(broadcast);
    bool is_wanted = !broadcast->is_sated;
    if (!broadcast->served) {
        drop_cursor(broadcast);
    } else if (is_wanted && (tick <= status.shown.tick || status.has_ended)) {
        broadcast->is_closing = tick > status.shown.tick;
        broadcast->tick = broadcast->is_closing ? status.shown.tick : tick;
        broadcast->phase = SEEKING;
    }
    pthread_mutex_unlock(&broadcast->mutex);
    if (broadcast->phase == SEEKING) {
        return PROGRESS_MORE;
    }
    if (!is_wanted) {
        return PROGRESS_BLOCKED;
    }
    status = session_log_await(live->log, &live->watcher, tick);
    return tick <= status.shown.tick || status.has_ended ? PROGRESS_MORE : PROGRESS_BLOCKED;
}

static void fail_all(Broadcast *broadcast, const Error *cause) {
    pthread_mutex_lock(&broadcast->mutex);
    Channel *each;
    LIST_FOREACH(each, &broadcast->channels, link) {
        channel_fail(each, cause);
    }
    review_channels(broadcast);
    drop_cursor(broadcast);
    pthread_mutex_unlock(&broadcast->mutex);
    broadcast->phase = CHOOSING;
}

static Progress seek(Broadcast *broadcast) {
    if (!broadcast->is_timed) {
        halt_allow_ms(&broadcast->halt, broadcast->live.env->limits->work_ms);
    }
    Error err = {.code = ERROR_NOT_FOUND};
    int64_t rewound_to;
    Progress progress =
        live_cursor_advance(&broadcast->live, (Position){SEQ_NEWEST, broadcast->tick},
                            broadcast->served->writer, &broadcast->halt, &rewound_to, &err);
    broadcast->is_timed = progress == PROGRESS_MORE;
    for (Channel *each = broadcast->served; each && rewound_to >= 0; each = each->next_served) {
        each->rewound_to = earlier_rewind(each->rewound_to, rewound_to, each->written_tick);
    }
    if (progress == PROGRESS_DONE) {
        broadcast->phase = WRITING;
        broadcast->unwritten = broadcast->served;
        broadcast->hash = 0;
    } else if (progress == PROGRESS_FAILED || progress == PROGRESS_ENDED) {
        fail_all(broadcast, &err);
    }
    return progress == PROGRESS_BLOCKED ? PROGRESS_BLOCKED : PROGRESS_MORE;
}

static void write_channel(Broadcast *broadcast, Channel *channel) {
    const Cursor *cursor = &broadcast->live.cursor;
    QueuedState queued = {written_state_create(channel->writer, history_world(cursor->history),
                                               channel->rewound_to, &broadcast->hash),
                          broadcast->live.goal.seq, broadcast->is_closing};
    channel->written_tick = broadcast->tick;
    channel->rewound_to = -1;
    pthread_mutex_lock(&broadcast->mutex);
    if (queued.state) {
        channel_publish(channel, queued, cursor);
    } else {
        Error err;
        state_writer_explain(channel->writer, &err);
        channel_fail(channel, &err);
    }
    pthread_mutex_unlock(&broadcast->mutex);
}

static Progress write_next(Broadcast *broadcast) {
    Channel *channel = broadcast->unwritten;
    broadcast->unwritten = channel->next_served;
    broadcast->phase = broadcast->unwritten ? WRITING : CHOOSING;
    if (channel->next_tick == broadcast->tick || broadcast->is_closing ||
        state_writer_backlog(channel->writer) > KEPT_EVENT_BYTES) {
        write_channel(broadcast, channel);
    }
    return PROGRESS_MORE;
}

static Progress (*const PHASES[])(Broadcast *broadcast) = {
    [CHOOSING] = choose, [SEEKING] = seek, [WRITING] = write_next};

static void destroy(LiveCursor *live) {
    Broadcast *broadcast = CONTAINER_OF(live, Broadcast, live);
    review_channels(broadcast);
    pthread_mutex_destroy(&broadcast->mutex);
    Session *session = broadcast->session;
    mem_free(broadcast);
    session_release(session);
}

static void run(Task *task) {
    Broadcast *broadcast = CONTAINER_OF(task, Broadcast, task);
    unsigned kicks = atomic_load(&broadcast->kicks);
    pthread_mutex_lock(&broadcast->mutex);
    bool is_closed = broadcast->is_closed;
    pthread_mutex_unlock(&broadcast->mutex);
    if (is_closed) {
        live_cursor_close(&broadcast->live);
        return;
    }
    int64_t until = clock_ns() + SLICE_NS;
    Progress progress;
    do {
        progress = PHASES[broadcast->phase](broadcast);
    } while (progress == PROGRESS_MORE && clock_ns() < until);
    if (progress == PROGRESS_MORE || atomic_fetch_sub(&broadcast->kicks, kicks) > kicks) {
        pool_submit(broadcast->live.env->pools->compute, task, LANE_FRAME);
    }
}

static Broadcast *create(const SourceEnv *env, Session *session, const char *id) {
    Broadcast *broadcast = MEM_NEW(Broadcast);
    if (broadcast) {
        broadcast->session = session_retain(session);
        snprintf(broadcast->id, sizeof broadcast->id, "%s", id);
        broadcast->task.run = run;
        pthread_mutex_init(&broadcast->mutex, NULL);
        broadcast->live =
            (LiveCursor){on_wake, destroy, env, broadcast->id, .log = session_log(session)};
        live_cursor_init(&broadcast->live);
        session_log_watch(broadcast->live.log, &broadcast->live.watcher);
    }
    return broadcast;
}

bool broadcast_enter(Subscriber *subscriber, Session *session, const char *id) {
    Broadcast **broadcast = session_broadcast(session);
    if (!*broadcast && !(*broadcast = create(subscriber->source->env, session, id))) {
        return false;
    }
    (*broadcast)->reader_count++;
    subscriber->broadcast = *broadcast;
    return true;
}

void broadcast_exit(Subscriber *subscriber) {
    Broadcast *broadcast = subscriber->broadcast;
    if (!broadcast) {
        return;
    }
    broadcast_unsubscribe(subscriber);
    if (--broadcast->reader_count == 0) {
        *session_broadcast(broadcast->session) = NULL;
        halt_cancel(&broadcast->halt);
        pthread_mutex_lock(&broadcast->mutex);
        broadcast->is_closed = true;
        kick(broadcast);
        pthread_mutex_unlock(&broadcast->mutex);
    }
}

static Channel *find_channel(Broadcast *broadcast, const Subscriber *subscriber, Buffer *key) {
    Channel *channel;
    LIST_FOREACH(channel, &broadcast->channels, link) {
        if (channel_suits(channel, key, subscriber->range)) {
            return channel;
        }
    }
    int64_t tick = subscriber->wanted > broadcast->tick ? subscriber->wanted : broadcast->tick;
    if ((channel = channel_create(subscriber, key, tick))) {
        LIST_INSERT_HEAD(&broadcast->channels, channel, link);
    }
    return channel;
}

bool broadcast_subscribe(Subscriber *subscriber, int64_t tick, const Cursor *seed) {
    Broadcast *broadcast = subscriber->broadcast;
    Buffer key = {0};
    params_write_key(subscriber->source->params, &key);
    pthread_mutex_lock(&broadcast->mutex);
    if (seed && !broadcast->has_cursor) {
        broadcast->has_cursor = cursor_copy(&broadcast->live.cursor, seed, &(Error){0});
        broadcast->tick = tick;
    }
    subscriber->wanted = tick;
    Channel *channel =
        broadcast->has_cursor && !key.failed ? find_channel(broadcast, subscriber, &key) : NULL;
    bool is_done = channel && channel_add(channel, subscriber);
    if (broadcast->has_cursor) {
        kick(broadcast);
    }
    pthread_mutex_unlock(&broadcast->mutex);
    buffer_free(&key);
    return is_done;
}

void broadcast_unsubscribe(Subscriber *subscriber) {
    Broadcast *broadcast = subscriber->broadcast;
    pthread_mutex_lock(&broadcast->mutex);
    const Channel *channel = subscriber->channel;
    subscriber_detach(subscriber);
    if (channel && LIST_EMPTY(&channel->subscribers)) {
        kick(broadcast);
    }
    pthread_mutex_unlock(&broadcast->mutex);
    while (subscriber->queue.count) {
        written_state_release(subscriber_take(subscriber).state);
    }
    ARRAY_FREE(&subscriber->queue);
    cursor_free(&subscriber->handover);
    subscriber->failure.code = ERROR_NONE;
    subscriber->is_waiting = false;
}

Delivery broadcast_take(Subscriber *subscriber, int64_t tick, QueuedState *out) {
    Broadcast *broadcast = subscriber->broadcast;
    Delivery delivery = DELIVERY_PASSED;
    pthread_mutex_lock(&broadcast->mutex);
    subscriber->wanted = tick < INT64_MAX ? tick : subscriber->wanted;
    if (subscriber->queue.count) {
        const QueuedState *first = &subscriber->queue.items[subscriber->taken];
        if (first->is_closing ? tick == INT64_MAX : first->state->tick <= tick) {
            *out = subscriber_take(subscriber);
            delivery = DELIVERY_STATE;
        }
    } else if (!subscriber->channel) {
        delivery = DELIVERY_OVER;
    } else if (subscriber->channel->next_tick <= tick) {
        subscriber->is_waiting = true;
        delivery = DELIVERY_PENDING;
    }
    if (broadcast->is_sated && subscriber->channel) {
        broadcast->is_sated = false;
        kick(broadcast);
    }
    pthread_mutex_unlock(&broadcast->mutex);
    return delivery;
}
