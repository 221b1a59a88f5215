// A call to a session on behalf of a request.
#pragma once

#include "server/sessions/session.h"

typedef struct Errand {
    Call call;
    Request *request;
    int64_t asked_ns;
    Task task; // For what is done on the chores, before or after the call.
} Errand;

// NULL, after answering the request, when memory runs out.
Errand *errand_create(Request *request, CallKind kind, void (*done)(Call *call));
void errand_send(Errand *errand);
// Answers with the call's errors, if there are any; else with `status`, and `body` unless it is
// NULL. Frees the errand.
void errand_finish(Errand *errand, int status, Buffer *body);

static inline Errand *errand_of(Call *call) {
    return CONTAINER_OF(call, Errand, call);
}
