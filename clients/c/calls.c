// The calls that have one answer.
#include "internal.h"

#include <cJSON.h>
#include <nettle/hmac.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>

bool fb_request_output(FlipbookClient *client, const FlipbookSource *source, const char *output,
                       const char *const *params, FbRequest *request) {
    const char *id = source->document_id ? source->document_id : source->session_id;
    bool has_body = source->document.bytes;
    *request = (FbRequest){.method = has_body ? "POST" : "GET", .body = has_body ? source : NULL};
    if ((has_body || source->document_id) == !!source->session_id) {
        return fb_fail(client, "bad-call", "give one of a document, its id, and a session's id");
    }
    fb_text_add_string(&request->target, "/v1");
    if (id) {
        fb_text_add_string(&request->target, source->document_id ? "/documents/" : "/sessions/");
        fb_text_add_escaped(&request->target, id);
    }
    if (output) {
        fb_text_add_string(&request->target, "/");
        fb_text_add_escaped(&request->target, output);
    }
    fb_text_add_params(&request->target, params);
    return true;
}

static FlipbookData *call(FlipbookClient *client, FbRequest *request) {
    FbTransfer transfer;
    FlipbookData *data = NULL;
    if (fb_transfer_start(&transfer, client, client->multi, request)) {
        data = fb_data(client, transfer.received.bytes, transfer.received.size,
                       fb_transfer_header(&transfer, "Flipbook-Warning"));
    }
    if (data && fb_transfer_header(&transfer, "Flipbook-Width")) {
        data->tick = fb_transfer_number(&transfer, "Flipbook-Tick");
        data->width = (int)fb_transfer_number(&transfer, "Flipbook-Width");
        data->height = (int)fb_transfer_number(&transfer, "Flipbook-Height");
    }
    fb_transfer_end(&transfer);
    return data;
}

static FlipbookData *output_of(FlipbookClient *client, const FlipbookSource *source,
                               const char *output, const char *const *params) {
    FbRequest request;
    return fb_request_output(client, source, output, params, &request) ? call(client, &request)
                                                                       : NULL;
}

static bool succeeded(FlipbookData *answer) {
    bool ok = answer != NULL;
    flipbook_free(answer);
    return ok;
}

// Replaces an answer by the id in it.
static FlipbookData *id_in(FlipbookClient *client, FlipbookData *answer) {
    if (!answer) {
        return NULL;
    }
    cJSON *json = cJSON_ParseWithLength(answer->bytes, answer->size);
    const char *id = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(json, "id"));
    FlipbookData *data = id ? fb_data(client, id, strlen(id), answer->warning) : NULL;
    if (!id) {
        fb_fail(client, "bad-answer", "%s answered without an id", client->url);
    }
    cJSON_Delete(json);
    flipbook_free(answer);
    return data;
}

static bool need_posted(FlipbookClient *client, const FlipbookSource *source) {
    return (source->document.bytes && !source->document_id) ||
           fb_fail(client, "bad-call", "this needs the document itself");
}

static bool need_stored(FlipbookClient *client, const FlipbookSource *source) {
    return !source->document.bytes ||
           fb_fail(client, "bad-call", "this needs a stored document or a session");
}

FlipbookData *flipbook_frame(FlipbookClient *client, const FlipbookSource *source,
                             const char *const *params) {
    return output_of(client, source, "frame", params);
}

FlipbookData *flipbook_state(FlipbookClient *client, const FlipbookSource *source,
                             const char *const *params) {
    return output_of(client, source, "state", params);
}

FlipbookData *flipbook_movie(FlipbookClient *client, const FlipbookSource *source,
                             const char *format, const char *const *params) {
    FbRequest request;
    if (!fb_request_output(client, source, "frames", params, &request)) {
        return NULL;
    }
    fb_text_add_params(&request.target, FLIPBOOK_PARAMS("format", format));
    return call(client, &request);
}

bool flipbook_check(FlipbookClient *client, const FlipbookSource *source) {
    return need_posted(client, source) && succeeded(output_of(client, source, "check", NULL));
}

FlipbookData *flipbook_store(FlipbookClient *client, const FlipbookSource *source) {
    return need_posted(client, source) ? id_in(client, output_of(client, source, "documents", NULL))
                                       : NULL;
}

FlipbookData *flipbook_upload(FlipbookClient *client, const void *bytes, size_t size) {
    const FlipbookSource body = {.document = {.bytes = bytes, .size = size}};
    return id_in(client, output_of(client, &body, "assets", NULL));
}

FlipbookData *flipbook_upload_for(FlipbookClient *client, const void *bytes, size_t size,
                                  int64_t ttl_ms) {
    const FlipbookSource body = {.document = {.bytes = bytes, .size = size}};
    char ttl[24];
    snprintf(ttl, sizeof ttl, "%lld", (long long)ttl_ms);
    return id_in(client, output_of(client, &body, "assets", FLIPBOOK_PARAMS("ttl", ttl)));
}

FlipbookData *flipbook_start(FlipbookClient *client, const char *session) {
    const FlipbookSource body = {.document = {.bytes = session, .size = strlen(session)}};
    FbRequest request = {.method = "POST", .body = &body, .once = true};
    fb_text_add_string(&request.target, "/v1/sessions");
    return id_in(client, call(client, &request));
}

// Writes `step` with a random key in it. False if it has a key, or is not for us to change.
static bool add_key(const char *step, FbText *out, bool *has_key) {
    cJSON *json = cJSON_Parse(step);
    uint8_t key[12];
    *has_key = cJSON_GetObjectItemCaseSensitive(json, "key") != NULL;
    bool adds = cJSON_IsObject(json) && !*has_key && getentropy(key, sizeof key) == 0;
    if (adds) {
        // Spliced in, since cJSON would not print the caller's numbers exactly.
        fb_text_add_string(out, "{\"key\":\"");
        fb_text_add_hex(out, key, sizeof key);
        fb_text_add_string(out, json->child ? "\"," : "\"");
        fb_text_add_string(out, strchr(step, '{') + 1);
    }
    cJSON_Delete(json);
    return adds;
}

// Writes `step`, with a key if it can have one. Without a key the request is unsafe to repeat.
static void add_step(const char *step, FbText *out, FbRequest *request) {
    bool has_key;
    if (!add_key(step, out, &has_key)) {
        fb_text_add_string(out, step);
        request->once |= !has_key;
    }
}

// Frees `text`.
static FlipbookData *post(FlipbookClient *client, FbRequest request, FbText *text) {
    const FlipbookSource body = {.document = {.bytes = text->bytes, .size = text->size}};
    request.method = "POST";
    request.body = &body;
    request.target.failed |= text->failed;
    FlipbookData *answer = call(client, &request);
    free(text->bytes);
    return answer;
}

FlipbookData *flipbook_step(FlipbookClient *client, const char *session_id, const char *step,
                            const char *const *params) {
    FbRequest request;
    if (!fb_request_output(client, &(FlipbookSource){.session_id = session_id}, "step", params,
                           &request)) {
        return NULL;
    }
    FbText text = {0};
    add_step(step ? step : "{}", &text, &request);
    return post(client, request, &text);
}

FlipbookData *flipbook_steps(FlipbookClient *client, const char *const *steps, size_t count,
                             const char *const *params) {
    FbRequest request = {0};
    fb_text_add_string(&request.target, "/v1/steps");
    fb_text_add_params(&request.target, params);
    FbText text = {0};
    fb_text_add_string(&text, "{\"steps\":[");
    for (size_t i = 0; i < count; i++) {
        fb_text_add_string(&text, i ? "," : "");
        add_step(steps[i], &text, &request);
    }
    fb_text_add_string(&text, "]}");
    return post(client, request, &text);
}

FlipbookData *flipbook_replay(FlipbookClient *client, const char *session_id) {
    return output_of(client, &(FlipbookSource){.session_id = session_id}, "replay", NULL);
}

bool flipbook_delete(FlipbookClient *client, const FlipbookSource *source) {
    FbRequest request;
    if (!need_stored(client, source) || !fb_request_output(client, source, NULL, NULL, &request)) {
        return false;
    }
    request.method = "DELETE";
    request.once = true;
    return succeeded(call(client, &request));
}

static void sign(FbText *target, const char *key) {
    struct hmac_sha256_ctx hmac;
    uint8_t digest[SHA256_DIGEST_SIZE];
    hmac_sha256_set_key(&hmac, strlen(key), (const uint8_t *)key);
    hmac_sha256_update(&hmac, target->size, (const uint8_t *)target->bytes);
    hmac_sha256_digest(&hmac, sizeof digest, digest);
    fb_text_add_params(target, FLIPBOOK_PARAMS("sig", ""));
    fb_text_add_hex(target, digest, sizeof digest);
}

static bool check_expiry(FlipbookClient *client, const char *const *params) {
    // As seconds this is the year 5138, and as milliseconds 1973.
    static const double EXPIRES_IN_MS = 1e11;
    for (; params && params[0] && params[1]; params += 2) {
        if (strcmp(params[0], "expires") == 0 && strtod(params[1], NULL) >= EXPIRES_IN_MS) {
            return fb_fail(client, "bad-parameter",
                           "expires: expected Unix seconds, but this is a time in milliseconds");
        }
    }
    return true;
}

FlipbookData *flipbook_link(FlipbookClient *client, const FlipbookSource *source,
                            const char *output, const char *const *params) {
    FbRequest request;
    if (!need_stored(client, source) || !check_expiry(client, params) ||
        !fb_request_output(client, source, output, params, &request)) {
        return NULL;
    }
    if (client->signing_key) {
        sign(&request.target, client->signing_key);
    }
    FbText url = {.failed = request.target.failed};
    bool socket = strcmp(output, "socket") == 0 && strncmp(client->url, "http", 4) == 0;
    fb_text_add_string(&url, socket ? "ws" : "");
    fb_text_add_string(&url, client->url + (socket ? 4 : 0));
    fb_text_add(&url, request.target.bytes, request.target.size);
    fb_error_clear(client);
    FlipbookData *link = url.failed ? NULL : fb_data(client, url.bytes, url.size, NULL);
    if (!link) {
        fb_fail_memory(client);
    }
    free(url.bytes);
    free(request.target.bytes);
    return link;
}
