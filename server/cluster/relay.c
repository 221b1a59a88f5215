#include "server/cluster/relay.h"

#include "core/base/memory.h"
#include "server/cluster/message.h"
#include "server/sessions/table.h"

enum { RECEIVE_MS = 100 };

typedef struct Envelope {
    struct Envelope *next;
    NodeId to;
    Blob *message;
} Envelope;

struct Relay {
    Sessions *sessions;
    Worker sender, receiver;
    Envelope *first, *last; // Under the sender's lock.
    _Atomic int64_t numbered;
    _Atomic NodeId listener; // Who this node can be reached as, or 0.
};

// A message that has arrived, on its way through a session.
typedef struct Visit {
    Call call;
    Relay *relay;
    Blob *packed;
    Message message;
    Arena arena;
    Params params;
    Halt halt;
} Visit;

static bool post(Relay *relay, NodeId to, Message *message) {
    message->from = node_id(relay->sessions->node);
    Envelope *envelope = MEM_NEW(Envelope);
    if (!envelope || !(envelope->message = message_pack(message))) {
        mem_free(envelope);
        return false;
    }
    envelope->to = to;
    worker_lock(&relay->sender);
    *(relay->first ? &relay->last->next : &relay->first) = envelope;
    relay->last = envelope;
    worker_unlock(&relay->sender);
    worker_wake(&relay->sender);
    return true;
}

bool relay_is_listening(const Relay *relay) {
    return relay->listener == node_id(relay->sessions->node);
}

bool relay_forward(Session *session, Call *call) {
    Relay *relay = session->sessions->relay;
    Message message = {.is_call = true,
                       .session = session->id.text,
                       .birth = session->settings.birth,
                       .follows = !call || call->watcher || call->kind == CALL_SEAT};
    Arena arena = {0};
    bool sent = true;
    if (call) {
        message.kind = call->kind;
        message.number = call->number = ++relay->numbered;
        message.player = call->player;
        message.socket = call->socket;
    } else {
        pthread_mutex_lock(&session->mutex);
        sent = seats_save(&session->seats, &arena, &message.seats);
        pthread_mutex_unlock(&session->mutex);
    }
    if (message.kind == CALL_STEP && call) {
        message.payload = call->body->bytes;
        message.payload_size = call->body->size;
        sent = message_put_params(&message, call, &arena);
    }
    sent = sent && post(relay, session->mirror.owner, &message);
    arena_free(&arena);
    return sent;
}

// News that is lost is made good by the next, or by the follower's asking.
void relay_announce(Session *session, NodeId follower) {
    Buffer tail = {0};
    if (session->has_ended) {
        tail_pack(&session->tail, &tail);
    }
    post(session->sessions->relay, follower,
         &(Message){.session = session->id.text,
                    .birth = session->settings.birth,
                    .position = session->shown,
                    .has_ended = session->has_ended,
                    .has_lost_steps = session->outage == OUTAGE_STEPS_LOST,
                    .payload = tail.bytes,
                    .payload_size = tail.failed ? 0 : tail.size});
    buffer_free(&tail);
}

static void end_visit(Call *call) {
    Visit *visit = CONTAINER_OF(call, Visit, call);
    if (call->origin) {
        Message answer = {.session = visit->message.session,
                          .birth = visit->message.birth,
                          .number = visit->message.number,
                          .position = call->position,
                          .has_moved = call->has_moved,
                          .key = buffer_string(&call->key),
                          .payload = call->answer.bytes,
                          .payload_size = call->answer.size};
        // With no memory for the answer, the origin's deadline gives one.
        if (!call->answer.failed && message_put_errors(&answer, &call->errors, &visit->arena)) {
            post(visit->relay, call->origin, &answer);
        }
    }
    Call last = *call;
    blob_release(call->body);
    blob_release(visit->packed);
    params_free(&visit->params);
    arena_free(&visit->arena);
    mem_free(visit);
    call_clear(&last);
}

static bool read_call(Visit *visit, Error *err) {
    const Message *message = &visit->message;
    Call *call = &visit->call;
    call->kind = message->kind;
    call->origin = message->from;
    call->birth = message->birth;
    call->follows = message->follows;
    call->player = *message->player ? message->player : NULL;
    call->socket = message->socket;
    call->seats = message->seats.type == VALUE_LIST ? &message->seats : NULL;
    call->halt = &visit->halt;
    call->params = &visit->params;
    call->body = blob_copy(message->payload, message->payload_size);
    return (call->body || error_no_memory(err)) &&
           (call->kind != CALL_SEAT || call->player ||
            error_set(err, ERROR_REQUEST, "a seat needs a player")) &&
           (call->kind != CALL_STEP ||
            message_get_params(message, &visit->params, &visit->arena, err));
}

// Takes `packed`, which may be NULL.
static void deliver(Relay *relay, Blob *packed) {
    Visit *visit = packed ? MEM_NEW(Visit) : NULL;
    if (!visit) {
        blob_release(packed);
        return;
    }
    *visit = (Visit){.call = {.kind = CALL_NEWS, .done = end_visit, .news = &visit->message},
                     .relay = relay,
                     .packed = packed};
    Error err;
    if (!message_unpack(&visit->message, packed, &visit->arena)) {
        end_visit(&visit->call);
    } else if (visit->message.is_call && !read_call(visit, &err)) {
        call_fail(&visit->call, &err);
    } else {
        sessions_call(relay->sessions, visit->message.session, &visit->call);
    }
}

// Answers a call in its owner's place. If that was not listening, the call has certainly not run.
static void bounce(Relay *relay, const Envelope *envelope, const Error *err) {
    Arena arena = {0};
    Message call;
    if (message_unpack(&call, envelope->message, &arena) && call.is_call && call.number) {
        Errors errors = {.count = err->code != ERROR_NOT_FOUND, .first = *err};
        Message answer = {.session = call.session,
                          .birth = call.birth,
                          .from = envelope->to,
                          .number = call.number,
                          .has_moved = !errors.count};
        if (message_put_errors(&answer, &errors, &arena)) {
            deliver(relay, message_pack(&answer));
        }
    }
    arena_free(&arena);
}

static void send_on(Worker *worker) {
    Relay *relay = CONTAINER_OF(worker, Relay, sender);
    worker_lock(worker);
    while (relay->first || !worker->is_stopping) {
        Envelope *envelope = relay->first;
        if (!envelope) {
            worker_wait(worker, INT64_MAX);
            continue;
        }
        relay->first = envelope->next;
        worker_unlock(worker);
        Error err;
        if (!store_send(relay->sessions->server->store, envelope->to, envelope->message->bytes,
                        envelope->message->size, &err) &&
            !atomic_load(&relay->sessions->is_stopping)) {
            bounce(relay, envelope, &err);
        }
        blob_release(envelope->message);
        mem_free(envelope);
        worker_lock(worker);
    }
    worker_unlock(worker);
}

static void tune_in(Relay *relay) {
    NodeId node = node_id(relay->sessions->node);
    relay->listener = store_listen(relay->sessions->server->store, node) ? node : 0;
}

static void receive_on(Worker *worker) {
    Relay *relay = CONTAINER_OF(worker, Relay, receiver);
    Sessions *sessions = relay->sessions;
    while (worker_rest(worker, 0)) {
        tune_in(relay);
        deliver(relay, store_receive(sessions->server->store, RECEIVE_MS));
    }
}

Relay *relay_create(Sessions *sessions, Error *err) {
    Relay *relay = MEM_NEW(Relay);
    if (!relay) {
        error_no_memory(err);
        return NULL;
    }
    relay->sessions = sessions;
    if (!worker_start(&relay->sender, "relay-out", send_on, err)) {
        mem_free(relay);
        return NULL;
    }
    return relay;
}

bool relay_listen(Relay *relay, Error *err) {
    tune_in(relay); // Before the first request can need it.
    return worker_start(&relay->receiver, "relay-in", receive_on, err);
}

void relay_stop_listening(Relay *relay) {
    if (relay) {
        worker_stop(&relay->receiver);
    }
}

void relay_destroy(Relay *relay) {
    if (relay) {
        worker_stop(&relay->sender);
        mem_free(relay);
    }
}
