// Starts and stops all that a node's sessions share.
#include "core/base/memory.h"
#include "server/sessions/actor/actor.h"
#include "server/sessions/actor/remote.h"
#include "server/sessions/table.h"

#include <unistd.h>

enum { STOP_POLL_US = 5000 };

Sessions *sessions_create(const SessionsDesc *desc, Error *err) {
    Sessions *sessions = MEM_NEW(Sessions);
    if (!sessions) {
        error_no_memory(err);
        return NULL;
    }
    sessions->uses = *desc;
    idle_writers_init(&sessions->writers);
    sessions->run = actor_run;
    Store *store = desc->store;
    bool started =
        (sessions->table = table_create(err)) && (sessions->journal = journal_create(store, err)) &&
        (sessions->node = node_create(store, err)) &&
        (!store_is_shared(store) ||
         (sessions->relay = relay_create(store, sessions->node, remote_receive, sessions, err))) &&
        node_start(sessions->node, sessions_adopt, sessions, err) &&
        (!sessions->relay || relay_listen(sessions->relay, err));
    if (!started) {
        sessions_destroy(sessions);
        return NULL;
    }
    return sessions;
}

void sessions_drain(Sessions *sessions) {
    atomic_store(&sessions->is_draining, true);
}

void sessions_destroy(Sessions *sessions) {
    if (!sessions) {
        return;
    }
    atomic_store(&sessions->is_stopping, true);
    relay_stop_listening(sessions->relay);
    if (sessions->node) {
        sessions_drain(sessions);
        node_finish_adopting(sessions->node);
    }
    // Each session's timer finds `is_stopping`, and has it leave.
    while (sessions->alive) {
        table_fire_all(sessions->table);
        usleep(STOP_POLL_US);
    }
    relay_destroy(sessions->relay);
    journal_destroy(sessions->journal);
    node_destroy(sessions->node);
    table_destroy(sessions->table);
    idle_writers_free(&sessions->writers);
    mem_free(sessions);
}

void sessions_write_metrics(Sessions *sessions, Buffer *out) {
    metrics_write_gauge(out, "sessions", "Sessions in this node's memory.",
                        table_count(sessions->table));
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
