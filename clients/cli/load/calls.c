#include "clients/cli/load/calls.h"

#include "api/json/parse.h"
#include "api/json/write.h"

#include <strings.h>

enum {
    SETUP_TIMEOUT_MS = 60000, // At least: --timeout is about the run.
    // If the tester is killed, its sessions go away by themselves; soon, if they burn CPU time.
    SESSION_TTL_MS = 3600000,
    MATCH_TTL_MS = 60000,
};

static void add_header(struct curl_slist **list, const char *line, bool *ok) {
    struct curl_slist *longer = *ok ? curl_slist_append(*list, line) : NULL;
    *list = longer ? longer : *list;
    *ok = longer != NULL;
}

static void add_default(const LoadPlan *plan, struct curl_slist **list, const char *line,
                        bool *ok) {
    ARRAY_EACH(header, &plan->headers) {
        if (strncasecmp(*header, line, strcspn(line, ":") + 1) == 0) {
            return;
        }
    }
    add_header(list, line, ok);
}

struct curl_slist *calls_headers(const LoadPlan *plan, const char *const *more) {
    struct curl_slist *list = NULL;
    bool ok = true;
    ARRAY_EACH(header, &plan->headers) {
        add_header(&list, *header, &ok);
    }
    add_default(plan, &list, "User-Agent: flipbook-load", &ok);
    if (plan->token && *plan->token) {
        Buffer line = {0};
        buffer_printf(&line, "Authorization: Bearer %s", plan->token);
        ok &= !line.failed;
        add_default(plan, &list, buffer_string(&line), &ok);
        buffer_free(&line);
    }
    for (; *more; more++) {
        add_default(plan, &list, *more, &ok);
    }
    if (!ok) {
        curl_slist_free_all(list);
    }
    return ok ? list : NULL;
}

void url_add_server(Buffer *url, const LoadPlan *plan) {
    size_t size = strlen(plan->server);
    while (size && plan->server[size - 1] == '/') {
        size--;
    }
    buffer_printf(url, "%.*s/v1/", (int)size, plan->server);
}

static void add_escaped(Buffer *url, const char *text) {
    char *escaped = curl_easy_escape(NULL, text, 0);
    buffer_add_string(url, escaped ? escaped : "");
    url->failed |= !escaped;
    curl_free(escaped);
}

void url_add_param(Buffer *url, const char *name, const char *value) {
    buffer_add_char(url, strchr(buffer_string(url), '?') ? '&' : '?');
    add_escaped(url, name);
    buffer_add_char(url, '=');
    add_escaped(url, value);
}

// As browsers quote a name in a form.
static void add_quoted(Buffer *form, const char *key, const char *text) {
    buffer_printf(form, "; %s=\"", key);
    for (; *text; text++) {
        buffer_printf(form, strchr("\"\r\n", *text) ? "%%%02X" : "%c", *text);
    }
    buffer_add_char(form, '"');
}

void form_add_file(Buffer *form, const char *field, const FlipbookFile *file) {
    buffer_add_string(form, "--" FORM_BOUNDARY "\r\nContent-Disposition: form-data");
    add_quoted(form, "name", field);
    add_quoted(form, "filename", file->name ? file->name : field);
    buffer_add_string(form, "\r\n\r\n");
    buffer_add(form, file->bytes, file->size);
    buffer_add_string(form, "\r\n");
}

void form_end(Buffer *form) {
    buffer_add_string(form, "--" FORM_BOUNDARY "--\r\n");
}

bool calls_open(LoadCalls *calls, const LoadPlan *plan) {
    *calls = (LoadCalls){
        .plan = plan,
        .easy = curl_easy_init(),
        .headers = calls_headers(plan, (const char *[]){"Content-Type: application/json", NULL}),
        .form_headers = calls_headers(plan, (const char *[]){FORM_HEADER, NULL}),
    };
    return calls->easy && calls->headers && calls->form_headers;
}

void calls_close(LoadCalls *calls) {
    calls_delete_sessions(calls);
    curl_easy_cleanup(calls->easy);
    curl_slist_free_all(calls->headers);
    curl_slist_free_all(calls->form_headers);
    ARRAY_FREE(&calls->sessions);
    buffer_free(&calls->answer);
    arena_free(&calls->arena);
}

static size_t keep_body(char *bytes, size_t unit, size_t size, void *user) {
    LoadCalls *calls = user;
    buffer_add(&calls->answer, bytes, unit * size);
    return calls->answer.failed ? 0 : unit * size;
}

// Hangs up on a success, which may be a stream without an end.
static size_t keep_problem(char *bytes, size_t unit, size_t size, void *user) {
    LoadCalls *calls = user;
    curl_easy_getinfo(calls->easy, CURLINFO_RESPONSE_CODE, &calls->status);
    return calls->status >= 300 ? keep_body(bytes, unit, size, user) : 0;
}

// Copies a text member of the answer. False if it has none.
static bool read_member(const LoadCalls *calls, const char *key, char *out, size_t size) {
    Arena arena = {0};
    Value answer;
    bool is_json = calls->answer.size && json_parse(calls->answer.bytes, calls->answer.size,
                                                    &LIMITS_DEFAULT, &arena, &answer, &(Error){0});
    const char *text = is_json ? value_get_text(&answer, key) : NULL;
    if (text) {
        snprintf(out, size, "%s", text);
    }
    arena_free(&arena);
    return text != NULL;
}

static bool perform(LoadCalls *calls, const char *url, curl_write_callback on_body,
                    double timeout_ms) {
    CURL *easy = calls->easy;
    buffer_clear(&calls->answer);
    *calls->code = '\0';
    curl_easy_setopt(easy, CURLOPT_URL, url);
    curl_easy_setopt(easy, CURLOPT_PROTOCOLS_STR, "http,https");
    curl_easy_setopt(easy, CURLOPT_NOSIGNAL, 1L);
    curl_easy_setopt(easy, CURLOPT_TIMEOUT_MS, lround(timeout_ms));
    curl_easy_setopt(easy, CURLOPT_WRITEFUNCTION, on_body);
    curl_easy_setopt(easy, CURLOPT_WRITEDATA, calls);
    CURLcode result = curl_easy_perform(easy);
    curl_easy_getinfo(easy, CURLINFO_RESPONSE_CODE, &calls->status);
    curl_easy_reset(easy); // The connection stays open.
    if (calls->status >= 300) {
        snprintf(calls->detail, sizeof calls->detail, "status %ld", calls->status);
        read_member(calls, "detail", calls->detail, sizeof calls->detail);
        read_member(calls, "code", calls->code, sizeof calls->code);
        return false;
    }
    snprintf(calls->detail, sizeof calls->detail, "%s", curl_easy_strerror(result));
    return result == CURLE_OK || (on_body == keep_problem && calls->status);
}

bool calls_try(LoadCalls *calls, const char *url) {
    return perform(calls, url, keep_problem, fmax(calls->plan->timeout * 1000, 1000));
}

// The path's parts are joined as they are. Without a body it is a DELETE.
static bool call(LoadCalls *calls, const char *const path[3], struct curl_slist *headers,
                 const char *body, size_t size) {
    Buffer url = {0};
    url_add_server(&url, calls->plan);
    buffer_printf(&url, "%s%s%s", path[0], path[1], path[2]);
    curl_easy_setopt(calls->easy, CURLOPT_HTTPHEADER, headers);
    if (body) {
        curl_easy_setopt(calls->easy, CURLOPT_POSTFIELDSIZE_LARGE, (curl_off_t)size);
        curl_easy_setopt(calls->easy, CURLOPT_POSTFIELDS, body);
    } else {
        curl_easy_setopt(calls->easy, CURLOPT_CUSTOMREQUEST, "DELETE");
    }
    bool ok = perform(calls, buffer_string(&url), keep_body,
                      fmax(calls->plan->timeout * 1000, SETUP_TIMEOUT_MS));
    buffer_free(&url);
    return ok;
}

static const char *create(LoadCalls *calls, const char *kind, struct curl_slist *headers,
                          const Buffer *body) {
    char id[128];
    snprintf(calls->detail, sizeof calls->detail, "out of memory");
    if (body->failed ||
        !call(calls, (const char *[]){kind, "", ""}, headers, body->bytes, body->size)) {
        return NULL;
    }
    snprintf(calls->detail, sizeof calls->detail,
             "the answer has no id: is this a Flipbook server?");
    return read_member(calls, "id", id, sizeof id) ? arena_text(&calls->arena, id) : NULL;
}

const char *calls_store(LoadCalls *calls, const Buffer *form) {
    return create(calls, "documents", calls->form_headers, form);
}

const char *calls_start_session(LoadCalls *calls, const char *document_id) {
    bool is_match = calls->plan->mode == LOAD_PLAYERS;
    Buffer body = {0};
    json_begin_object(&body);
    json_member_string(&body, "document", document_id);
    json_member_number(&body, "ttl", is_match ? MATCH_TTL_MS : SESSION_TTL_MS);
    if (is_match) {
        json_member_string(&body, "clock", "realtime");
        json_member_number(&body, "rollback", calls->plan->rollback);
    }
    json_end_object(&body);
    body.failed |= !ARRAY_RESERVE(&calls->sessions, (size_t)calls->sessions.count + 1);
    const char *id = create(calls, "sessions", calls->headers, &body);
    buffer_free(&body);
    return id && ARRAY_PUSH(&calls->sessions, id) ? id : NULL;
}

bool calls_step(LoadCalls *calls, const char *session_id, const char *step) {
    return call(calls, (const char *[]){"sessions/", session_id, "/step"}, calls->headers, step,
                strlen(step));
}

void calls_delete_sessions(LoadCalls *calls) {
    ARRAY_EACH(id, &calls->sessions) {
        if (!call(calls, (const char *[]){"sessions/", *id, ""}, calls->headers, NULL, 0) &&
            !calls->status) {
            break; // The server has gone.
        }
    }
    calls->sessions.count = 0;
}

bool status_is_mistake(long status) {
    return status >= 300 && status < 500 && status != 429;
}

FlipbookError calls_error(LoadCalls *calls) {
    return (FlipbookError){.status = (int)calls->status,
                           .code = calls->code,
                           .detail = calls->detail,
                           .problem = *calls->code ? buffer_string(&calls->answer) : NULL,
                           .message = calls->detail};
}
