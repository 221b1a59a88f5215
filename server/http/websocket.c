#include "server/http/websocket.h"

#include "core/base/text/utf8.h"

#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <nettle/base64.h>
#include <nettle/sha1.h>
#include <string.h>
#include <sys/epoll.h>
#include <sys/socket.h>
#include <wslay/wslay.h>

enum {
    KEY_LENGTH = 24,          // Sixteen bytes in base64.
    BACKLOG_BYTES = 32 << 10, // With more than this unsent there is no room, here or in the kernel.
    BACKLOG_MESSAGES = 256,
    READ_BYTES = 64 << 10, // In one go, before other connections have their turn.
    PING_MS = 15000,
    CLOSE_WAIT_MS = 1000, // For the other side to answer a close.
    LINGER_MS = 5000,     // For it to finish sending a message that has been refused.
};

static const char KEY_SUFFIX[] = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"; // RFC 6455, section 1.3.

static bool header_has(const Request *request, const char *name, const char *token) {
    const char *value = request_header(request, name);
    return value && strcasestr(value, token);
}

bool websocket_check(Request *request, Error *err) {
    const char *key = request_header(request, "Sec-WebSocket-Key");
    const char *version = request_header(request, "Sec-WebSocket-Version");
    if (request->is_head || !header_has(request, "Upgrade", "websocket") ||
        !header_has(request, "Connection", "upgrade")) {
        return error_set(err, ERROR_REQUEST, "this route is a WebSocket: it needs an upgrade");
    }
    if (!version || strcmp(version, "13") != 0) {
        reply_header(request, "Sec-WebSocket-Version", "13");
        return error_set(err, ERROR_REQUEST, "expected Sec-WebSocket-Version: 13");
    }
    return (key && strlen(key) == KEY_LENGTH) ||
           error_set(err, ERROR_REQUEST, "expected 16 bytes in base64 as Sec-WebSocket-Key");
}

static bool is_backed_up(const WebSocket *socket) {
    return wslay_event_get_queued_msg_length(socket->context) > BACKLOG_BYTES ||
           wslay_event_get_queued_msg_count(socket->context) > BACKLOG_MESSAGES;
}

// Whatever is read may need an answer, so one who does not take answers is not read.
static bool wants_to_read(const WebSocket *socket) {
    return wslay_event_want_read(socket->context) &&
           (socket->is_closing || (!socket->is_paused && !is_backed_up(socket)));
}

static ssize_t refuse(WebSocket *socket, bool is_passing) {
    wslay_event_set_error(socket->context,
                          is_passing ? WSLAY_ERR_WOULDBLOCK : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t read_bytes(wslay_event_context_ptr context, uint8_t *out, size_t size, int flags,
                          void *user) {
    (void)context, (void)flags;
    WebSocket *socket = user;
    size_t early = socket->early.size - socket->early_at;
    if (early) {
        size = size < early ? size : early;
        memcpy(out, socket->early.bytes + socket->early_at, size);
        socket->early_at += size;
        return (ssize_t)size;
    }
    if (!socket->may_read || !wants_to_read(socket)) {
        return refuse(socket, true);
    }
    ssize_t got = recv(socket->connection.fd, out, size, 0);
    if (got <= 0) {
        return refuse(socket, got < 0 && (errno == EAGAIN || errno == EINTR));
    }
    socket->heard_ns = clock_ns();
    bool has_more = (size_t)got == size && size < socket->may_read;
    socket->may_read = has_more ? socket->may_read - size : 0;
    return got;
}

static ssize_t write_bytes(wslay_event_context_ptr context, const uint8_t *bytes, size_t size,
                           int flags, void *user) {
    (void)context;
    WebSocket *socket = user;
    int more = flags & WSLAY_MSG_MORE ? MSG_MORE : 0;
    ssize_t sent = send(socket->connection.fd, bytes, size, MSG_NOSIGNAL | more);
    return sent >= 0 ? sent : refuse(socket, errno == EAGAIN || errno == EINTR);
}

// The other side has agreed to compress each message by itself, so nothing is kept between them.
static void take_deflated(WebSocket *socket, const struct wslay_event_on_msg_recv_arg *message) {
    Buffer plain = {0};
    Error err;
    if (!deflate_read_message(message->msg, message->msg_length,
                              (size_t)socket->limits->message_bytes, &plain, &err)) {
        websocket_close(socket, err.code == ERROR_TOO_LARGE ? CLOSE_TOO_LARGE
                                : err.code == ERROR_MEMORY  ? CLOSE_FAILURE
                                                            : CLOSE_BAD_DATA);
    } else if (message->opcode == WSLAY_TEXT_FRAME &&
               utf8_valid_size(plain.bytes, plain.size) != plain.size) {
        websocket_close(socket, CLOSE_BAD_DATA);
    } else {
        // It counts as read, so that small messages that inflate get no longer a turn.
        socket->may_read -= plain.size < socket->may_read ? plain.size : socket->may_read;
        socket->on_message(socket, plain.bytes, plain.size);
    }
    buffer_free(&plain);
}

static void take_message(wslay_event_context_ptr context,
                         const struct wslay_event_on_msg_recv_arg *message, void *user) {
    (void)context;
    WebSocket *socket = user;
    if (wslay_is_ctrl_frame(message->opcode) || socket->is_closing) {
        return;
    }
    if (wslay_get_rsv1(message->rsv)) {
        take_deflated(socket, message);
    } else {
        socket->on_message(socket, message->msg, message->msg_length);
    }
}

static void shut(WebSocket *socket) {
    Loop *loop = socket->loop;
    loop_stop_timer(loop, &socket->flush);
    loop_stop_timer(loop, &socket->keepalive);
    if (socket->is_open) {
        loop_watch(loop, &socket->watch, 0);
        upgraded_close(&socket->connection);
    }
    socket->is_open = false;
    socket->is_closing = true;
    socket->on_closed(socket);
}

// Closing with bytes unread would reset the connection, and the other side would lose the close
// frame that tells it why. So it is read until it hangs up, or LINGER_MS have passed.
static void linger(WebSocket *socket) {
    char unread[16 << 10];
    ssize_t got = recv(socket->connection.fd, unread, sizeof unread, 0);
    if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR) ||
        (socket->watch.events != EPOLLIN && !loop_watch(socket->loop, &socket->watch, EPOLLIN))) {
        shut(socket);
    } else if (!socket->is_lingering) {
        socket->is_lingering = socket->is_closing = true;
        shutdown(socket->connection.fd, SHUT_WR);
        loop_start_timer_in(socket->loop, &socket->keepalive, LINGER_MS);
    }
}

static void pump(WebSocket *socket, bool is_readable) {
    wslay_event_context_ptr context = socket->context;
    socket->may_read = is_readable ? READ_BYTES : 0;
    socket->is_broken |= is_readable && wslay_event_recv(context) != 0;
    socket->is_broken = socket->is_broken || wslay_event_send(context) != 0;
    // wslay sends a close ahead of whatever is queued, so it gets one only when nothing is.
    if (!socket->is_broken && socket->close_code && !wslay_event_want_write(context)) {
        wslay_event_queue_close(context, (uint16_t)socket->close_code, NULL, 0);
        socket->close_code = 0;
        socket->is_broken = wslay_event_send(context) != 0;
    }
    uint32_t events =
        (wants_to_read(socket) ? EPOLLIN : 0) | (wslay_event_want_write(context) ? EPOLLOUT : 0);
    bool is_over = !wslay_event_want_read(context) && !wslay_event_want_write(context);
    if (is_over && !socket->is_broken && !wslay_event_get_close_received(context)) {
        linger(socket);
    } else if (socket->is_broken || is_over ||
               (events != socket->watch.events &&
                !loop_watch(socket->loop, &socket->watch, events))) {
        shut(socket);
    } else if (socket->was_full && !is_backed_up(socket)) {
        socket->was_full = false;
        socket->on_room(socket);
    }
}

static void on_ready(Watch *watch, uint32_t events) {
    WebSocket *socket = CONTAINER_OF(watch, WebSocket, watch);
    socket->is_broken |= (events & (EPOLLERR | EPOLLHUP)) && !wants_to_read(socket);
    pump(socket, events & ~(uint32_t)EPOLLOUT);
}

static void on_flush(Timer *timer) {
    pump(CONTAINER_OF(timer, WebSocket, flush), false);
}

// What is queued in one turn of the loop goes out together, and nothing is called back meanwhile.
static void flush_soon(WebSocket *socket) {
    if (socket->is_open && !socket->flush.is_running) {
        loop_start_timer(socket->loop, &socket->flush, 0);
    }
}

static int64_t ping_ms(const WebSocket *socket) {
    int64_t wait_ms = socket->limits->wait_ms;
    return wait_ms < PING_MS ? wait_ms : PING_MS;
}

static void start_keepalive(WebSocket *socket) {
    int64_t ms = socket->is_closing ? CLOSE_WAIT_MS : ping_ms(socket);
    if (socket->is_open) {
        loop_start_timer_in(socket->loop, &socket->keepalive, ms);
    }
}

static void queue(WebSocket *socket, uint8_t opcode, uint8_t reserved, const void *bytes,
                  size_t size) {
    if (!socket->is_closing) {
        struct wslay_event_msg message = {opcode, bytes, size};
        socket->is_broken |=
            wslay_event_queue_msg_ex(socket->context, &message, reserved) == WSLAY_ERR_NOMEM;
        flush_soon(socket);
    }
}

static void on_keepalive(Timer *timer) {
    WebSocket *socket = CONTAINER_OF(timer, WebSocket, keepalive);
    int64_t timeout_ms = ping_ms(socket) + socket->limits->wait_ms;
    socket->heard_ns = socket->is_paused ? clock_ns() : socket->heard_ns;
    if (socket->is_closing || clock_ns() >= socket->heard_ns + timeout_ms * MS_NS) {
        shut(socket);
        return;
    }
    queue(socket, WSLAY_PING, WSLAY_RSV_NONE, NULL, 0);
    start_keepalive(socket);
}

bool websocket_init(WebSocket *socket, const Request *request, Error *err) {
    static const struct wslay_event_callbacks CALLBACKS = {.recv_callback = read_bytes,
                                                           .send_callback = write_bytes,
                                                           .on_msg_recv_callback = take_message};
    socket->loop = request->loop;
    socket->limits = &request->config->limits;
    socket->flush.fire = on_flush;
    socket->keepalive.fire = on_keepalive;
    if (wslay_event_context_server_init(&socket->context, &CALLBACKS, socket) != 0) {
        socket->context = NULL;
        return error_no_memory(err);
    }
    socket->deflate = negotiate_deflate(request_header(request, "Sec-WebSocket-Extensions"));
    if (socket->deflate.is_agreed) {
        wslay_event_config_set_allowed_rsv_bits(socket->context, WSLAY_RSV1_BIT);
    }
    wslay_event_config_set_max_recv_msg_length(socket->context,
                                               (uint64_t)socket->limits->message_bytes);
    return true;
}

void websocket_free(WebSocket *socket) {
    wslay_event_context_free(socket->context);
    buffer_free(&socket->early);
}

static void upgraded(void *user, const Upgraded *connection, const char *extra, size_t size) {
    WebSocket *socket = user;
    if (!connection) {
        shut(socket);
        return;
    }
    socket->connection = *connection;
    socket->watch = (Watch){.ready = on_ready, .fd = connection->fd};
    socket->is_open = true;
    socket->heard_ns = clock_ns();
    // Otherwise the kernel would hold seconds of states for a slow reader, who should skip them.
    setsockopt(connection->fd, IPPROTO_TCP, TCP_NOTSENT_LOWAT, &(int){BACKLOG_BYTES}, sizeof(int));
    if (size) {
        buffer_add(&socket->early, extra, size);
    }
    socket->is_broken |= socket->early.failed;
    start_keepalive(socket);
    pump(socket, true);
}

void websocket_accept(WebSocket *socket, Request *request) {
    struct sha1_ctx sha1;
    uint8_t digest[SHA1_DIGEST_SIZE];
    char proof[BASE64_ENCODE_RAW_LENGTH(SHA1_DIGEST_SIZE) + 1] = "";
    sha1_init(&sha1);
    sha1_update(&sha1, KEY_LENGTH, (const uint8_t *)request_header(request, "Sec-WebSocket-Key"));
    sha1_update(&sha1, strlen(KEY_SUFFIX), (const uint8_t *)KEY_SUFFIX);
    sha1_digest(&sha1, sizeof digest, digest);
    base64_encode_raw(proof, sizeof digest, digest);
    reply_header(request, "Upgrade", "websocket");
    reply_header(request, "Sec-WebSocket-Accept", "%s", proof);
    if (socket->deflate.is_agreed) {
        reply_header(request, "Sec-WebSocket-Extensions",
                     "permessage-deflate; client_no_context_takeover%s%s",
                     socket->deflate.is_alone ? "; server_no_context_takeover" : "",
                     socket->deflate.names_window ? "; server_max_window_bits=15" : "");
    }
    reply_upgrade(request, upgraded, socket);
}

static void drop(WebSocket *socket) {
    socket->is_broken = true;
    flush_soon(socket);
}

void websocket_send_text(WebSocket *socket, const Buffer *text) {
    if (text->failed) {
        drop(socket);
    } else {
        queue(socket, WSLAY_TEXT_FRAME, WSLAY_RSV_NONE, text->bytes, text->size);
    }
}

void websocket_send_deflated(WebSocket *socket, const Deflated *text) {
    enum { IMPLIED_BYTES = 4 }; // The 00 00 FF FF that ends every message.
    queue(socket, WSLAY_TEXT_FRAME, WSLAY_RSV1_BIT, text->bytes, text->size - IMPLIED_BYTES);
}

void websocket_send_binary(WebSocket *socket, const Rope *bytes) {
    Blob *whole = rope_flatten(bytes);
    if (whole) {
        queue(socket, WSLAY_BINARY_FRAME, WSLAY_RSV_NONE, whole->bytes, whole->size);
    } else {
        drop(socket);
    }
    blob_release(whole);
}

void websocket_close(WebSocket *socket, int code) {
    if (!socket->is_closing) {
        socket->is_closing = true;
        socket->close_code = code;
        start_keepalive(socket);
        flush_soon(socket);
    }
}

bool websocket_has_room(WebSocket *socket) {
    socket->was_full = socket->was_full || is_backed_up(socket);
    return !socket->was_full;
}

void websocket_pause(WebSocket *socket, bool is_paused) {
    if (socket->is_paused != is_paused) {
        socket->is_paused = is_paused;
        flush_soon(socket);
    }
}
