// One request on libcurl, with its deadline and its retries.
#include "internal.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int64_t now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static long status_of(const FbTransfer *transfer) {
    long status = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RESPONSE_CODE, &status);
    return status;
}

static size_t on_header(char *line, size_t unit, size_t size, void *user) {
    FbTransfer *transfer = user;
    // "100 Continue" ends in an empty line too.
    transfer->has_headers |= (line[0] == '\r' || line[0] == '\n') && status_of(transfer) >= 200;
    return unit * size;
}

static size_t on_body(char *bytes, size_t unit, size_t size, void *user) {
    FbTransfer *transfer = user;
    fb_text_add(&transfer->received, bytes, unit * size);
    return transfer->received.failed ? 0 : unit * size;
}

static bool add_part(curl_mime *form, const char *field, const FlipbookFile *file) {
    curl_mimepart *part = curl_mime_addpart(form);
    return part && !curl_mime_name(part, field) &&
           !curl_mime_filename(part, file->name ? file->name : field) &&
           !curl_mime_data(part, file->size ? file->bytes : "", file->size);
}

static bool add_header(FbTransfer *transfer, const char *line) {
    struct curl_slist *headers = curl_slist_append(transfer->headers, line);
    transfer->headers = headers ? headers : transfer->headers;
    return headers && !curl_easy_setopt(transfer->easy, CURLOPT_HTTPHEADER, headers);
}

static bool set_body(FbTransfer *transfer, const FlipbookSource *body) {
    const FlipbookFile *document = &body->document;
    if (!document->name && !body->file_count) {
        curl_easy_setopt(transfer->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)document->size);
        return add_header(transfer, "Content-Type: application/octet-stream") &&
               !curl_easy_setopt(transfer->easy, CURLOPT_COPYPOSTFIELDS,
                                 document->size ? document->bytes : "");
    }
    transfer->form = curl_mime_init(transfer->easy);
    bool ok = transfer->form &&
              add_part(transfer->form, body->document_id ? "values" : "document", document);
    for (size_t i = 0; ok && i < body->file_count; i++) {
        const FlipbookFile *file = &body->files[i];
        ok = add_part(transfer->form, body->document_id && file->name ? file->name : "file", file);
    }
    return ok && !curl_easy_setopt(transfer->easy, CURLOPT_MIMEPOST, transfer->form);
}

static bool prepare(FbTransfer *transfer, const FbRequest *request) {
    const FlipbookClient *client = transfer->client;
    CURL *easy = transfer->easy = curl_easy_init();
    if (!easy || request->target.failed) {
        return false;
    }
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_PATH_AS_IS, 1L);
    curl_easy_setopt(easy, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
    curl_easy_setopt(easy, CURLOPT_ERRORBUFFER, transfer->message);
    curl_easy_setopt(easy, CURLOPT_HEADERFUNCTION, on_header);
    curl_easy_setopt(easy, CURLOPT_HEADERDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, transfer);
    curl_easy_setopt(easy, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    // libcurl silently sends a request again when a reused connection dies under it.
    curl_easy_setopt(easy, CURLOPT_FRESH_CONNECT, (long)request->once);
    FbText url = {0};
    fb_text_add_string(&url, client->url);
    fb_text_add_string(&url, request->target.bytes);
    bool ok = !url.failed && !curl_easy_setopt(easy, CURLOPT_URL, url.bytes) &&
              !curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https") &&
              !curl_easy_setopt(easy, CURLOPT_CUSTOMREQUEST, request->method) &&
              !curl_easy_setopt(easy, CURLOPT_XOAUTH2_BEARER, client->token) &&
              (!request->body || set_body(transfer, request->body));
    free(url.bytes);
    return ok && !curl_multi_add_handle(transfer->multi, easy);
}

// Runs libcurl until the transfer has moved on. False at the deadline.
static bool advance(FbTransfer *transfer, int64_t deadline) {
    size_t size = transfer->received.size;
    bool had_headers = transfer->has_headers;
    for (;;) {
        int count;
        curl_multi_perform(transfer->multi, &count);
        const CURLMsg *message = curl_multi_info_read(transfer->multi, &count);
        if (message) {
            transfer->done = true;
            transfer->result = message->data.result;
        }
        if (transfer->done || transfer->received.size != size ||
            transfer->has_headers != had_headers) {
            return true;
        }
        int64_t left = deadline - now_ms();
        if (left <= 0) {
            return false;
        }
        curl_multi_poll(transfer->multi, NULL, 0, left < 1000 ? (int)left : 1000, NULL);
    }
}

static bool fail_timeout(FlipbookClient *client) {
    return fb_fail(client, "timeout", "%s took more than %ld ms", client->url, client->timeout_ms);
}

bool fb_transfer_receive(FbTransfer *transfer) {
    return advance(transfer, now_ms() + transfer->client->timeout_ms) ||
           fail_timeout(transfer->client);
}

// On failure, `may_repeat` says whether another attempt is both safe and worth making.
static bool attempt(FbTransfer *transfer, const FbRequest *request, int64_t deadline,
                    bool *may_repeat) {
    FlipbookClient *client = transfer->client;
    *may_repeat = false;
    if (!prepare(transfer, request)) {
        return fb_fail_memory(client);
    }
    long status = 0;
    while (!transfer->done && !(request->streams && status / 100 == 2)) {
        if (!advance(transfer, deadline) || (!transfer->done && now_ms() > deadline)) {
            return fail_timeout(client);
        }
        status = transfer->has_headers ? status_of(transfer) : 0;
    }
    if (transfer->received.failed) {
        return fb_fail_memory(client);
    }
    if (status >= 300) {
        *may_repeat = status == 429 || status == 503 || (status == 502 && !request->once);
        return fb_fail_problem(client, status, transfer->received.bytes, transfer->received.size);
    }
    if (status && (request->streams || transfer->result == CURLE_OK)) {
        fb_error_clear(client);
        return true;
    }
    *may_repeat = !request->once || transfer->result == CURLE_COULDNT_CONNECT;
    return fb_fail(client, "network", "%s: %s", client->url,
                   *transfer->message ? transfer->message : curl_easy_strerror(transfer->result));
}

// Sleeps as long as the server asked, or else twice as long each time. False if no time is left.
static bool back_off(const FbTransfer *transfer, int attempts, int64_t deadline) {
    curl_off_t seconds = 0;
    curl_easy_getinfo(transfer->easy, CURLINFO_RETRY_AFTER, &seconds);
    if (seconds > transfer->client->timeout_ms / 1000) {
        return false;
    }
    int64_t wait = seconds > 0 ? seconds * 1000 : 50 << (attempts < 6 ? attempts : 6);
    wait += now_ms() % (wait / 4); // Or all who were refused would come back at once.
    if (now_ms() + wait >= deadline) {
        return false;
    }
    struct timespec left = {.tv_sec = wait / 1000, .tv_nsec = wait % 1000 * 1000000};
    while (nanosleep(&left, &left) && errno == EINTR) {
    }
    return true;
}

bool fb_transfer_start(FbTransfer *transfer, FlipbookClient *client, CURLM *multi,
                       FbRequest *request) {
    int64_t deadline = now_ms() + client->timeout_ms;
    bool ok, may_repeat;
    for (int attempts = 1;; attempts++) {
        *transfer = (FbTransfer){.client = client, .multi = multi};
        ok = attempt(transfer, request, deadline, &may_repeat);
        if (ok || !may_repeat || attempts == client->attempts ||
            !back_off(transfer, attempts, deadline)) {
            break;
        }
        fb_transfer_end(transfer);
    }
    free(request->target.bytes);
    return ok;
}

const char *fb_transfer_header(const FbTransfer *transfer, const char *name) {
    struct curl_header *header;
    return curl_easy_header(transfer->easy, name, 0, CURLH_HEADER, -1, &header) ? NULL
                                                                                : header->value;
}

int64_t fb_transfer_number(const FbTransfer *transfer, const char *name) {
    const char *value = fb_transfer_header(transfer, name);
    return value ? strtoll(value, NULL, 10) : -1;
}

void fb_transfer_end(FbTransfer *transfer) {
    if (transfer->easy) {
        curl_multi_remove_handle(transfer->multi, transfer->easy);
        curl_easy_cleanup(transfer->easy);
    }
    curl_mime_free(transfer->form);
    curl_slist_free_all(transfer->headers);
    free(transfer->received.bytes);
}
