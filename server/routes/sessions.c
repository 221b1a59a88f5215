// The routes that need little of their own: about, list, delete and step.
#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/routes/stored.h"
#include "server/sessions/errand.h"
#include "server/sessions/table.h"

Errand *errand_create(Request *request, CallKind kind, void (*done)(Call *call)) {
    Errand *errand = MEM_NEW(Errand);
    if (!errand) {
        Error err;
        error_no_memory(&err);
        reply_error(request, &err);
        return NULL;
    }
    errand->request = request;
    errand->asked_ns = clock_ns();
    errand->call = (Call){.kind = kind,
                          .done = done,
                          .halt = &request->halt,
                          .params = &request->params,
                          .request = request};
    return errand;
}

void errand_send(Errand *errand) {
    sessions_call(errand->request->server->sessions, errand->request->id, &errand->call);
}

void errand_finish(Errand *errand, int status, Buffer *body) {
    if (errand->call.errors.count) {
        reply_errors(errand->request, &errand->call.errors);
    } else if (body) {
        reply_json(errand->request, status, body);
    } else {
        reply_empty(errand->request, status);
    }
    call_clear(&errand->call);
    mem_free(errand);
}

static void looked(Call *call) {
    Buffer about = {0};
    if (!call->errors.count) {
        const Session *session = call->session;
        buffer_add_char(&about, '{');
        json_write_key(&about, "id");
        json_write_string(&about, session->id.text);
        json_write_key(&about, "document");
        json_write_string(&about, session->document_id.text);
        json_write_key(&about, "tick");
        json_write_number(&about, (double)call->position.tick);
        settings_write(&session->settings, &about);
        buffer_add(&about, call->answer.bytes, call->answer.size);
        buffer_add_char(&about, '}');
        about.failed |= call->answer.failed;
    }
    errand_finish(errand_of(call), 200, &about);
}

void session_about_route(Request *request) {
    Errand *errand = errand_create(request, CALL_LOOK, looked);
    if (errand) {
        errand_send(errand);
    }
}

void session_list_route(Request *request) {
    stored_list(request, STORE_SESSION, "sessions");
}

static void deleted(Call *call) {
    errand_finish(errand_of(call), 204, NULL);
}

void session_delete_route(Request *request) {
    Errand *errand = errand_create(request, CALL_DELETE, deleted);
    if (errand) {
        errand_send(errand);
    }
}

// Waiting for the store, or for another node, counts as time in the queue.
enum { QUICK_STEP_NS = 300000 };

static void stepped(Call *call) {
    Errand *errand = errand_of(call);
    Timing *spent = &call->timing;
    int64_t rest_ns =
        clock_ns() - errand->asked_ns - spent->simulate_ns - spent->render_ns - spent->encode_ns;
    spent->queue_ns = rest_ns > 0 ? rest_ns : 0;
    errand->request->server->sessions->was_step_slow =
        spent->simulate_ns + spent->render_ns > QUICK_STEP_NS;
    if (!call->errors.count) {
        reply_timing(errand->request, spent);
    }
    buffer_add_char(&call->answer, '}');
    errand_finish(errand, 200, &call->answer);
}

static void send_step(Task *task) {
    Errand *errand = CONTAINER_OF(task, Errand, task);
    Error err;
    errand->call.body = request_body(errand->request, &err);
    if (errand->call.body) {
        errand_send(errand);
    } else {
        call_fail(&errand->call, &err);
    }
}

void session_step_route(Request *request) {
    Server *server = request->server;
    if (!server->sessions->was_step_slow && !pool_waiting(server->pool)) {
        loop_stay_awake(server->loop, QUICK_STEP_NS);
    }
    Errand *errand = errand_create(request, CALL_STEP, stepped);
    if (errand && request_body_is_gzipped(request)) {
        errand->task.run = send_step;
        pool_submit(server->chores, &errand->task, LANE_STEP);
    } else if (errand) {
        send_step(&errand->task);
    }
}
