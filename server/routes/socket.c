// GET /v1/sessions/{id}/socket: a feed's states go out, and steps come in, one at a time and in
// order. Everything here runs on the I/O thread.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/http/websocket.h"
#include "server/outputs/feed.h"
#include "server/routes/table.h"
#include "server/sessions/sessions.h"

#include <stdio.h>
#include <stdlib.h>

enum { SMALL_MESSAGE_BYTES = 16 << 10 }; // So small that reading it takes microseconds.

typedef struct Socket {
    WebSocket web;
    Sink sink;
    const SessionsContext *uses;
    HttpServer *http;
    Request *request; // Until it is answered.
    Feed *feed;       // Until it has ended.
    StoreId id;
    char *player;  // Or NULL.
    Params params; // For its steps: only the `view`,
    Argument view; // and that as it is written.
    bool only_watches, is_signed;
    bool is_connected;
    Errors ending; // Why the feed ended, if it failed.
    Buffer out;

    Rope inbox;     // A piece for each message.
    int64_t number; // Random. Tells it from every other socket, on any node.
    // The session may count it as its player's, even if the call failed in storing the `join`.
    bool is_seated;
    // A seat logs a `join`, so a trial feed first meets whatever would refuse the query.
    bool is_on_trial, has_passed;

    Call call;
    Halt halt;
    Task returned;
    bool is_calling;
} Socket;

static void proceed(Socket *socket);
static void open_feed(Socket *socket, Params *params);

static void begin_message(Socket *socket, const char *type, const Buffer *key) {
    buffer_clear(&socket->out);
    json_begin_object(&socket->out);
    json_member_string(&socket->out, "type", type);
    if (key && key->size) {
        json_write_key(&socket->out, "key");
        buffer_add(&socket->out, key->bytes, key->size);
    }
}

static void send_message(Socket *socket) {
    json_end_object(&socket->out);
    websocket_send_text(&socket->web, &socket->out);
}

static void send_error(Socket *socket, const Errors *errors, const Buffer *key) {
    begin_message(socket, "error", key);
    json_write_key(&socket->out, "error");
    problem_write_for(&socket->out, errors, socket->is_signed);
    send_message(socket);
}

// For a step that was refused before the session read it.
static void find_key(const Socket *socket, const Blob *body, Buffer *key) {
    Arena arena = {0};
    Value tree;
    Error ignored;
    if (body->size <= SMALL_MESSAGE_BYTES &&
        json_parse(body->bytes, body->size, socket->web.limits, &arena, &tree, &ignored) &&
        value_get(&tree, "key")) {
        json_write_value(key, value_get(&tree, "key"));
    }
    arena_free(&arena);
}

static void report(Socket *socket, Call *call) {
    if (!call->errors.count) {
        begin_message(socket, "ack", &call->key);
        json_write_members(&socket->out, &call->members);
        send_message(socket);
        return;
    }
    if (!call->key.size) {
        find_key(socket, call->body, &call->key);
    }
    send_error(socket, &call->errors, &call->key);
}

static void on_returned(Task *task) {
    Socket *socket = CONTAINER_OF(task, Socket, returned);
    Call *call = &socket->call;
    socket->is_calling = false;
    if (call->kind == CALL_SEAT && call->errors.count) {
        reply_errors(socket->request, &call->errors);
    } else if (call->kind == CALL_SEAT) {
        open_feed(socket, &socket->request->params);
    } else if (socket->is_connected) {
        report(socket, call);
    }
    blob_release(call->body);
    call_clear(call);
    proceed(socket);
}

static void on_done(Call *call) {
    Socket *socket = CONTAINER_OF(call, Socket, call);
    loop_post(socket->web.loop, &socket->returned);
}

// Takes `body`. With a `refusal` the call is only answered.
static void start_call(Socket *socket, CallKind kind, Blob *body, const Error *refusal) {
    socket->is_calling = true;
    socket->halt.deadline_ns = 0;
    socket->call = (Call){.kind = kind,
                          .done = on_done,
                          .halt = &socket->halt,
                          .params = &socket->params,
                          .arguments = &socket->view,
                          .argument_count = socket->params.view != NULL,
                          .player = socket->player,
                          .socket = socket->number,
                          .body = body};
    if (refusal->code) {
        call_fail(&socket->call, refusal);
    } else {
        sessions_call(socket->uses->sessions, socket->id.text, &socket->call);
    }
}

static void start_step(Socket *socket) {
    Blob *body = blob_retain(socket->inbox.pieces.items[0]);
    rope_drop(&socket->inbox, 1);
    Error refusal = {0};
    if (socket->only_watches) {
        error_set(&refusal, ERROR_FORBIDDEN, "a signed link that names no player only watches");
    } else if (socket->player) {
        LIMIT_CHECK(socket->web.limits, player_bytes, body->size, &refusal);
    }
    start_call(socket, CALL_STEP, body, &refusal);
}

static void send_ending(Socket *socket) {
    if (socket->ending.count) {
        send_error(socket, &socket->ending, NULL);
    } else {
        begin_message(socket, "end", NULL);
        send_message(socket);
    }
    ErrorCode code = socket->ending.count ? socket->ending.first.code : ERROR_NONE;
    websocket_close(&socket->web, code == ERROR_NONE          ? CLOSE_NORMAL
                                  : code == ERROR_UNAVAILABLE ? CLOSE_GOING_AWAY
                                                              : CLOSE_FAILURE);
}

static void destroy(Socket *socket) {
    http_close_stream(socket->http, socket->only_watches);
    loop_release(socket->web.loop);
    websocket_free(&socket->web);
    rope_free(&socket->inbox);
    buffer_free(&socket->out);
    errors_free(&socket->ending);
    mem_free(socket->player);
    params_free(&socket->params);
    mem_free(socket);
}

// Does whatever is next. What has been received is applied even if its sender has gone.
static void proceed(Socket *socket) {
    if (!socket->is_calling && socket->inbox.pieces.count) {
        start_step(socket);
    }
    websocket_pause(&socket->web, socket->inbox.pieces.count > 0);
    if (socket->is_calling || socket->feed) {
        return;
    }
    if (socket->is_connected) {
        send_ending(socket);
    } else if (socket->is_seated) {
        socket->is_seated = false;
        start_call(socket, CALL_UNSEAT, NULL, &(Error){0});
    } else {
        destroy(socket);
    }
}

static void on_message(WebSocket *web, const void *bytes, size_t size) {
    Socket *socket = CONTAINER_OF(web, Socket, web);
    if (!socket->feed) {
        return;
    }
    if (!rope_append(&socket->inbox, blob_copy(size ? bytes : "", size))) {
        websocket_close(web, CLOSE_FAILURE);
    }
    proceed(socket);
}

static void on_room(WebSocket *web) {
    Socket *socket = CONTAINER_OF(web, Socket, web);
    if (socket->feed) {
        feed_resume(socket->feed);
    }
}

static void stop_feed(void *user) {
    Socket *socket = user;
    if (socket->feed) {
        feed_stop(socket->feed);
    }
}

static void on_closed(WebSocket *web) {
    Socket *socket = CONTAINER_OF(web, Socket, web);
    socket->is_connected = false;
    stop_feed(socket);
    proceed(socket);
}

// A browser cannot read why an upgrade was refused. So a request for none goes as far as one that
// asks, though without a seat, and meets the same refusals.
static bool asks_to_upgrade(const Request *request) {
    return request_header(request, "Upgrade") != NULL;
}

// The subprotocol "flipbook.after.TICK" is a socket's Last-Event-ID: a browser can set no other
// header. Returns the tick, or -1.
static int64_t resumes_after(const Request *request) {
    static const char PREFIX[] = "flipbook.after.";
    const char *offer = request_header(request, "Sec-WebSocket-Protocol");
    const char *tick =
        offer && strncmp(offer, PREFIX, strlen(PREFIX)) == 0 ? offer + strlen(PREFIX) : "";
    size_t digits = strspn(tick, "0123456789");
    return digits > 0 && digits <= 15 && !tick[digits] ? strtoll(tick, NULL, 10) : -1;
}

static bool on_begin(Sink *sink, const Document *document, const Range *range, int64_t first_item,
                     Error *err) {
    (void)document, (void)range, (void)first_item;
    Socket *socket = CONTAINER_OF(sink, Socket, sink);
    Request *request = socket->request;
    if (!websocket_check(request, err)) {
        return false;
    }
    if (socket->is_on_trial) {
        socket->has_passed = true;
        return error_set(err, ERROR_CANCELLED, "the trial is over");
    }
    if (resumes_after(request) >= 0) {
        reply_header(request, "Sec-WebSocket-Protocol", "%s",
                     request_header(request, "Sec-WebSocket-Protocol"));
    }
    request->on_gone = NULL;
    socket->request = NULL;
    socket->is_connected = true;
    websocket_accept(&socket->web, request);
    return true;
}

static void wrap_state(Buffer *out, int64_t tick, const Blob *state) {
    (void)tick;
    json_begin_object(out);
    json_member_string(out, "type", "state");
    json_write_members_of(out, state->bytes, state->size);
    json_end_object(out);
}

static bool on_item(Sink *sink, Item *item) {
    Socket *socket = CONTAINER_OF(sink, Socket, sink);
    if (item->deflated) {
        websocket_send_deflated(&socket->web, deflated_of(item->deflated));
    } else {
        buffer_clear(&socket->out);
        wrap_state(&socket->out, item->tick, item->state);
        websocket_send_text(&socket->web, &socket->out);
    }
    if (item->picture.bytes.size) {
        websocket_send_binary(&socket->web, &item->picture.bytes);
    }
    return websocket_has_room(&socket->web);
}

static void on_end(Sink *sink, const Errors *errors) {
    Socket *socket = CONTAINER_OF(sink, Socket, sink);
    socket->feed = NULL;
    if (socket->is_on_trial && socket->has_passed) {
        socket->is_on_trial = false;
        socket->is_seated = true;
        start_call(socket, CALL_SEAT, NULL, &(Error){0});
        return;
    }
    if (errors) {
        errors_push(&socket->ending, &errors->first);
    }
    if (socket->request && errors) {
        reply_errors(socket->request, errors);
    } else if (socket->request) {
        reply_problem(socket->request, ERROR_NOT_FOUND, "the session has ended");
    }
    proceed(socket);
}

// Answers the request if that fails.
static void open_feed(Socket *socket, Params *params) {
    Request *request = socket->request;
    socket->sink.wrap = socket->web.deflate.is_agreed ? wrap_state : NULL;
    socket->sink.deflates_alone = socket->web.deflate.is_alone;
    if ((socket->feed = feed_start(socket->uses->outputs, request, params, &SOURCE_SESSION,
                                   &socket->sink, resumes_after(request)))) {
        request->on_gone = stop_feed;
        request->user = socket;
    } else {
        reply_no_memory(request);
    }
}

// A feed takes its parameters, so the trial gets a second reading of them.
static void open_trial(Socket *socket) {
    Request *request = socket->request;
    Params copy;
    Error err;
    socket->is_on_trial = true;
    if (params_read(&copy, request->params.uses, request->arguments, request->argument_count, NULL,
                    &err)) {
        open_feed(socket, &copy);
    } else {
        reply_error(request, &err);
    }
    params_free(&copy);
}

static bool only_watches(const Request *request) {
    return request->is_signed && !request->params.player;
}

static bool keep_view(Socket *socket, const char *view) {
    bool is_kept = params_read(&socket->params, USE_STEP, &(Argument){"view", view}, view != NULL,
                               NULL, &(Error){0});
    socket->view = (Argument){"view", socket->params.view};
    return is_kept;
}

static void start(Socket *socket, Request *request) {
    const char *player = request->params.player;
    *socket =
        (Socket){.web = {.on_message = on_message, .on_room = on_room, .on_closed = on_closed},
                 .sink = {.begin = on_begin, .put = on_item, .end = on_end},
                 .uses = request->context,
                 .http = request->http,
                 .request = request,
                 .player = player ? mem_copy_string(player) : NULL,
                 .only_watches = only_watches(request),
                 .is_signed = request->is_signed,
                 .number = store_random_id(),
                 .returned.run = on_returned};
    snprintf(socket->id.text, sizeof socket->id.text, "%s", request->id);
    if (!websocket_init(&socket->web, request, &(Error){0}) || (player && !socket->player) ||
        !keep_view(socket, request->params.view)) {
        reply_no_memory(request);
    } else if (player && asks_to_upgrade(request)) {
        open_trial(socket);
    } else {
        open_feed(socket, &request->params);
    }
    proceed(socket);
}

void sessions_socket(Request *request) {
    Error err;
    if ((asks_to_upgrade(request) && !websocket_check(request, &err)) ||
        !http_open_stream(request->http, only_watches(request), &err)) {
        reply_error(request, &err);
        return;
    }
    Socket *socket = MEM_NEW(Socket);
    if (!socket) {
        http_close_stream(request->http, only_watches(request));
        reply_no_memory(request);
        return;
    }
    loop_hold(request->loop);
    start(socket, request);
}
