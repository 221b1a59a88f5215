// The handlers for sessions, but for their outputs and their socket.
#include "server/sessions/sessions.h"
#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/routes/table.h"

#include <math.h>

// After a step that was this quick, the I/O thread stays awake for the next one's answer.
enum { QUICK_STEP_NS = 300000 };
static atomic_bool was_step_slow;

// A call to a session on behalf of a request.
typedef struct SessionRequest {
    Call call;
    Request *request;
    int64_t asked_ns;
    Task task; // For what is done on the blocking pool, before or after the call.
} SessionRequest;

static const SessionsContext *context_of(const Request *request) {
    return request->context;
}

// Answers with the call's errors, if there are any; else with `body`, or without one 204.
static void finish(Call *call, Buffer *body) {
    SessionRequest *asked = CONTAINER_OF(call, SessionRequest, call);
    if (call->errors.count) {
        reply_errors(asked->request, &call->errors);
    } else if (body) {
        reply_json(asked->request, 200, body);
    } else {
        reply_empty(asked->request, 204);
    }
    if (body) {
        buffer_free(body);
    }
    call_clear(call);
    mem_free(asked);
}

static void send_call(Task *task) {
    SessionRequest *asked = CONTAINER_OF(task, SessionRequest, task);
    Request *request = asked->request;
    Error err;
    if (asked->call.kind == CALL_STEP && !(asked->call.body = request_body(request, &err))) {
        call_fail(&asked->call, &err);
    } else {
        sessions_call(context_of(request)->sessions, request->id, &asked->call);
    }
}

static Call call_for(Request *request, CallKind kind, void (*done)(Call *call)) {
    return (Call){.kind = kind,
                  .done = done,
                  .halt = &request->halt,
                  .params = &request->params,
                  .arguments = request->arguments,
                  .argument_count = request->argument_count};
}

static void ask(Request *request, CallKind kind, void (*done)(Call *call)) {
    SessionRequest *asked = MEM_NEW(SessionRequest);
    if (!asked) {
        reply_no_memory(request);
        return;
    }
    *asked =
        (SessionRequest){call_for(request, kind, done), request, clock_ns(), {.run = send_call}};
    if (kind == CALL_STEP && request_body_is_gzipped(request)) {
        pool_submit(context_of(request)->pools->blocking, &asked->task, LANE_STEP);
    } else {
        send_call(&asked->task);
    }
}

static void on_created(void *request, const char *id, Buffer *answer, const Errors *errors) {
    if (errors) {
        reply_errors(request, errors);
    } else {
        reply_header(request, "Location", "/v1/sessions/%s", id);
        reply_json(request, 201, answer);
    }
}

void sessions_post(Request *request) {
    Error err;
    if (request_body(request, &err)) {
        session_create(context_of(request)->sessions, request_take_body(request), &request->params,
                       &request->halt, on_created, request);
    } else {
        reply_error(request, &err);
    }
}

static void on_looked(Call *call) {
    Buffer about = {0};
    if (!call->errors.count) {
        json_begin_object(&about);
        session_describe(call->session, call->position.tick, &about);
        json_write_members(&about, &call->members);
        json_end_object(&about);
    }
    finish(call, &about);
}

void sessions_get(Request *request) {
    ask(request, CALL_LOOK, on_looked);
}

static void on_deleted(Call *call) {
    finish(call, NULL);
}

void sessions_delete(Request *request) {
    ask(request, CALL_DELETE, on_deleted);
}

static void on_stepped(Call *call) {
    SessionRequest *asked = CONTAINER_OF(call, SessionRequest, call);
    Timing *spent = &call->timing;
    // Waiting for the store, or for another node, counts as time in the queue.
    int64_t rest_ns =
        clock_ns() - asked->asked_ns - spent->simulate_ns - spent->render_ns - spent->encode_ns;
    spent->queue_ns = rest_ns > 0 ? rest_ns : 0;
    was_step_slow = spent->simulate_ns + spent->render_ns > QUICK_STEP_NS;
    Buffer state = {0};
    if (!call->errors.count) {
        reply_timing(asked->request, spent);
        mem_reserve_begin(); // The step has been applied, so its answer should not be what fails.
        json_begin_object(&state);
        json_write_members(&state, &call->members);
        json_end_object(&state);
        mem_reserve_end();
    }
    finish(call, &state);
}

void sessions_step(Request *request) {
    if (!was_step_slow && !pool_waiting(context_of(request)->pools->compute)) {
        loop_stay_awake(request->loop, QUICK_STEP_NS);
    }
    ask(request, CALL_STEP, on_stepped);
}

static void on_steps_done(void *request, Buffer *answer, const Errors *errors) {
    if (errors) {
        reply_errors(request, errors);
    } else {
        reply_json(request, 200, answer);
    }
}

void sessions_steps(Request *request) {
    Error err;
    const Blob *body = request_body(request, &err);
    if (body) {
        sessions_call_steps(context_of(request)->sessions, body, call_for(request, CALL_STEP, NULL),
                            on_steps_done, request);
    } else {
        reply_error(request, &err);
    }
}

static void write_replay(Task *task) {
    Call *call = &CONTAINER_OF(task, SessionRequest, task)->call;
    double end = call->params->to_tick;
    Buffer replay = {0};
    session_write_replay(call, isnan(end) ? INFINITY : end, &replay, &call->errors);
    finish(call, &replay);
}

static void on_replay_looked(Call *call) {
    SessionRequest *asked = CONTAINER_OF(call, SessionRequest, call);
    if (call->errors.count) {
        finish(call, NULL);
    } else {
        asked->task.run = write_replay;
        pool_submit(context_of(asked->request)->pools->blocking, &asked->task, LANE_FRAME);
    }
}

void sessions_replay(Request *request) {
    ask(request, CALL_LOOK, on_replay_looked);
}
