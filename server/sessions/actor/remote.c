#include "server/sessions/actor/remote.h"

#include "core/base/memory.h"
#include "server/sessions/session.h"

typedef struct RemoteCall {
    Call call;
    Relay *relay;
    Blob *packed;
    Message message;
    Arena arena;
    Params params;
    Halt halt;
} RemoteCall;

// If memory runs out nothing is sent, and the call fails at the sender's deadline.
static void send_answer(RemoteCall *remote) {
    Call *call = &remote->call;
    Buffer payload = {0};
    if (call->members.size) {
        buffer_add_char(&payload, call->kind == CALL_STEP && !call->socket ? '{' : ',');
        buffer_add(&payload, call->members.bytes, call->members.size);
    }
    Message answer = {.session = remote->message.session,
                      .birth = remote->message.birth,
                      .number = remote->message.number,
                      .position = call->position,
                      .has_moved = call->has_moved,
                      .key = buffer_string(&call->key),
                      .payload = payload.bytes,
                      .payload_size = payload.size};
    if (!call->members.failed && !payload.failed &&
        message_put_errors(&answer, &call->errors, &remote->arena)) {
        relay_post(remote->relay, remote->message.from, &answer);
    }
    buffer_free(&payload);
}

static void on_done(Call *call) {
    RemoteCall *remote = CONTAINER_OF(call, RemoteCall, call);
    if (remote->message.is_call) {
        send_answer(remote);
    }
    Call last = *call;
    blob_release(call->body);
    blob_release(remote->packed);
    params_free(&remote->params);
    arena_free(&remote->arena);
    mem_free(remote);
    call_clear(&last);
}

static bool read_params(RemoteCall *remote, Error *err) {
    const Value *texts = remote->message.arguments.items;
    size_t count = remote->message.arguments.count / 2;
    Argument *arguments = ARENA_NEW(&remote->arena, Argument, count);
    for (size_t i = 0; arguments && i < count; i++) {
        const Value *name = &texts[2 * i], *value = name + 1;
        arguments[i] = (Argument){name->type == VALUE_STRING ? name->string : "",
                                  value->type == VALUE_STRING ? value->string : NULL};
    }
    return arguments ? params_read(&remote->params, USE_STEP, arguments, count, NULL, err)
                     : error_no_memory(err);
}

static bool read_call(RemoteCall *remote, Error *err) {
    const Message *message = &remote->message;
    Call *call = &remote->call;
    call->birth = message->birth;
    call->player = *message->player ? message->player : NULL;
    call->socket = message->socket;
    call->kind = message->kind == MESSAGE_STEP     ? CALL_STEP
                 : message->kind == MESSAGE_DELETE ? CALL_DELETE
                 : call->player                    ? CALL_SEAT
                                                   : CALL_LOOK;
    call->halt = &remote->halt;
    call->params = &remote->params;
    call->body = blob_copy(message->payload, message->payload_size);
    return (call->body || error_no_memory(err)) &&
           (call->kind != CALL_STEP || read_params(remote, err));
}

void remote_receive(void *user, Blob *packed) {
    Sessions *sessions = user;
    RemoteCall *remote = MEM_NEW(RemoteCall);
    if (!remote) {
        blob_release(packed);
        return;
    }
    *remote =
        (RemoteCall){.call = {.kind = CALL_NEWS, .done = on_done, .message = &remote->message},
                     .relay = sessions->relay,
                     .packed = packed};
    Error err;
    if (!message_unpack(&remote->message, packed, &remote->arena)) {
        remote->message.is_call = false;
        on_done(&remote->call);
    } else if (remote->message.is_call && !read_call(remote, &err)) {
        call_fail(&remote->call, &err);
    } else {
        sessions_call(sessions, remote->message.session, &remote->call);
    }
}
