#include "server/sessions/table.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "server/cluster/relay.h"

#include <math.h>

// Beats fall on multiples of this, so that many sessions share one waking of the threads.
enum { BEAT_GRAIN_NS = MS_NS };

typedef struct Beat {
    int64_t due_ns, origin_ns;
    double period_ns;
    Session *session;
} Beat;

static Session **bucket_of(Sessions *sessions, const char *id) {
    uint64_t hash = hash_mix(sessions->seed, hash_bytes(id, strlen(id)));
    return &sessions->buckets.items[hash % sessions->buckets.count];
}

static Session **find(Sessions *sessions, const char *id) {
    Session **link = bucket_of(sessions, id);
    while (*link && strcmp((*link)->id.text, id) != 0) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

// Without the memory to grow, the chains only get longer.
static void grow_buckets(Sessions *sessions) {
    uint32_t count = sessions->buckets.count;
    if (!array_splice(&sessions->buckets.any, sizeof(Session *), 0, count, 2 * count + 63)) {
        return;
    }
    ARRAY_EACH(beat, &sessions->beats) {
        Session **bucket = bucket_of(sessions, beat->session->id.text);
        beat->session->next_in_bucket = *bucket;
        *bucket = beat->session;
    }
}

static void schedule(Sessions *sessions, Beat *beat, int64_t now) {
    double periods = floor((double)(now - beat->origin_ns) / beat->period_ns) + 1;
    int64_t due = beat->origin_ns + (int64_t)(periods * beat->period_ns);
    beat->due_ns = (due / BEAT_GRAIN_NS + 1) * BEAT_GRAIN_NS;
    if (beat->due_ns < sessions->wake_ns) {
        sessions->wake_ns = beat->due_ns;
        worker_wake(&sessions->metronome);
    }
}

static Session *add(Sessions *sessions, const char *id) {
    if (sessions->beats.count >= sessions->buckets.count) {
        grow_buckets(sessions);
    }
    Session *session = ARRAY_RESERVE(&sessions->beats, sessions->beats.count + 1)
                           ? session_create(sessions, id)
                           : NULL;
    if (session) {
        sessions->unfreed++;
        *find(sessions, id) = session;
        session->place = sessions->beats.count++;
        Beat *beat = &sessions->beats.items[session->place];
        *beat = (Beat){.origin_ns = clock_ns(), .period_ns = SECOND_NS, .session = session};
        schedule(sessions, beat, beat->origin_ns);
    }
    return session;
}

void sessions_call(Sessions *sessions, const char *id, Call *call) {
    Error err;
    if (strlen(id) > SESSION_ID_MAX) {
        error_set(&err, ERROR_NOT_FOUND, "there is no session \"%s\"", id);
        call_fail(call, &err);
        return;
    }
    worker_lock(&sessions->metronome);
    Session *session = *find(sessions, id);
    mem_reserve_begin(); // The call may be the DELETE that makes room.
    session = session ? session : add(sessions, id);
    mem_reserve_end();
    bool starts = session && session_enqueue(session, call);
    worker_unlock(&sessions->metronome);
    if (starts) {
        session_start(session);
    } else if (!session) {
        error_no_memory(&err);
        call_fail(call, &err);
    }
}

static void adopted(Call *call) {
    call_clear(call);
    mem_free(call);
}

void sessions_adopt(Sessions *sessions, const char *id) {
    Call *call = MEM_NEW(Call);
    if (call) {
        *call = (Call){.kind = CALL_ADOPT, .done = adopted};
        sessions_call(sessions, id, call);
    }
}

void table_set_beat(Session *session, double period_ns, int64_t origin_ns) {
    Sessions *sessions = session->sessions;
    worker_lock(&sessions->metronome);
    Beat *beat = &sessions->beats.items[session->place];
    beat->period_ns = period_ns;
    beat->origin_ns = origin_ns;
    schedule(sessions, beat, clock_ns());
    worker_unlock(&sessions->metronome);
}

bool table_retire(Session *session, Calls *left) {
    Sessions *sessions = session->sessions;
    worker_lock(&sessions->metronome);
    pthread_mutex_lock(&session->mutex);
    bool retires = session->is_retired = session->has_ended || !session->queue.first;
    if (retires) {
        *left = calls_take(&session->queue);
        *find(sessions, session->id.text) = session->next_in_bucket;
        Beat *beat = &sessions->beats.items[session->place];
        *beat = sessions->beats.items[--sessions->beats.count];
        beat->session->place = session->place;
    }
    pthread_mutex_unlock(&session->mutex);
    worker_unlock(&sessions->metronome);
    if (retires) {
        session_release(session);
    }
    return retires;
}

void table_count_freed(Sessions *sessions) {
    worker_lock(&sessions->metronome);
    if (!--sessions->unfreed) {
        worker_wake(&sessions->metronome);
    }
    worker_unlock(&sessions->metronome);
}

// A scan of one small array is cheaper than a heap at the rate at which these are due.
static Session *take_due(Sessions *sessions) {
    int64_t now = clock_ns(), wake_ns = INT64_MAX;
    Session *due = NULL;
    sessions->wake_ns = 0;
    ARRAY_EACH(beat, &sessions->beats) {
        if (beat->due_ns <= now) {
            schedule(sessions, beat, now);
            beat->session->next_due = due;
            due = session_retain(beat->session);
        }
        wake_ns = beat->due_ns < wake_ns ? beat->due_ns : wake_ns;
    }
    sessions->wake_ns = wake_ns;
    return due;
}

static void keep_time(Worker *worker) {
    Sessions *sessions = CONTAINER_OF(worker, Sessions, metronome);
    worker_lock(worker);
    while (!worker->is_stopping) {
        if (clock_ns() < sessions->wake_ns) {
            worker_wait(worker, sessions->wake_ns);
            continue;
        }
        Session *due = take_due(sessions);
        worker_unlock(worker);
        while (due) {
            Session *session = due;
            due = session->next_due;
            session_beat(session);
            session_release(session);
        }
        worker_lock(worker);
    }
    worker_unlock(worker);
}

Sessions *sessions_create(Server *server, Error *err) {
    Sessions *sessions = MEM_NEW(Sessions);
    if (sessions) {
        sessions->server = server;
        sessions->seed = (uint64_t)store_random_id();
        grow_buckets(sessions);
    }
    bool started = (sessions && sessions->buckets.count) || error_no_memory(err);
    started =
        started && worker_start(&sessions->metronome, "metronome", keep_time, err) &&
        (sessions->journal = journal_create(server->store, err)) &&
        (sessions->node = node_create(sessions, err)) &&
        (!store_is_shared(server->store) || (sessions->relay = relay_create(sessions, err))) &&
        node_start(sessions->node, err) && (!sessions->relay || relay_listen(sessions->relay, err));
    if (!started) {
        sessions_destroy(sessions);
        return NULL;
    }
    return sessions;
}

void sessions_drain(Sessions *sessions) {
    atomic_store(&sessions->is_draining, true);
}

// Each session's next beat finds `is_stopping`, and has it leave.
static void wait_until_empty(Sessions *sessions) {
    Worker *worker = &sessions->metronome;
    worker_lock(worker);
    while (sessions->unfreed) {
        ARRAY_EACH(beat, &sessions->beats) {
            beat->due_ns = 0;
        }
        sessions->wake_ns = 0;
        worker_wake(worker);
        worker_wait(worker, clock_ns() + SECOND_NS / 20);
    }
    worker_unlock(worker);
}

void sessions_destroy(Sessions *sessions) {
    if (!sessions) {
        return;
    }
    sessions_drain(sessions);
    atomic_store(&sessions->is_stopping, true);
    relay_stop_listening(sessions->relay);
    node_stop_adopting(sessions->node);
    if (sessions->metronome.run) {
        wait_until_empty(sessions);
    }
    relay_destroy(sessions->relay);
    node_destroy(sessions->node);
    journal_destroy(sessions->journal);
    worker_stop(&sessions->metronome);
    ARRAY_FREE(&sessions->buckets);
    ARRAY_FREE(&sessions->beats);
    mem_free(sessions);
}

void sessions_write_metrics(Sessions *sessions, Buffer *out) {
    worker_lock(&sessions->metronome);
    uint32_t count = sessions->beats.count;
    worker_unlock(&sessions->metronome);
    metrics_write_gauge(out, "sessions", "Sessions in this node's memory.", count);
    metrics_write_gauge(out, "sessions_realtime", "Realtime clocks that this node runs.",
                        (double)sessions->realtime_count);
    metrics_write_counter(out, "session_steps_total", "Steps applied.", (double)sessions->steps);
    metrics_write_counter(out, "session_ticks_total", "Ticks by which sessions have advanced.",
                          (double)sessions->ticks);
    metrics_write_counter(out, "session_rollbacks_total", "Steps that changed a past tick.",
                          (double)sessions->rollbacks);
    metrics_write_counter(out, "session_relayed_total", "Requests passed to the owning node.",
                          (double)sessions->relayed);
    metrics_write_histogram(out, "tick_lag_seconds", "How late realtime ticks were run.",
                            &sessions->tick_lag);
}
