// Runs the steps of one request side by side, each as a call to its own session.
#include "api/json/fields.h"
#include "api/json/parse.h"
#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/sessions/session.h"

static const char *const BODY_KEYS[] = {"steps", NULL};

typedef struct BatchedStep {
    Call call;
    struct StepBatch *batch;
} BatchedStep;

typedef struct StepBatch {
    StepsDone *done;
    void *user;
    atomic_size_t unfinished; // Its steps, and one more until all have been sent.
    size_t count;
    BatchedStep steps[];
} StepBatch;

static void write_result(const Call *call, Buffer *out) {
    json_item_object(out);
    if (call->errors.count) {
        json_write_key(out, "error");
        problem_write(out, &call->errors);
    } else {
        json_write_members(out, &call->members);
    }
    json_end_object(out);
}

static void finish_one(StepBatch *batch) {
    if (atomic_fetch_sub(&batch->unfinished, 1) > 1) {
        return;
    }
    Buffer answer = {0};
    mem_reserve_begin(); // The steps have been applied, so their answer should not be what fails.
    json_begin_object(&answer);
    json_member_list(&answer, "results");
    for (size_t i = 0; i < batch->count; i++) {
        Call *call = &batch->steps[i].call;
        write_result(call, &answer);
        blob_release(call->body);
        call_clear(call);
    }
    json_end_list(&answer);
    json_end_object(&answer);
    mem_reserve_end();
    batch->done(batch->user, &answer, NULL);
    buffer_free(&answer);
    mem_free(batch);
}

static void on_stepped(Call *call) {
    journal_arrive(call_take_expectation(call));
    finish_one(CONTAINER_OF(call, BatchedStep, call)->batch);
}

// The step as a lone one would be sent, since its session may be on another node.
static Blob *body_without_session(const Value *step, Buffer *scratch) {
    buffer_clear(scratch);
    json_begin_object(scratch);
    for (uint32_t i = 0; i < step->count; i++) {
        if (strcmp(step->members[i].key, "session") != 0) {
            json_member_value(scratch, step->members[i].key, &step->members[i].value);
        }
    }
    json_end_object(scratch);
    return scratch->failed ? NULL : blob_copy(scratch->bytes, scratch->size);
}

static void send_step(Sessions *sessions, const Value *step, Call *call, Buffer *scratch) {
    if (step->type != VALUE_MAP || !value_get(step, "session")) {
        errors_add(&call->errors, ERROR_VALUE, NULL, "expected an object with \"session\"");
    } else if (session_id_check(step, "session", &call->errors) &&
               ((call->body = body_without_session(step, scratch)) ||
                errors_no_memory(&call->errors))) {
        sessions_call(sessions, field_text(step, "session"), call);
        return;
    }
    call->done(call);
}

static const Value *read_steps(const Blob *text, const Limits *limits, Arena *arena,
                               Errors *errors) {
    Error err;
    Value body;
    if (!json_parse(text->bytes, text->size, limits, arena, &body, &err)) {
        errors_push(errors, &err);
    } else if (fields_check(&body, NULL, BODY_KEYS, errors)) {
        const Value *steps = value_get(&body, "steps");
        if (!steps) {
            errors_add(errors, ERROR_KEY, NULL, "\"steps\" is missing");
        } else if (steps->type != VALUE_LIST) {
            fields_refuse(&body, "steps", "a list of steps", errors);
        } else if (!LIMIT_CHECK(limits, batch_steps, steps->count, &err)) {
            errors_push_at(errors, PATH_KEY(NULL, "steps"), &err);
        } else {
            return steps;
        }
    }
    return NULL;
}

void sessions_call_steps(Sessions *sessions, const Blob *body, Call model, StepsDone *done,
                         void *user) {
    Arena arena = {0};
    Errors errors = {0};
    const Value *steps = read_steps(body, &sessions->uses.engine->limits, &arena, &errors);
    StepBatch *batch = steps ? mem_alloc(sizeof *batch + steps->count * sizeof(BatchedStep)) : NULL;
    if (batch) {
        *batch = (StepBatch){done, user, steps->count + 1, steps->count};
        model.done = on_stepped;
        model.expected_by = sessions->journal;
        journal_expect(sessions->journal, steps->count);
        Buffer scratch = {0};
        for (uint32_t i = 0; i < steps->count; i++) {
            batch->steps[i] = (BatchedStep){model, batch};
            send_step(sessions, &steps->items[i], &batch->steps[i].call, &scratch);
        }
        buffer_free(&scratch);
        finish_one(batch);
    } else {
        if (steps) {
            errors_no_memory(&errors);
        }
        done(user, NULL, &errors);
    }
    errors_free(&errors);
    arena_free(&arena);
}
