#include "server/cluster/relay.h"

#include "core/base/memory.h"
#include "core/render/pool.h"
#include "server/base/worker.h"

enum { RECEIVE_MS = 100 };

typedef struct Envelope {
    struct Envelope *next;
    NodeId to;
    Blob *message;
} Envelope;

struct Relay {
    Store *store;
    ClusterNode *node;
    MessageHandler *deliver;
    void *user;
    atomic_bool is_stopping;
    Worker sender, receiver;
    Envelope *first, *last; // Under the sender's lock.
    _Atomic int64_t numbered;
    _Atomic NodeId listener; // Who this node can be reached as, or 0.
};

bool relay_post(Relay *relay, NodeId to, Message *message) {
    message->from = node_id(relay->node);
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
    return relay->listener == node_id(relay->node);
}

int64_t relay_next_number(Relay *relay) {
    return ++relay->numbered;
}

// Takes `packed`, which may be NULL.
static void deliver(Relay *relay, Blob *packed) {
    if (packed) {
        relay->deliver(relay->user, packed);
    }
}

// Answers a call that could not be sent. If the owner was not listening, it has certainly not run.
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

static void send_messages(Worker *worker) {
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
        if (!store_send(relay->store, envelope->to, envelope->message->bytes,
                        envelope->message->size, &err) &&
            !atomic_load(&relay->is_stopping)) {
            bounce(relay, envelope, &err);
        }
        blob_release(envelope->message);
        mem_free(envelope);
        worker_lock(worker);
    }
    worker_unlock(worker);
}

static void subscribe(Relay *relay) {
    NodeId node = node_id(relay->node);
    relay->listener = store_listen(relay->store, node) ? node : 0;
}

static void receive_messages(Worker *worker) {
    Relay *relay = CONTAINER_OF(worker, Relay, receiver);
    while (worker_rest(worker, 0)) {
        subscribe(relay);
        deliver(relay, store_receive(relay->store, RECEIVE_MS));
    }
}

Relay *relay_create(Store *store, ClusterNode *node, MessageHandler *on_message, void *user,
                    Error *err) {
    Relay *relay = MEM_NEW(Relay);
    if (!relay) {
        error_no_memory(err);
        return NULL;
    }
    *relay = (Relay){.store = store, .node = node, .deliver = on_message, .user = user};
    if (!worker_start(&relay->sender, "relay-out", send_messages, err)) {
        mem_free(relay);
        return NULL;
    }
    return relay;
}

bool relay_listen(Relay *relay, Error *err) {
    subscribe(relay); // Before the first request can need it.
    return worker_start(&relay->receiver, "relay-in", receive_messages, err);
}

void relay_stop_listening(Relay *relay) {
    if (relay) {
        atomic_store(&relay->is_stopping, true);
        worker_stop(&relay->receiver);
    }
}

void relay_destroy(Relay *relay) {
    if (relay) {
        worker_stop(&relay->sender);
        mem_free(relay);
    }
}
