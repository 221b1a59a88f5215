// The server's end of a WebSocket, on wslay: the handshake, back-pressure, pings and deadlines.
// For the I/O thread. No function here calls back before it returns.
#pragma once

#include "server/http/compression/deflate.h"
#include "server/http/compression/negotiate.h"
#include "server/http/request.h"

// Embedded in its owner, who sets the first three members and leaves the rest zero.
typedef struct WebSocket {
    void (*on_message)(struct WebSocket *socket, const void *bytes, size_t size);
    void (*on_room)(struct WebSocket *socket);   // After websocket_has_room has said no.
    void (*on_closed)(struct WebSocket *socket); // The last call: it may now be freed.

    DeflateTerms deflate; // From websocket_init on.
    Loop *loop;
    const Limits *limits;
    struct wslay_event_context *context;
    Upgraded connection;
    Watch watch;
    Timer flush, keepalive;
    Buffer early; // What arrived behind the request.
    size_t early_at, may_read;
    int64_t heard_ns;
    int close_code; // Still to be sent, or 0.
    bool is_open, is_paused, was_full, is_closing, is_broken;
    bool is_lingering; // All is sent, and what the other side still sends is thrown away.
} WebSocket;

enum {
    CLOSE_NORMAL = 1000,
    CLOSE_GOING_AWAY = 1001,
    CLOSE_BAD_DATA = 1007,
    CLOSE_TOO_LARGE = 1009,
    CLOSE_FAILURE = 1011,
};

bool websocket_check(Request *request, Error *err); // Whether it asks for an upgrade that we know.
bool websocket_init(WebSocket *socket, const Request *request, Error *err);
void websocket_free(WebSocket *socket); // Before websocket_accept, or after `on_closed`.
// Answers the request. `on_closed` follows sooner or later.
void websocket_accept(WebSocket *socket, Request *request);

// These do nothing once it is closing. If memory runs out, the connection is dropped.
void websocket_send_text(WebSocket *socket, const Buffer *text);
// A text, if `deflate` is agreed. The other side's window holds only such messages.
void websocket_send_deflated(WebSocket *socket, const Deflated *text);
void websocket_send_binary(WebSocket *socket, const Rope *bytes);
void websocket_close(WebSocket *socket, int code); // After what has been sent.

bool websocket_has_room(WebSocket *socket);
// While paused it reads no further, though a few messages that it has read may still arrive.
void websocket_pause(WebSocket *socket, bool is_paused);
