// GET /v1/sessions/{id}/socket: a feed's states go out, and steps come in, one at a time and in
// order. Everything here runs on the I/O thread.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "server/outputs/feed.h"
#include "server/sessions/table.h"
#include "server/sessions/websocket.h"

#include <stdio.h>

enum {
    SMALL_MESSAGE_BYTES = 4096, // So small that reading it takes microseconds.
    RELEASE_TRIES = 15,         // A second apart: for as long as another node may take to step in.
};

typedef struct Letter {
    Blob *body;
    bool is_too_soon;
} Letter;

typedef struct Socket {
    WebSocket web;
    Sink sink;
    Server *server;
    Request *request; // Until it is answered.
    Feed *feed;       // Until it has ended.
    StoreId id;
    Params params; // For its steps.
    bool only_watches;
    bool is_connected, is_stopping;
    Errors ending; // Why the feed ended, if it failed.
    Buffer out;

    ARRAY(Letter) inbox;
    double allowance; // Messages that a player may send at once.
    int64_t allowance_ns;

    Call call;
    Halt halt;
    Task returned;
    bool is_stepping, is_releasing;
    int releases_left; // Tries at letting go of the player's keys.
    Timer retry;
    LIST_ENTRY(Socket) among_releasing;
} Socket;

static void proceed(Socket *socket);

static void begin_message(Socket *socket, const char *type, const Buffer *key) {
    buffer_clear(&socket->out);
    buffer_printf(&socket->out, "{\"type\":\"%s\"", type);
    if (key && key->size) {
        json_write_key(&socket->out, "key");
        buffer_add(&socket->out, key->bytes, key->size);
    }
}

static void send_message(Socket *socket) {
    buffer_add_char(&socket->out, '}');
    websocket_send_text(&socket->web, &socket->out);
}

static void send_error(Socket *socket, const Errors *errors, const Buffer *key) {
    begin_message(socket, "error", key);
    json_write_key(&socket->out, "error");
    problem_write(&socket->out, errors);
    send_message(socket);
}

// For a step that was refused before the session read it.
static void find_key(const Socket *socket, const Blob *body, Buffer *key) {
    Arena arena = {0};
    Value tree;
    Error ignored;
    if (body->size <= SMALL_MESSAGE_BYTES &&
        json_parse(body->bytes, body->size, &socket->server->engine->limits, &arena, &tree,
                   &ignored) &&
        value_get(&tree, "key")) {
        json_write_value(key, value_get(&tree, "key"));
    }
    arena_free(&arena);
}

static void report(Socket *socket, Call *call) {
    if (!call->errors.count) {
        begin_message(socket, "ack", &call->key);
        buffer_add(&socket->out, call->answer.bytes, call->answer.size);
        socket->out.failed |= call->answer.failed;
        send_message(socket);
        return;
    }
    if (!call->key.size) {
        find_key(socket, call->body, &call->key);
    }
    send_error(socket, &call->errors, &call->key);
}

static bool may_pass(const Call *call) {
    ErrorCode code = call->errors.count ? call->errors.first.code : ERROR_NONE;
    return code == ERROR_UNAVAILABLE || code == ERROR_MEMORY || code == ERROR_STORE_FULL;
}

static void on_returned(Task *task) {
    Socket *socket = CONTAINER_OF(task, Socket, returned);
    Call *call = &socket->call;
    socket->is_stepping = false;
    if (socket->is_connected) {
        report(socket, call);
    } else if (socket->is_releasing && socket->releases_left && may_pass(call) &&
               !socket->server->is_draining) {
        loop_start_timer(socket->server->loop, &socket->retry, clock_ns() + SECOND_NS);
    } else if (socket->is_releasing) {
        socket->releases_left = 0;
    }
    blob_release(call->body);
    call_clear(call);
    proceed(socket);
}

static void on_done(Call *call) {
    Socket *socket = CONTAINER_OF(call, Socket, call);
    loop_post(socket->server->loop, &socket->returned);
}

// Takes `body`. With a `refusal` the step is only answered.
static void start_step(Socket *socket, Blob *body, const Error *refusal) {
    socket->is_stepping = true;
    socket->halt.deadline_ns = 0;
    socket->call = (Call){.kind = CALL_STEP,
                          .done = on_done,
                          .halt = &socket->halt,
                          .params = &socket->params,
                          .body = body};
    if (refusal->code) {
        call_fail(&socket->call, refusal);
    } else {
        sessions_call(socket->server->sessions, socket->id.text, &socket->call);
    }
}

static void start_next(Socket *socket) {
    Letter letter = socket->inbox.items[0];
    array_splice(&socket->inbox.any, sizeof(Letter), 0, 1, 0);
    const Limits *limits = &socket->server->engine->limits;
    Error refusal = {0};
    if (socket->only_watches) {
        error_set(&refusal, ERROR_FORBIDDEN, "a signed link that names no player only watches");
    } else if (letter.is_too_soon) {
        LIMIT_CHECK(limits, message_rate, limits->message_rate + 1, &refusal);
    }
    start_step(socket, letter.body, &refusal);
}

static void release_keys(Socket *socket) {
    static const char RELEASE[] = "{\"commands\":[{\"do\":\"input\",\"release\":true}]}";
    Blob *body = blob_copy(RELEASE, strlen(RELEASE));
    Error refusal = {0};
    if (!body) {
        error_no_memory(&refusal);
    }
    if (!socket->is_releasing) {
        LIST_INSERT_HEAD(&socket->server->sessions->releasing, socket, among_releasing);
    }
    socket->is_releasing = true;
    socket->releases_left--;
    start_step(socket, body, &refusal);
}

static void say_farewell(Socket *socket) {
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
    Server *server = socket->server;
    loop_stop_timer(server->loop, &socket->retry);
    if (socket->is_releasing) {
        LIST_REMOVE(socket, among_releasing);
    }
    websocket_free(&socket->web);
    ARRAY_FREE(&socket->inbox);
    buffer_free(&socket->out);
    errors_free(&socket->ending);
    params_free(&socket->params);
    mem_free(socket);
    server_close_stream(server);
    server_release(server);
}

static void stop_feed(Socket *socket) {
    if (socket->feed && !socket->is_stopping) {
        socket->is_stopping = true;
        feed_stop(socket->feed);
    }
}

// Does whatever is next. What has been received is applied even if its sender has gone.
static void proceed(Socket *socket) {
    if (!socket->is_stepping && socket->inbox.count) {
        start_next(socket);
    }
    websocket_pause(&socket->web, socket->inbox.count > 0);
    if (socket->is_stepping) {
        return;
    }
    if (socket->is_connected) {
        if (!socket->feed) {
            say_farewell(socket);
        }
    } else if (socket->releases_left) {
        if (!socket->retry.is_running) {
            release_keys(socket);
        }
    } else if (!socket->feed) {
        destroy(socket);
    }
}

static void on_retry(Timer *timer) {
    proceed(CONTAINER_OF(timer, Socket, retry));
}

static bool takes_allowance(Socket *socket) {
    double rate = (double)socket->server->engine->limits.message_rate;
    int64_t now = clock_ns();
    double earned = rate * (double)(now - socket->allowance_ns) / SECOND_NS;
    socket->allowance = maths_min(rate, socket->allowance + earned);
    socket->allowance_ns = now;
    bool has_one = socket->allowance >= 1;
    socket->allowance -= has_one;
    return has_one;
}

static void on_message(WebSocket *web, const void *bytes, size_t size) {
    Socket *socket = CONTAINER_OF(web, Socket, web);
    if (!socket->feed) {
        return;
    }
    Letter letter = {blob_copy(size ? bytes : "", size),
                     socket->params.player && !takes_allowance(socket)};
    if (!letter.body || !ARRAY_PUSH(&socket->inbox, letter)) {
        blob_release(letter.body);
        websocket_close(web, CLOSE_FAILURE);
    }
    proceed(socket);
}

static void on_room(WebSocket *web) {
    Socket *socket = CONTAINER_OF(web, Socket, web);
    if (socket->feed && !socket->is_stopping) {
        feed_resume(socket->feed);
    }
}

static void on_closed(WebSocket *web) {
    Socket *socket = CONTAINER_OF(web, Socket, web);
    socket->is_connected = false;
    stop_feed(socket);
    proceed(socket);
}

static void on_gone(void *user) {
    stop_feed(user);
}

// The player's earlier sockets have their last try now, before this one can press a key.
static void hurry_releases(const Socket *socket) {
    Socket *old;
    LIST_FOREACH(old, &socket->server->sessions->releasing, among_releasing) {
        if (strcmp(old->id.text, socket->id.text) != 0 ||
            strcmp(old->params.player, socket->params.player) != 0) {
            continue;
        }
        if (old->retry.is_running) {
            loop_stop_timer(old->server->loop, &old->retry);
            release_keys(old);
        }
        old->releases_left = 0;
    }
}

static bool on_begin(Sink *sink, const Document *document, const Range *range, Error *err) {
    (void)document, (void)range, (void)err;
    Socket *socket = CONTAINER_OF(sink, Socket, sink);
    Request *request = socket->request;
    request->on_gone = NULL;
    socket->request = NULL;
    socket->is_connected = true;
    if (socket->params.player) {
        socket->releases_left = RELEASE_TRIES;
        hurry_releases(socket);
    }
    websocket_accept(&socket->web, request);
    return true;
}

static bool on_item(Sink *sink, Item *item) {
    Socket *socket = CONTAINER_OF(sink, Socket, sink);
    begin_message(socket, "state", NULL);
    buffer_add_char(&socket->out, ',');
    buffer_add(&socket->out, item->state->bytes + 1, item->state->size - 1);
    websocket_send_text(&socket->web, &socket->out);
    if (item->picture.bytes.size) {
        websocket_send_binary(&socket->web, &item->picture.bytes);
    }
    return websocket_has_room(&socket->web);
}

static void on_end(Sink *sink, const Errors *errors) {
    Socket *socket = CONTAINER_OF(sink, Socket, sink);
    socket->feed = NULL;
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

static bool start(Socket *socket, Request *request, Error *err) {
    const char *player = request->params.player;
    *socket =
        (Socket){.web = {.on_message = on_message, .on_room = on_room, .on_closed = on_closed},
                 .sink = {.begin = on_begin, .put = on_item, .end = on_end},
                 .server = request->server,
                 .request = request,
                 .params.uses = USE_SOCKET,
                 .only_watches = request->is_signed && !player,
                 .returned.run = on_returned,
                 .retry.fire = on_retry};
    snprintf(socket->id.text, sizeof socket->id.text, "%s", request->id);
    if (player) {
        socket->params.player = arena_string(&socket->params.arena, player, strlen(player));
    }
    FeedDesc desc = {.source = &SOURCE_SESSION,
                     .sink = &socket->sink,
                     .states = true,
                     .pictures = request->params.frames,
                     .after_tick = -1};
    return (websocket_init(&socket->web, request->server, err) &&
            (!player || socket->params.player) && (socket->feed = feed_start(request, &desc))) ||
           error_no_memory(err);
}

void session_socket_route(Request *request) {
    Server *server = request->server;
    Error err;
    if (!websocket_check(request, &err) || !server_open_stream(server, &err)) {
        reply_error(request, &err);
        return;
    }
    Socket *socket = MEM_NEW(Socket);
    if (!socket) {
        server_close_stream(server);
        error_no_memory(&err);
        reply_error(request, &err);
        return;
    }
    server_hold(server);
    if (start(socket, request, &err)) {
        request->on_gone = on_gone;
        request->user = socket;
    } else {
        reply_error(request, &err);
        destroy(socket);
    }
}
