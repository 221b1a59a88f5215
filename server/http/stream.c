#include "server/http/stream.h"

#include "server/http/exchange.h"

enum { LIVE_ROOM = 64 << 10, FAST_ROOM = 512 << 10, BLOCK_BYTES = 32 << 10 };

void stream_begin(Request *request, const char *media_type, bool is_live,
                  void (*on_room)(void *user)) {
    Exchange *exchange = exchange_of(request);
    exchange->is_stream = true;
    exchange->outbox =
        (Outbox){.room = is_live ? LIVE_ROOM : FAST_ROOM, .is_open = true, .on_room = on_room};
    // Left to itself, the kernel takes megabytes from us for a client that reads nothing.
    connection_set_option(exchange->connection, TCP_NOTSENT_LOWAT, is_live ? LIVE_ROOM : 0);
    reply_header(request, "X-Accel-Buffering", "no");
    reply_deliver(exchange, MHD_HTTP_OK, media_type);
}

void stream_answer_head(Request *request, const char *media_type) {
    exchange_of(request)->is_stream = true;
    reply_deliver(exchange_of(request), MHD_HTTP_OK, media_type);
}

static void fail_for_memory(Exchange *exchange) {
    exchange->error = ERROR_MEMORY;
    exchange->outbox.has_failed = true;
}

void stream_write(Request *request, Rope *bytes) {
    Exchange *exchange = exchange_of(request);
    Outbox *outbox = &exchange->outbox;
    if (!outbox->has_failed && !rope_append_rope(&outbox->rope, bytes)) {
        fail_for_memory(exchange);
    }
    rope_free(bytes);
    exchange_resume(exchange);
}

void stream_write_buffer(Request *request, Buffer *bytes) {
    Rope rope = {0};
    if (!rope_append(&rope, blob_from_buffer(bytes))) {
        fail_for_memory(exchange_of(request));
    }
    stream_write(request, &rope);
}

bool stream_has_room(Request *request) {
    Outbox *outbox = &exchange_of(request)->outbox;
    outbox->is_full |= outbox->rope.size - outbox->offset >= outbox->room;
    return !outbox->is_full;
}

void stream_end(Request *request, ErrorCode error) {
    Exchange *exchange = exchange_of(request);
    exchange->outbox.is_open = false;
    if (error && !exchange->outbox.has_failed) {
        exchange->outbox.has_failed = true;
        exchange->error = error;
    }
    exchange_resume(exchange);
    exchange_let_go(exchange);
}

// Moves up to `most` bytes from the front of the outbox.
static size_t take(Outbox *outbox, char *out, size_t most) {
    Rope *rope = &outbox->rope;
    size_t size = 0;
    uint32_t finished = 0;
    while (size < most && finished < rope->pieces.count) {
        Blob *piece = rope->pieces.items[finished];
        size_t left = piece->size - outbox->offset, part = left < most - size ? left : most - size;
        memcpy(out + size, piece->bytes + outbox->offset, part);
        size += part;
        outbox->offset += part;
        if (part == left) {
            outbox->offset = 0;
            finished++;
        }
    }
    rope_drop(rope, finished);
    outbox->sent += size;
    return size;
}

// Without chunks, a connection that just closes would look like a stream that has finished.
static void reset_connection(const Connection *connection) {
    // Connecting to nothing sends the reset at once, before libmicrohttpd can close in good order.
    struct sockaddr nothing = {.sa_family = AF_UNSPEC};
    (void)connect(connection->hang_up.fd, &nothing, sizeof nothing);
}

static ssize_t on_writable(void *user, uint64_t position, char *out, size_t most) {
    (void)position;
    Exchange *exchange = user;
    Outbox *outbox = &exchange->outbox;
    size_t size = take(outbox, out, most);
    if (outbox->is_open && outbox->is_full &&
        outbox->rope.size - outbox->offset <= outbox->room / 2) {
        outbox->is_full = false;
        outbox->on_room(exchange->request.user);
    }
    // Bytes from a call that also suspends would be held back until the resume.
    if (size) {
        return (ssize_t)size;
    }
    if (outbox->has_failed) {
        if (exchange->is_http_1_0) {
            reset_connection(exchange->connection);
        }
        return MHD_CONTENT_READER_END_WITH_ERROR;
    }
    if (!outbox->is_open) {
        return MHD_CONTENT_READER_END_OF_STREAM;
    }
    exchange_suspend(exchange);
    return 0;
}

struct MHD_Response *stream_create_response(Exchange *exchange) {
    struct MHD_Response *response = MHD_create_response_from_callback(MHD_SIZE_UNKNOWN, BLOCK_BYTES,
                                                                      on_writable, exchange, NULL);
    // libmicrohttpd 0.9.75 would send a closing chunk even after a HEAD.
    if (response && exchange->request.is_head) {
        MHD_set_response_options(response, MHD_RF_HTTP_VERSION_1_0_ONLY, MHD_RO_END);
    }
    return response;
}
