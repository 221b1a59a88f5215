#include "clients/cli/load/players/socket.h"

#include "clients/cli/load/events.h"

#include <nettle/base64.h>
#include <poll.h>
#include <stdlib.h>
#include <wslay/wslay.h>

enum { HEAD_BYTES_MAX = 16 << 10, MESSAGE_BYTES_MAX = 256 << 20, INFLATE_BYTES = 16 << 10 };

static ssize_t outcome_of(ClientSocket *socket, CURLcode result, size_t size) {
    if (result == CURLE_OK && size) {
        return (ssize_t)size;
    }
    wslay_event_set_error(socket->frames, result == CURLE_AGAIN ? WSLAY_ERR_WOULDBLOCK
                                                                : WSLAY_ERR_CALLBACK_FAILURE);
    return -1;
}

static ssize_t on_receive(wslay_event_context_ptr frames, uint8_t *bytes, size_t size, int flags,
                          void *user) {
    (void)frames, (void)flags;
    ClientSocket *socket = user;
    CURLcode result = curl_easy_recv(socket->easy, bytes, size, &size);
    socket->bytes += result ? 0 : size;
    return outcome_of(socket, result, size);
}

static ssize_t on_send(wslay_event_context_ptr frames, const uint8_t *bytes, size_t size, int flags,
                       void *user) {
    (void)frames, (void)flags;
    ClientSocket *socket = user;
    CURLcode result = curl_easy_send(socket->easy, bytes, size, &size);
    return outcome_of(socket, result, size);
}

static int on_mask(wslay_event_context_ptr frames, uint8_t *bytes, size_t size, void *user) {
    (void)frames, (void)user;
    arc4random_buf(bytes, size);
    return 0;
}

static bool add_inflated(ClientSocket *socket, const uint8_t *bytes, size_t size) {
    z_stream *inflater = &socket->inflater;
    inflater->next_in = (Bytef *)bytes; // zlib's input is not declared const.
    inflater->avail_in = (uInt)size;
    do {
        inflater->next_out = (Bytef *)buffer_room(&socket->text, INFLATE_BYTES);
        inflater->avail_out = INFLATE_BYTES;
        int result = inflater->next_out ? inflate(inflater, Z_SYNC_FLUSH) : Z_MEM_ERROR;
        if ((result != Z_OK && result != Z_BUF_ERROR) || socket->text.size > MESSAGE_BYTES_MAX) {
            return false;
        }
        socket->text.size += INFLATE_BYTES - inflater->avail_out;
    } while (!inflater->avail_out);
    return true;
}

static void on_message(wslay_event_context_ptr frames,
                       const struct wslay_event_on_msg_recv_arg *message, void *user) {
    (void)frames;
    static const uint8_t FLUSH[] = {0, 0, 0xFF, 0xFF}; // RFC 7692 leaves it off each message.
    ClientSocket *socket = user;
    buffer_clear(&socket->text);
    if (wslay_get_rsv1(message->rsv)) {
        socket->has_failed |= !add_inflated(socket, message->msg, message->msg_length) ||
                              !add_inflated(socket, FLUSH, sizeof FLUSH);
    } else if (message->opcode == WSLAY_TEXT_FRAME) {
        buffer_add(&socket->text, message->msg, message->msg_length);
    }
    socket->has_failed |= socket->text.failed || message->opcode == WSLAY_CONNECTION_CLOSE;
    if (message->opcode == WSLAY_TEXT_FRAME && !socket->has_failed) {
        socket->on_text(socket, buffer_string(&socket->text));
    }
}

static void write_handshake(const ClientSocketDesc *desc, Buffer *out) {
    const char *scheme_end = strstr(desc->url, "://");
    const char *host = scheme_end ? scheme_end + 3 : desc->url, *path = host + strcspn(host, "/");
    const char *user_end = memrchr(host, '@', (size_t)(path - host));
    host = user_end ? user_end + 1 : host;
    uint8_t nonce[16];
    char key[BASE64_ENCODE_RAW_LENGTH(sizeof nonce) + 1] = {0};
    arc4random_buf(nonce, sizeof nonce);
    base64_encode_raw(key, sizeof nonce, nonce);
    buffer_printf(out,
                  "GET %s HTTP/1.1\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                  "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: %s\r\n",
                  path, key);
    bool has_host = false;
    for (const struct curl_slist *header = desc->headers; header; header = header->next) {
        has_host |= curl_strnequal(header->data, "Host:", 5);
        buffer_printf(out, "%s\r\n", header->data);
    }
    if (!has_host) {
        buffer_printf(out, "Host: %.*s\r\n", (int)(path - host), host);
    }
    buffer_add_string(out, desc->offers_deflate
                               ? "Sec-WebSocket-Extensions: permessage-deflate\r\n\r\n"
                               : "\r\n");
}

static bool wait_until(const ClientSocket *socket, short events, int64_t deadline_ns) {
    int64_t ms = (deadline_ns - clock_ns()) / 1000000;
    return ms > 0 && poll(&(struct pollfd){.fd = socket->fd, .events = events}, 1, (int)ms) > 0;
}

static bool send_all(ClientSocket *socket, const Buffer *bytes, int64_t deadline_ns) {
    for (size_t at = 0, sent; at < bytes->size; at += sent) {
        sent = 0;
        CURLcode result = curl_easy_send(socket->easy, bytes->bytes + at, bytes->size - at, &sent);
        if (result && !(result == CURLE_AGAIN && wait_until(socket, POLLOUT, deadline_ns))) {
            return false;
        }
    }
    return !bytes->failed;
}

// One at a time, since what follows the answer's head is wslay's to read.
static bool receive_byte(ClientSocket *socket, int64_t deadline_ns) {
    char byte;
    size_t size = 0;
    CURLcode result;
    do {
        result = curl_easy_recv(socket->easy, &byte, 1, &size);
    } while (result == CURLE_AGAIN && wait_until(socket, POLLIN, deadline_ns));
    buffer_add(&socket->text, &byte, result ? 0 : size);
    return !result && size && !socket->text.failed && socket->text.size < HEAD_BYTES_MAX;
}

static const char *shake_hands(ClientSocket *socket, const ClientSocketDesc *desc) {
    int64_t deadline_ns = clock_ns() + desc->timeout_ms * 1000000;
    Buffer *text = &socket->text;
    write_handshake(desc, text);
    bool ok = send_all(socket, text, deadline_ns);
    buffer_clear(text);
    while (ok && (text->size < 4 || memcmp(text->bytes + text->size - 4, "\r\n\r\n", 4) != 0)) {
        ok = receive_byte(socket, deadline_ns);
    }
    const char *head = buffer_string(text), *length = strcasestr(head, "\nContent-Length:");
    socket->status = ok ? strtol(head + strcspn(head, " "), NULL, 10) : 0;
    socket->inflates = socket->status == 101 && strcasestr(head, "permessage-deflate");
    size_t body_size =
        ok && length && socket->status != 101 ? strtoul(strchr(length, ':') + 1, NULL, 10) : 0;
    buffer_clear(text);
    while (text->size < body_size && receive_byte(socket, deadline_ns)) {
    }
    return socket->status == 101 ? NULL
           : ok                  ? "the handshake was refused"
                                 : "the handshake got no answer";
}

const char *client_socket_open(ClientSocket *socket, const ClientSocketDesc *desc) {
    static const struct wslay_event_callbacks CALLBACKS = {.recv_callback = on_receive,
                                                           .send_callback = on_send,
                                                           .genmask_callback = on_mask,
                                                           .on_msg_recv_callback = on_message};
    CURL *easy = socket->easy = curl_easy_init();
    if (!easy || wslay_event_context_client_init(&socket->frames, &CALLBACKS, socket) != 0) {
        socket->frames = NULL;
        return "out of memory";
    }
    curl_easy_setopt(easy, CURLOPT_URL, desc->url);
    curl_easy_setopt(easy, CURLOPT_CONNECT_ONLY, 1L);
    curl_easy_setopt(easy, CURLOPT_HTTP_VERSION, (long)CURL_HTTP_VERSION_1_1);
    curl_easy_setopt(easy, CURLOPT_HTTPPROXYTUNNEL, 1L);
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_CONNECTTIMEOUT_MS, desc->timeout_ms);
    CURLcode result = curl_easy_perform(easy);
    if (result || (result = curl_easy_getinfo(easy, CURLINFO_ACTIVESOCKET, &socket->fd))) {
        return curl_easy_strerror(result);
    }
    const char *failure = shake_hands(socket, desc);
    wslay_event_config_set_max_recv_msg_length(socket->frames, MESSAGE_BYTES_MAX);
    wslay_event_config_set_allowed_rsv_bits(socket->frames, socket->inflates ? WSLAY_RSV1_BIT : 0);
    return socket->inflates && inflateInit2(&socket->inflater, -MAX_WBITS) != Z_OK ? "out of memory"
                                                                                   : failure;
}

bool client_socket_send(ClientSocket *socket, const char *text, size_t size) {
    struct wslay_event_msg message = {WSLAY_TEXT_FRAME, (const uint8_t *)text, size};
    return wslay_event_queue_msg(socket->frames, &message) == 0 &&
           wslay_event_send(socket->frames) == 0;
}

bool client_socket_pump(ClientSocket *socket) {
    return wslay_event_recv(socket->frames) == 0 && wslay_event_send(socket->frames) == 0 &&
           !socket->has_failed && wslay_event_want_read(socket->frames);
}

void client_socket_close(ClientSocket *socket) {
    if (socket->inflates) {
        inflateEnd(&socket->inflater);
    }
    wslay_event_context_free(socket->frames);
    curl_easy_cleanup(socket->easy);
    buffer_free(&socket->text);
    *socket = (ClientSocket){.bytes = socket->bytes};
}
