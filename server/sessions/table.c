#include "server/sessions/table.h"

#include "core/base/hash.h"
#include "core/base/memory.h"
#include "server/base/worker.h"

#include <math.h>

// Timers fall on multiples of this, so that many sessions share one waking of the threads.
enum { TIMER_GRAIN_NS = MS_NS };

typedef struct SessionTimer {
    int64_t due_ns, origin_ns;
    double period_ns;
    Session *session;
} SessionTimer;

struct SessionTable {
    Worker worker; // Its lock guards the rest, and is taken before any mailbox's.
    uint64_t seed;
    ARRAY(Session *) buckets;
    ARRAY(SessionTimer) timers; // One for each session.
    int64_t wake_ns;
};

static Session **bucket_of(SessionTable *table, const char *id) {
    uint64_t hash = hash_mix(table->seed, hash_bytes(id, strlen(id)));
    return &table->buckets.items[hash % table->buckets.count];
}

static Session **find(SessionTable *table, const char *id) {
    Session **link = bucket_of(table, id);
    while (*link && strcmp((*link)->id.text, id) != 0) {
        link = &(*link)->next_in_bucket;
    }
    return link;
}

// Without the memory to grow, the chains only get longer.
static void grow_buckets(SessionTable *table) {
    uint32_t count = table->buckets.count;
    if (!array_splice(&table->buckets.any, sizeof(Session *), 0, count, 2 * count + 63)) {
        return;
    }
    ARRAY_EACH(timer, &table->timers) {
        Session **bucket = bucket_of(table, timer->session->id.text);
        timer->session->next_in_bucket = *bucket;
        *bucket = timer->session;
    }
}

static void schedule(SessionTable *table, SessionTimer *timer, int64_t now) {
    double periods = floor((double)(now - timer->origin_ns) / timer->period_ns) + 1;
    int64_t due = timer->origin_ns + (int64_t)(periods * timer->period_ns);
    timer->due_ns = (due / TIMER_GRAIN_NS + 1) * TIMER_GRAIN_NS;
    if (timer->due_ns < table->wake_ns) {
        table->wake_ns = timer->due_ns;
        worker_wake(&table->worker);
    }
}

static Session *add(Sessions *sessions, const char *id) {
    SessionTable *table = sessions->table;
    if (table->timers.count >= table->buckets.count) {
        grow_buckets(table);
    }
    Session *session =
        ARRAY_RESERVE(&table->timers, table->timers.count + 1) ? session_new(sessions, id) : NULL;
    if (session) {
        *find(table, id) = session;
        session->place = table->timers.count++;
        SessionTimer *timer = &table->timers.items[session->place];
        *timer =
            (SessionTimer){.origin_ns = clock_ns(), .period_ns = SECOND_NS, .session = session};
        schedule(table, timer, timer->origin_ns);
    }
    return session;
}

void sessions_call(Sessions *sessions, const char *id, Call *call) {
    SessionTable *table = sessions->table;
    Error err;
    if (strlen(id) > SESSION_ID_MAX) {
        error_set(&err, ERROR_NOT_FOUND, "there is no session \"%s\"", id);
        call_fail(call, &err);
        return;
    }
    worker_lock(&table->worker);
    Session *session = *find(table, id);
    mem_reserve_begin(); // The call may be the DELETE that makes room.
    session = session ? session : add(sessions, id);
    mem_reserve_end();
    bool starts = session && session_post(session, call);
    worker_unlock(&table->worker);
    if (starts) {
        session_submit(session);
    } else if (!session) {
        error_no_memory(&err);
        call_fail(call, &err);
    }
}

static void adopted(Call *call) {
    call_clear(call);
    mem_free(call);
}

void sessions_adopt(void *sessions, const char *id) {
    Call *call = MEM_NEW(Call);
    if (call) {
        *call = (Call){.kind = CALL_ADOPT, .done = adopted};
        sessions_call(sessions, id, call);
    }
}

void table_set_timer(Session *session, double period_ns, int64_t origin_ns) {
    SessionTable *table = session->sessions->table;
    worker_lock(&table->worker);
    SessionTimer *timer = &table->timers.items[session->place];
    timer->period_ns = period_ns;
    timer->origin_ns = origin_ns;
    schedule(table, timer, clock_ns());
    worker_unlock(&table->worker);
}

bool table_remove(Session *session, bool is_forced, Calls *left) {
    SessionTable *table = session->sessions->table;
    worker_lock(&table->worker);
    bool is_removed = mailbox_close(session, is_forced, left);
    if (is_removed) {
        *find(table, session->id.text) = session->next_in_bucket;
        SessionTimer *timer = &table->timers.items[session->place];
        *timer = table->timers.items[--table->timers.count];
        timer->session->place = session->place;
    }
    worker_unlock(&table->worker);
    if (is_removed) {
        session_log_detach(session->log);
        session_release(session);
    }
    return is_removed;
}

// A scan of one small array is cheaper than a heap at the rate at which these are due.
static Session *take_due(SessionTable *table) {
    int64_t now = clock_ns(), wake_ns = INT64_MAX;
    Session *due = NULL;
    table->wake_ns = 0;
    ARRAY_EACH(timer, &table->timers) {
        if (timer->due_ns <= now) {
            schedule(table, timer, now);
            timer->session->next_due = due;
            due = session_retain(timer->session);
        }
        wake_ns = timer->due_ns < wake_ns ? timer->due_ns : wake_ns;
    }
    table->wake_ns = wake_ns;
    return due;
}

static void fire_timers(Worker *worker) {
    SessionTable *table = CONTAINER_OF(worker, SessionTable, worker);
    worker_lock(worker);
    while (!worker->is_stopping) {
        if (clock_ns() < table->wake_ns) {
            worker_wait(worker, table->wake_ns);
            continue;
        }
        Session *due = take_due(table);
        worker_unlock(worker);
        while (due) {
            Session *session = due;
            due = session->next_due;
            session_fire_timer(session);
            session_release(session);
        }
        worker_lock(worker);
    }
    worker_unlock(worker);
}

SessionTable *table_create(Error *err) {
    SessionTable *table = MEM_NEW(SessionTable);
    if (table) {
        table->seed = (uint64_t)store_random_id();
        grow_buckets(table);
    }
    if (!((table && table->buckets.count) || error_no_memory(err)) ||
        !worker_start(&table->worker, "session-timers", fire_timers, err)) {
        table_destroy(table);
        return NULL;
    }
    return table;
}

void table_destroy(SessionTable *table) {
    if (table) {
        worker_stop(&table->worker);
        ARRAY_FREE(&table->buckets);
        ARRAY_FREE(&table->timers);
        mem_free(table);
    }
}

uint32_t table_count(SessionTable *table) {
    worker_lock(&table->worker);
    uint32_t count = table->timers.count;
    worker_unlock(&table->worker);
    return count;
}

void table_fire_all(SessionTable *table) {
    worker_lock(&table->worker);
    ARRAY_EACH(timer, &table->timers) {
        timer->due_ns = 0;
    }
    table->wake_ns = 0;
    worker_wake(&table->worker);
    worker_unlock(&table->worker);
}
