#include "server/sessions/table.h"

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
    Worker worker;              // Its lock guards the rest, and is taken before any mailbox's.
    Lru by_id;                  // Only as a table: nothing is evicted.
    ARRAY(SessionTimer) timers; // One for each session.
    int64_t wake_ns;
};

static void schedule(SessionTable *table, SessionTimer *timer, int64_t now) {
    double periods = floor((double)(now - timer->origin_ns) / timer->period_ns) + 1;
    int64_t due = timer->origin_ns + (int64_t)(periods * timer->period_ns);
    timer->due_ns = (due / TIMER_GRAIN_NS + 1) * TIMER_GRAIN_NS;
    if (timer->due_ns < table->wake_ns) {
        table->wake_ns = timer->due_ns;
        worker_wake(&table->worker);
    }
}

static Session *add(Sessions *sessions, const char *id, Digest key) {
    SessionTable *table = sessions->table;
    bool has_room =
        lru_reserve(&table->by_id) && ARRAY_RESERVE(&table->timers, table->timers.count + 1);
    Session *session = has_room ? session_new(sessions, id) : NULL;
    if (session) {
        session->entry.key = key;
        lru_add(&table->by_id, &session->entry);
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
    Digest key = digest_of(id);
    worker_lock(&table->worker);
    LruEntry *known = lru_peek(&table->by_id, key);
    mem_reserve_begin(); // The call may be the DELETE that makes room.
    Session *session = known ? CONTAINER_OF(known, Session, entry) : add(sessions, id, key);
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

void sessions_adopt(void *user, const char *id) {
    Sessions *sessions = user;
    Call *call = atomic_load(&sessions->is_draining) ? NULL : MEM_NEW(Call);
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
        lru_remove(&table->by_id, &session->entry);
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
    if (!(table || error_no_memory(err)) ||
        !worker_start(&table->worker, "session-timers", fire_timers, err)) {
        table_destroy(table);
        return NULL;
    }
    return table;
}

void table_destroy(SessionTable *table) {
    if (table) {
        worker_stop(&table->worker);
        lru_free(&table->by_id);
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
