#include "server/sessions/actor/proxy.h"

#include "core/base/system/version.h"
#include "server/sessions/lifecycle.h"

enum { ANSWER_GRACE_MS = 5000 }; // For an answer, beyond the limit on work.

static const int64_t IDLE_NS = 2LL * SECOND_NS;

static bool post(Session *session, Message *message) {
    message->is_call = true;
    message->session = session->id.text;
    message->birth = session->settings.birth;
    return relay_post(session->sessions->relay, session->proxy.owner, message);
}

// Asks the owner for news, and tells it of the sockets here. False when memory runs out.
static bool follow(Session *session) {
    Arena arena = {0};
    Message message = {.follows = true};
    // The owner may have seated a socket whose answer is still on its way, and must keep that one.
    Seats seats = {0};
    bool sent = ARRAY_ASSIGN(&seats.all, &session->seats.all);
    for (const Call *call = session->proxy.sent.first; sent && call; call = call->next) {
        sent = call->kind != CALL_SEAT ||
               seats_add(&seats, (Seat){seat_player(call->player), call->socket, 0});
    }
    sent = sent && seats_save(&seats, &arena, &message.seats) && post(session, &message);
    ARRAY_FREE(&seats.all);
    arena_free(&arena);
    return sent;
}

static bool forward(Session *session, Call *call) {
    Arena arena = {0};
    Value *texts = ARENA_NEW(&arena, Value, 2 * call->argument_count);
    for (size_t i = 0; texts && i < call->argument_count; i++) {
        const Argument *argument = &call->arguments[i];
        texts[2 * i] = value_string(argument->name);
        texts[2 * i + 1] = argument->value ? value_string(argument->value) : (Value){0};
    }
    call->number = relay_next_number(session->sessions->relay);
    Message message = {
        .number = call->number,
        .kind = call->kind == CALL_STEP     ? MESSAGE_STEP
                : call->kind == CALL_DELETE ? MESSAGE_DELETE
                                            : MESSAGE_LOOK,
        .follows = call->watcher || call->kind == CALL_SEAT,
        .socket = call->socket,
        .player = call->player,
        .arguments = {VALUE_LIST, 2 * (uint32_t)call->argument_count, .items = texts},
        .payload = call->body ? call->body->bytes : NULL,
        .payload_size = call->body ? call->body->size : 0};
    bool sent = texts && post(session, &message);
    arena_free(&arena);
    return sent;
}

Progress proxy_serve(Session *session, Call *call) {
    Sessions *sessions = session->sessions;
    if (call->watcher && !session->document && !session->may_block) {
        return PROGRESS_BLOCKED;
    }
    session->proxy.used_ns = clock_ns();
    if (!sessions->relay) {
        Error err;
        error_set(&err, ERROR_UNAVAILABLE, "another daemon on this store has the session");
        session_vacate(session);
        call_fail(call, &err);
    } else if (!relay_is_listening(sessions->relay)) {
        call_fail_unanswered(call);
    } else if (session->proxy.is_wrong_node) {
        calls_push(&session->proxy.held, call);
    } else if (call->kind == CALL_ADOPT ||
               (call->watcher && !session_load_document(session, &call->errors)) ||
               !(forward(session, call) || errors_no_memory(&call->errors))) {
        call_finish(call);
    } else {
        call->deadline_ns =
            clock_ns() + (session_limits(session)->work_ms + ANSWER_GRACE_MS) * MS_NS;
        calls_push(&session->proxy.sent, call);
        sessions->relayed++;
    }
    return PROGRESS_DONE;
}

static Call *take_sent(Proxy *proxy, int64_t number) {
    Calls all = calls_take(&proxy->sent);
    Call *found = NULL;
    for (Call *call; (call = calls_pop(&all));) {
        if (call->number == number) {
            found = call;
        } else {
            calls_push(&proxy->sent, call);
        }
    }
    return found;
}

static void answer(Session *session, Call *call, const Message *message) {
    call->position = message->position;
    message_get_errors(message, &call->errors);
    buffer_add_string(&call->key, message->key);
    if (message->payload_size) {
        buffer_add(&call->members, (const char *)message->payload + 1, message->payload_size - 1);
    }
    bool has_worked = !call->errors.count;
    if (has_worked && call->watcher) {
        session_log_watch(session->log, call->watcher);
    } else if (has_worked && call->kind == CALL_DELETE) {
        session_end(session);
    } else if (has_worked && call->kind == CALL_SEAT) {
        session->proxy.is_following = true;
        if (!seats_add(&session->seats, (Seat){seat_player(call->player), call->socket, 0})) {
            errors_no_memory(&call->errors);
        }
    }
    call_finish(call);
}

void proxy_hear(Session *session, const Message *message) {
    Proxy *proxy = &session->proxy;
    if (session->role != ROLE_PROXY || message->birth != session->settings.birth) {
        return;
    }
    Call *call = message->number ? take_sent(proxy, message->number) : NULL;
    if (!message->has_moved && !proxy->has_ended) {
        session_log_set_outage(session->log, message->has_lost_steps ? OUTAGE_STEPS_LOST
                                             : message->engine != ENGINE_NUMBER
                                                 ? OUTAGE_OTHER_ENGINE
                                                 : OUTAGE_NONE);
    }
    if (message->has_ended) {
        session_log_keep_tail(session->log, tail_unpack(message->payload, message->payload_size,
                                                        message->position.seq));
    }
    session_log_show(session->log, message->position);
    if (call && message->has_moved) {
        session_retry_call(session, call, true);
    } else if (call) {
        answer(session, call, message);
    }
    proxy->is_wrong_node |= message->has_moved;
    proxy->has_ended |= message->has_ended;
    // The role stays as it is until every call that was sent has its answer.
    if (session->role != ROLE_PROXY || proxy->sent.first) {
        return;
    }
    if (proxy->has_ended) {
        session_end(session);
    } else if (proxy->is_wrong_node) {
        session_vacate(session);
        session->retry_ns = 0;
        session_fire_timer(session);
    }
}

static void drop_overdue(Proxy *proxy) {
    Calls all = calls_take(&proxy->sent);
    for (Call *call; (call = calls_pop(&all));) {
        if (clock_ns() > call->deadline_ns || (call->halt && atomic_load(&call->halt->cancelled))) {
            call_fail_unanswered(call);
        } else {
            calls_push(&proxy->sent, call);
        }
    }
}

// Only the store can say that the owner has died, so the timer asks it while a reader or a call on
// this node is waiting.
Progress proxy_on_timer(Session *session) {
    Proxy *proxy = &session->proxy;
    Relay *relay = session->sessions->relay;
    drop_overdue(proxy);
    bool is_read = session_has_readers_here(session);
    if (proxy->is_following && !is_read) {
        proxy->is_following = !follow(session); // The last socket here has closed.
    }
    if (!relay || (!is_read && !proxy->sent.first && !proxy->is_wrong_node)) {
        if (clock_ns() - proxy->used_ns > IDLE_NS || atomic_load(&session->sessions->is_stopping)) {
            session_vacate(session);
        }
        return PROGRESS_DONE;
    }
    Error err = {0};
    if (session_claim(session, &err) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (err.code || !relay_is_listening(relay)) {
        session_recall(session);
    } else if (session->role == ROLE_PROXY && is_read) {
        proxy->is_following |= follow(session); // Without the memory for it, the next timer asks.
    }
    return PROGRESS_DONE;
}
