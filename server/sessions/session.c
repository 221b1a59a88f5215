#include "server/sessions/session.h"

#include "api/json/write.h"
#include "core/base/memory.h"

#include <stdio.h>

static void on_log_state(void *session) {
    session_fire_timer(session);
}

Session *session_new(Sessions *sessions, const char *id) {
    Session *session = MEM_NEW(Session);
    SessionLog *log = session ? session_log_create(sessions->uses.store, sessions->journal, id,
                                                   on_log_state, session)
                              : NULL;
    if (!log) {
        mem_free(session);
        return NULL;
    }
    *session =
        (Session){.references = 1, .sessions = sessions, .log = log, .task.run = sessions->run};
    snprintf(session->id.text, sizeof session->id.text, "%s", id);
    pthread_mutex_init(&session->mailbox.mutex, NULL);
    sessions->alive++;
    return session;
}

Session *session_retain(Session *session) {
    atomic_fetch_add(&session->references, 1);
    return session;
}

void session_release(Session *session) {
    if (!session || atomic_fetch_sub(&session->references, 1) > 1) {
        return;
    }
    Sessions *sessions = session->sessions;
    session_log_release(session->log);
    ARRAY_FREE(&session->seats.all);
    document_release(session->document);
    arena_free(&session->settings_arena);
    pthread_mutex_destroy(&session->mailbox.mutex);
    mem_free(session);
    sessions->alive--;
}

void call_clear(Call *call) {
    item_clear(&call->picture);
    errors_free(&call->errors);
    history_destroy(call->history);
    buffer_free(&call->members);
    buffer_free(&call->key);
    session_release(call->session);
    *call = (Call){0};
}

// Adds a call, or with NULL the timer. Returns whether the task has to be submitted, for which it
// takes a reference.
static bool wake(Session *session, Call *call) {
    Mailbox *mailbox = &session->mailbox;
    pthread_mutex_lock(&mailbox->mutex);
    if (call) {
        calls_push(&mailbox->calls, call);
    }
    mailbox->is_timer_due |= !call;
    bool starts = !mailbox->is_running && !mailbox->is_closed;
    mailbox->is_woken = mailbox->is_running = true;
    if (starts) {
        session_retain(session);
    }
    pthread_mutex_unlock(&mailbox->mutex);
    return starts;
}

bool session_post(Session *session, Call *call) {
    call->session = session_retain(session);
    return wake(session, call);
}

void session_submit(Session *session) {
    const Pools *pools = session->sessions->uses.pools;
    pool_submit(session->is_heavy ? pools->heavy : pools->compute, &session->task, LANE_STEP);
}

void session_fire_timer(Session *session) {
    if (wake(session, NULL)) {
        session_submit(session);
    }
}

void mailbox_begin_run(Session *session) {
    Mailbox *mailbox = &session->mailbox;
    pthread_mutex_lock(&mailbox->mutex);
    session->is_timer_due |= mailbox->is_timer_due;
    mailbox->is_woken = mailbox->is_timer_due = false;
    pthread_mutex_unlock(&mailbox->mutex);
}

bool mailbox_end_run(Session *session, bool has_more, bool takes_calls) {
    Mailbox *mailbox = &session->mailbox;
    pthread_mutex_lock(&mailbox->mutex);
    bool again = mailbox->is_running =
        !mailbox->is_closed &&
        (has_more || mailbox->is_woken || (mailbox->calls.first && takes_calls));
    pthread_mutex_unlock(&mailbox->mutex);
    return again;
}

Call *mailbox_pop(Session *session) {
    pthread_mutex_lock(&session->mailbox.mutex);
    Call *call = calls_pop(&session->mailbox.calls);
    pthread_mutex_unlock(&session->mailbox.mutex);
    return call;
}

void mailbox_put_back(Session *session, Calls calls) {
    pthread_mutex_lock(&session->mailbox.mutex);
    calls_prepend(&session->mailbox.calls, calls);
    pthread_mutex_unlock(&session->mailbox.mutex);
}

bool mailbox_close(Session *session, bool is_forced, Calls *left) {
    Mailbox *mailbox = &session->mailbox;
    pthread_mutex_lock(&mailbox->mutex);
    bool is_closed = mailbox->is_closed = is_forced || !mailbox->calls.first;
    *left = is_closed ? calls_take(&mailbox->calls) : (Calls){0};
    pthread_mutex_unlock(&mailbox->mutex);
    return is_closed;
}

bool session_has_readers_here(const Session *session) {
    return seats_count(&session->seats, BY_NODE, 0) ||
           session_log_status(session->log).local_watchers;
}

bool session_load_document(Session *session, Errors *errors) {
    Arena arena = {0};
    Overrides overrides;
    if (!session->document &&
        (settings_overrides(&session->settings, &arena, &overrides) || errors_no_memory(errors))) {
        CachedDocument *cached =
            library_load(session->sessions->uses.library, session->document_id.text, overrides,
                         SIZE_MAX, NULL, errors);
        session->document = cached ? document_retain(cached->document) : NULL;
        cached_document_release(cached);
    }
    arena_free(&arena);
    return session->document != NULL;
}

SessionLog *session_log(const Session *session) {
    return session->log;
}

struct Broadcast **session_broadcast(Session *session) {
    return &session->broadcast;
}

Recording session_recording(const Session *session) {
    return (Recording){session->log, session->document,
                       settings_window(&session->settings, session->document)};
}

void session_describe(const Session *session, int64_t tick, Buffer *out) {
    const Settings *settings = &session->settings;
    json_member_string(out, "id", session->id.text);
    json_member_string(out, "document", session->document_id.text);
    json_member_number(out, "tick", (double)tick);
    json_member_string(out, "clock", settings->is_realtime ? "realtime" : "manual");
    json_member_number(out, "rollback", (double)settings->rollback_ms);
    json_member_bool(out, "durable", settings->is_durable);
    json_member_number(out, "ttl", (double)settings->ttl_ms);
}
