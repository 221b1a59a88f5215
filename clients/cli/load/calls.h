// The calls that prepare a run and tidy up after it, one at a time and with the plan's headers.
#pragma once

#include "clients/cli/load/plan.h"

#include <curl/curl.h>
#include <flipbook/client.h>

typedef struct LoadCalls {
    const LoadPlan *plan;
    CURL *easy;
    struct curl_slist *headers, *form_headers; // The second for a body from form_add_file.
    Texts sessions;                            // The ids of those that it has started.
    Arena arena;

    // Of the last call.
    long status; // 0 if there was no answer.
    Buffer answer;
    char detail[256]; // Why it failed.
    char code[64];
} LoadCalls;

// Borrows `plan`. False when memory runs out. Call calls_close either way.
bool calls_open(LoadCalls *calls, const LoadPlan *plan);
void calls_close(LoadCalls *calls);

// These are false or NULL if the call fails. An id lasts until calls_close.
const char *calls_store(LoadCalls *calls, const Buffer *form);
const char *calls_start_session(LoadCalls *calls, const char *document_id);
bool calls_step(LoadCalls *calls, const char *session_id, const char *step);
void calls_delete_sessions(LoadCalls *calls);
// Makes the request that the caller has set up on `easy`, up to the status and any problem.
bool calls_try(LoadCalls *calls, const char *url);

// Whether the request was wrong, rather than the server busy or broken.
bool status_is_mistake(long status);
FlipbookError calls_error(LoadCalls *calls); // Of the last call, until the next.

// The plan's headers and token, and then each of `more` that they don't replace. `more` ends with
// NULL. For curl_slist_free_all; NULL when memory runs out.
struct curl_slist *calls_headers(const LoadPlan *plan, const char *const *more);
// Begins a URL with the server and "/v1/".
void url_add_server(Buffer *url, const LoadPlan *plan);
void url_add_param(Buffer *url, const char *name, const char *value);

// A multipart/form-data body is made once, and shared by all connections.
#define FORM_BOUNDARY "flipbook-load-5be2d90c7a41f386"
#define FORM_HEADER "Content-Type: multipart/form-data; boundary=" FORM_BOUNDARY
void form_add_file(Buffer *form, const char *field, const FlipbookFile *file);
void form_end(Buffer *form);
