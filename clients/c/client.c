// A client's life, its error, and the data that it hands out.
#include "internal.h"

#include <cJSON.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool copy_option(char **copy, const char *text) {
    *copy = text && *text ? strdup(text) : NULL;
    return *copy || !text || !*text;
}

FlipbookClient *flipbook_open(const FlipbookOptions *options) {
    const FlipbookOptions given = options ? *options : (FlipbookOptions){0};
    FlipbookClient *client = calloc(1, sizeof *client);
    if (!client || curl_global_init(CURL_GLOBAL_DEFAULT) != CURLE_OK) {
        free(client);
        return NULL;
    }
    client->timeout_ms = given.timeout_ms > 0 ? given.timeout_ms : 60000;
    client->attempts = given.attempts > 0 ? given.attempts : 3;
    client->multi = curl_multi_init();
    client->url = strdup(given.url ? given.url : "http://localhost:8080");
    if (!client->multi || !client->url || !copy_option(&client->token, given.token) ||
        !copy_option(&client->signing_key, given.signing_key)) {
        flipbook_close(client);
        return NULL;
    }
    for (size_t end = strlen(client->url); end && client->url[end - 1] == '/'; end--) {
        client->url[end - 1] = '\0';
    }
    return client;
}

void flipbook_close(FlipbookClient *client) {
    if (!client) {
        return;
    }
    curl_multi_cleanup(client->multi);
    curl_global_cleanup();
    free(client->url);
    free(client->token);
    free(client->signing_key);
    fb_error_clear(client);
    free(client);
}

const FlipbookError *flipbook_error(const FlipbookClient *client) {
    return client->error.code ? &client->error : NULL;
}

void fb_error_clear(FlipbookClient *client) {
    free(client->problem);
    free(client->message);
    client->problem = client->message = NULL;
    client->error = (FlipbookError){0};
}

bool fb_fail(FlipbookClient *client, const char *code, const char *format, ...) {
    fb_error_clear(client);
    snprintf(client->code, sizeof client->code, "%s", code);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->detail, sizeof client->detail, format, arguments);
    va_end(arguments);
    client->error =
        (FlipbookError){.code = client->code, .detail = client->detail, .message = client->detail};
    return false;
}

bool fb_fail_memory(FlipbookClient *client) {
    return fb_fail(client, "no-memory", "out of memory");
}

// Each of a problem's errors, after the place that it is about. NULL if it has none.
static char *message_of(const cJSON *problem) {
    FbText out = {0};
    const cJSON *error, *errors = cJSON_GetObjectItemCaseSensitive(problem, "errors");
    cJSON_ArrayForEach(error, errors) {
        const cJSON *line = cJSON_GetObjectItemCaseSensitive(error, "line");
        const cJSON *column = cJSON_GetObjectItemCaseSensitive(error, "column");
        const char *detail =
            cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(error, "detail"));
        const char *pointer =
            cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(error, "pointer"));
        char position[64] = "";
        if (line && column) {
            snprintf(position, sizeof position, "line %d, column %d: ", line->valueint,
                     column->valueint);
        }
        fb_text_add_string(&out, out.size ? "; " : "");
        fb_text_add_string(&out, pointer ? pointer : "");
        fb_text_add_string(&out, pointer && *pointer ? ": " : "");
        fb_text_add_string(&out, position);
        fb_text_add_string(&out, detail ? detail : "");
    }
    return out.bytes;
}

bool fb_fail_problem(FlipbookClient *client, long status, const char *json, size_t size) {
    cJSON *problem = cJSON_ParseWithLength(json, size);
    const char *code = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(problem, "code"));
    const char *detail = cJSON_GetStringValue(cJSON_GetObjectItemCaseSensitive(problem, "detail"));
    const cJSON *own_status = cJSON_GetObjectItemCaseSensitive(problem, "status");
    if (code) {
        fb_fail(client, code, "%s", detail ? detail : code);
        client->error.problem = client->problem = strndup(json, size);
        client->message = message_of(problem);
        client->error.message = client->message ? client->message : client->detail;
    } else {
        fb_fail(client, "bad-answer", "%s answered %ld without a problem", client->url, status);
    }
    client->error.status = status || !own_status ? (int)status : own_status->valueint;
    cJSON_Delete(problem);
    return false;
}

FlipbookData *fb_data(FlipbookClient *client, const void *bytes, size_t size, const char *warning) {
    size_t warning_size = warning ? strlen(warning) + 1 : 0;
    FlipbookData *data = malloc(sizeof *data + size + 1 + warning_size);
    if (!data) {
        fb_fail_memory(client);
        return NULL;
    }
    char *copy = (char *)(data + 1);
    if (size) {
        memcpy(copy, bytes, size);
    }
    copy[size] = '\0';
    *data = (FlipbookData){.bytes = copy, .size = size, .tick = -1};
    if (warning) {
        data->warning = memcpy(copy + size + 1, warning, warning_size);
    }
    return data;
}

void flipbook_free(FlipbookData *data) {
    free(data);
}
