// The client's end of a WebSocket: wslay's frames over libcurl's connection, which brings TLS.
#pragma once

#include "core/base/buffer.h"

#include <curl/curl.h>
#include <zlib.h>

// The owner sets `on_text`, and leaves the rest zero. It must not move while it is open.
typedef struct ClientSocket {
    void (*on_text)(struct ClientSocket *socket, const char *text); // Ends with a NUL.

    int fd;         // Call client_socket_pump when this is readable.
    uint64_t bytes; // Received as frames, and so after compression.
    long status;    // Of the handshake; 0 if there was no answer.
    Buffer text;    // The last message. After a failed handshake, the answer's body.

    CURL *easy;
    struct wslay_event_context *frames;
    z_stream inflater;
    bool inflates, has_failed;
} ClientSocket;

typedef struct ClientSocketDesc {
    const char *url; // With http or https.
    const struct curl_slist *headers;
    bool offers_deflate;
    long timeout_ms;
} ClientSocketDesc;

// Waits for the handshake. Returns NULL, or why it failed. Call client_socket_close either way.
const char *client_socket_open(ClientSocket *socket, const ClientSocketDesc *desc);
// These never wait, and are false once the socket is closed or broken.
bool client_socket_send(ClientSocket *socket, const char *text, size_t size);
bool client_socket_pump(ClientSocket *socket);  // Receives what has come, and sends what is left.
void client_socket_close(ClientSocket *socket); // Accepts one that is closed.
