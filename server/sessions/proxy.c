// A session that another node owns. Its calls are sent there; what comes back says how far the log
// in the store may be read, and that is all that a cursor here needs.
#include "core/base/version.h"
#include "server/cluster/message.h"
#include "server/cluster/relay.h"
#include "server/sessions/table.h"

enum {
    TRIES_MAX = 4,
    PATIENCE_MS = 5000, // For an answer, beyond the limit on work.
};

static const int64_t IDLE_NS = 2LL * SECOND_NS;

static const char OUTAGE_OTHER_ENGINE[] =
    "the node that has the session runs another engine than this one: try again";

static void give_up(Call *call) {
    Error err;
    error_set(&err, ERROR_UNAVAILABLE, "the node that has the session does not answer: try again");
    call_fail(call, &err);
}

static void try_again(Session *session, Call *call) {
    if (++call->tries == TRIES_MAX) {
        give_up(call);
    } else {
        calls_push(&session->mirror.held, call);
    }
}

// A step may have been applied or not, and only its sender, with a key, can safely repeat it.
void mirror_abandon(Session *session) {
    for (Call *call; (call = calls_pop(&session->mirror.away));) {
        if (call->kind == CALL_LOOK || call->kind == CALL_SEAT) {
            try_again(session, call);
        } else {
            give_up(call);
        }
    }
    Calls held = calls_take(&session->mirror.held);
    pthread_mutex_lock(&session->mutex);
    for (Call *call; (call = calls_pop(&session->queue));) {
        calls_push(&held, call);
    }
    session->queue = held;
    pthread_mutex_unlock(&session->mutex);
}

void mirror_begin(Session *session, const StoreSession *stored) {
    if (session->mirror.owner != stored->owner || session->mirror.is_misled) {
        mirror_abandon(session);
    }
    session->role = ROLE_MIRROR;
    session->mirror.owner = stored->owner;
    session->mirror.is_misled = false;
}

Progress mirror_serve(Session *session, Call *call) {
    Sessions *sessions = session->sessions;
    if (call->watcher && !session->document && !session->on_chores) {
        return PROGRESS_BLOCKED;
    }
    session->mirror.used_ns = clock_ns();
    if (!sessions->relay) {
        Error err;
        error_set(&err, ERROR_UNAVAILABLE, "another daemon on this store has the session");
        session_vacate(session);
        call_fail(call, &err);
    } else if (!relay_is_listening(sessions->relay)) {
        give_up(call);
    } else if (session->mirror.is_misled) {
        calls_push(&session->mirror.held, call);
    } else if (call->kind == CALL_ADOPT ||
               (call->watcher && !session_load_document(session, &call->errors)) ||
               !(relay_forward(session, call) || errors_no_memory(&call->errors))) {
        call_finish(call);
    } else {
        int64_t ms = sessions->server->engine->limits.work_ms + PATIENCE_MS;
        call->deadline_ns = clock_ns() + ms * MS_NS;
        calls_push(&session->mirror.away, call);
        sessions->relayed++;
    }
    return PROGRESS_DONE;
}

static Call *take_away(Mirror *mirror, int64_t number) {
    Calls all = calls_take(&mirror->away);
    Call *found = NULL;
    for (Call *call; (call = calls_pop(&all));) {
        if (call->number == number) {
            found = call;
        } else {
            calls_push(&mirror->away, call);
        }
    }
    return found;
}

static void answer(Session *session, Call *call, const Message *message) {
    call->position = message->position;
    message_get_errors(message, &call->errors);
    buffer_add_string(&call->key, message->key);
    buffer_add(&call->answer, message->payload, message->payload_size);
    if (!call->errors.count) {
        session_watch(session, call->watcher);
    }
    if (!call->errors.count && call->kind == CALL_SEAT) {
        pthread_mutex_lock(&session->mutex);
        if (!seats_add(&session->seats, (Seat){seat_player(call->player), call->socket, 0})) {
            errors_no_memory(&call->errors);
        }
        pthread_mutex_unlock(&session->mutex);
        session->mirror.is_followed = true;
    }
    if (!call->errors.count && call->kind == CALL_DELETE) {
        session_end(session);
    }
    call_finish(call);
}

void mirror_hear(Session *session, const Message *message) {
    if (session->role != ROLE_MIRROR || message->birth != session->settings.birth) {
        return;
    }
    Call *call = message->number ? take_away(&session->mirror, message->number) : NULL;
    if (message->has_lost_steps) {
        session_set_outage(session, OUTAGE_STEPS_LOST);
    } else if (!message->has_moved && !session->mirror.has_ended) {
        session_set_outage(session, message->engine == ENGINE_NUMBER ? NULL : OUTAGE_OTHER_ENGINE);
    }
    if (message->has_ended) {
        session_keep_tail(
            session, tail_unpack(message->payload, message->payload_size, message->position.seq));
    }
    pthread_mutex_lock(&session->mutex);
    session_show(session, message->position);
    pthread_mutex_unlock(&session->mutex);
    if (call && message->has_moved) {
        try_again(session, call);
    } else if (call) {
        answer(session, call, message);
    }
    session->mirror.is_misled |= message->has_moved;
    session->mirror.has_ended |= message->has_ended;
    // The calls that are still away have answers on the way, which are waited for.
    if (session->role == ROLE_MIRROR && !session->mirror.away.first) {
        if (session->mirror.has_ended) {
            session_end(session);
        } else if (session->mirror.is_misled) {
            session_vacate(session);
            session->retry_ns = 0;
            session_beat(session);
        }
    }
}

static void drop_overdue(Mirror *mirror) {
    Calls all = calls_take(&mirror->away);
    for (Call *call; (call = calls_pop(&all));) {
        if (clock_ns() > call->deadline_ns || (call->halt && atomic_load(&call->halt->cancelled))) {
            give_up(call);
        } else {
            calls_push(&mirror->away, call);
        }
    }
}

// Only the store can say that the owner has died, so it is asked while anyone here is waiting.
Progress mirror_beat(Session *session) {
    Mirror *mirror = &session->mirror;
    drop_overdue(mirror);
    bool is_watched = session_watched(session) == WATCHED_HERE;
    if (mirror->is_followed && !is_watched) {
        mirror->is_followed = !relay_forward(session, NULL); // The last socket here has closed.
    }
    if (!session->sessions->relay || (!is_watched && !mirror->away.first && !mirror->is_misled)) {
        if (clock_ns() - mirror->used_ns > IDLE_NS ||
            atomic_load(&session->sessions->is_stopping)) {
            session_vacate(session);
        }
        return PROGRESS_DONE;
    }
    Error err = {0};
    if (session_claim(session, &err) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (err.code || !relay_is_listening(session->sessions->relay)) {
        mirror_abandon(session);
    } else if (session->role == ROLE_MIRROR && is_watched) {
        // If there is no memory for it, the next beat asks.
        mirror->is_followed |= relay_forward(session, NULL);
    }
    return PROGRESS_DONE;
}
