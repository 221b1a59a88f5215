// Cuts a stream's bytes into items. Nothing is read ahead, so a slow caller slows the server.
#include "internal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

// Where the next item lies in what has been received.
typedef struct Item {
    size_t start, size;
    int64_t tick, width, height;
    char warning[256];
} Item;

struct FlipbookStream {
    FbTransfer transfer;
    CURLM *multi;
    // Looks for a whole item in the unread bytes.
    bool (*find)(const FlipbookStream *stream, const char *bytes, size_t size, Item *item);
    size_t read;    // How much of the received bytes has been handed out.
    size_t scanned; // How much of the rest is known to hold no line end.
    int64_t width, height;
    bool has_deltas;
    FbText state; // With deltas, the last whole one.
};

static bool find_line(const FlipbookStream *stream, const char *bytes, size_t size, Item *item) {
    item->start = strspn(bytes, "\r\n"); // Heartbeats, and the end of the line before.
    size_t from = stream->scanned > item->start ? stream->scanned : item->start;
    const char *end = memchr(bytes + from, '\n', size - from);
    item->size = end ? (size_t)(end - bytes) - item->start : 0;
    return end != NULL;
}

// What follows the name, up to a carriage return; or NULL.
static const char *part_header(const char *headers, const char *end, const char *name) {
    for (const char *at = headers; (at = memchr(at, '\n', (size_t)(end - at)));) {
        if (strncasecmp(++at, name, strlen(name)) == 0) {
            at += strlen(name);
            return at + strspn(at, " ");
        }
    }
    return NULL;
}

static int64_t part_number(const char *headers, const char *end, const char *name) {
    const char *text = part_header(headers, end, name);
    return text ? strtoll(text, NULL, 10) : -1;
}

static bool find_part(const FlipbookStream *stream, const char *bytes, size_t size, Item *item) {
    (void)stream;
    const char *end = memmem(bytes, size, "\r\n\r\n", 4);
    if (!end) {
        return false;
    }
    *item = (Item){.start = (size_t)(end - bytes) + 4,
                   .size = (size_t)part_number(bytes, end, "Content-Length:"),
                   .tick = part_number(bytes, end, "Flipbook-Tick:"),
                   .width = part_number(bytes, end, "Flipbook-Width:"),
                   .height = part_number(bytes, end, "Flipbook-Height:")};
    const char *warning = part_header(bytes, end, "Flipbook-Warning:");
    if (warning) {
        snprintf(item->warning, sizeof item->warning, "%.*s", (int)strcspn(warning, "\r"), warning);
    }
    return item->size <= size - item->start;
}

static bool find_pixels(const FlipbookStream *stream, const char *bytes, size_t size, Item *item) {
    (void)bytes;
    item->width = stream->width;
    item->height = stream->height;
    item->size = (size_t)stream->width * (size_t)stream->height * 4;
    return item->size <= size;
}

static bool choose_framing(FlipbookStream *stream) {
    const char *type = fb_transfer_header(&stream->transfer, "Content-Type");
    type = type ? type : "";
    stream->width = fb_transfer_number(&stream->transfer, "Flipbook-Width");
    stream->height = fb_transfer_number(&stream->transfer, "Flipbook-Height");
    if (strstr(type, "multipart/")) {
        stream->find = find_part;
    } else if (strstr(type, "ndjson")) {
        stream->find = find_line;
    } else if (!strstr(type, "image/") && stream->width > 0 && stream->height > 0) {
        stream->find = find_pixels;
    }
    return stream->find || fb_fail(stream->transfer.client, "bad-answer",
                                   "an answer of type '%s' cannot be read item by item", type);
}

static FlipbookStream *stream_open(FlipbookClient *client, const FlipbookSource *source,
                                   const char *output, const char *const *params) {
    FlipbookStream *stream = calloc(1, sizeof *stream);
    if (!stream || !(stream->multi = curl_multi_init())) {
        free(stream);
        fb_fail_memory(client);
        return NULL;
    }
    for (const char *const *pair = params; pair && pair[0] && pair[1]; pair += 2) {
        stream->has_deltas |= strcmp(pair[0], "delta") == 0;
    }
    FbRequest request;
    if (fb_request_output(client, source, output, params, &request)) {
        request.streams = true;
        if (fb_transfer_start(&stream->transfer, client, stream->multi, &request) &&
            choose_framing(stream)) {
            return stream;
        }
    }
    flipbook_stream_close(stream);
    return NULL;
}

FlipbookStream *flipbook_frames(FlipbookClient *client, const FlipbookSource *source,
                                const char *const *params) {
    return stream_open(client, source, "frames", params);
}

FlipbookStream *flipbook_states(FlipbookClient *client, const FlipbookSource *source,
                                const char *const *params) {
    return stream_open(client, source, "states", params);
}

static FlipbookData *take(FlipbookStream *stream, const Item *item) {
    static const char FAILED[] = "{\"error\":";
    FlipbookClient *client = stream->transfer.client;
    const char *bytes = stream->transfer.received.bytes + stream->read + item->start;
    stream->read += item->start + item->size;
    stream->scanned = 0;
    if (stream->find == find_line && strncmp(bytes, FAILED, strlen(FAILED)) == 0) {
        const char *problem = bytes + strlen(FAILED);
        const char *end = memrchr(problem, '}', item->size - strlen(FAILED));
        fb_fail_problem(client, 0, problem, end ? (size_t)(end - problem) : 0);
        return NULL;
    }
    size_t size = item->size;
    if (stream->find == find_line && stream->has_deltas) {
        if (!fb_delta_apply(&stream->state, bytes, size)) {
            fb_fail(client, "bad-answer", "a delta does not apply to the state before it");
            return NULL;
        }
        if (stream->state.failed) {
            fb_fail_memory(client);
            return NULL;
        }
        bytes = stream->state.bytes;
        size = stream->state.size;
    }
    const char *warning =
        *item->warning ? item->warning : fb_transfer_header(&stream->transfer, "Flipbook-Warning");
    FlipbookData *data = fb_data(client, bytes, size, warning);
    if (data) {
        data->tick = item->tick;
        data->width = (int)item->width;
        data->height = (int)item->height;
    }
    return data;
}

// Whether what is left when the transfer is over is what a finished stream leaves. A proxy may turn
// an aborted transfer into one that looks whole.
static bool ends_cleanly(const FlipbookStream *stream, const char *rest, size_t size) {
    while (stream->find != find_pixels && size && strchr("\r\n", rest[size - 1])) {
        size--;
    }
    if (stream->find == find_part) {
        return size > 4 && !memchr(rest, ':', size) && memcmp(rest + size - 2, "--", 2) == 0;
    }
    return size == 0;
}

FlipbookData *flipbook_next(FlipbookStream *stream) {
    FbTransfer *transfer = &stream->transfer;
    FbText *received = &transfer->received;
    fb_error_clear(transfer->client);
    for (;;) {
        Item item = {.tick = -1};
        size_t size = received->size - stream->read;
        if (size && stream->find(stream, received->bytes + stream->read, size, &item)) {
            return take(stream, &item);
        }
        fb_text_drop(received, stream->read);
        stream->read = 0;
        stream->scanned = size;
        if (transfer->done) {
            break;
        }
        if (!fb_transfer_receive(transfer)) {
            return NULL;
        }
    }
    if (received->failed) {
        fb_fail_memory(transfer->client);
    } else if (transfer->result || !ends_cleanly(stream, received->bytes, received->size)) {
        fb_fail(transfer->client, "cut-stream", "the stream broke off before its end");
    }
    return NULL;
}

void flipbook_stream_close(FlipbookStream *stream) {
    if (stream) {
        fb_transfer_end(&stream->transfer);
        curl_multi_cleanup(stream->multi);
        free(stream->state.bytes);
        free(stream);
    }
}
