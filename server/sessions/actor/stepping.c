// A step that repeats a key is run once more, on a history that is read back as it was then, to
// give the same answer and change nothing.
#include "server/sessions/actor/stepping.h"

#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/sessions/actor/clock.h"
#include "server/sessions/actor/players.h"
#include "server/sessions/actor/storage.h"
#include "server/sessions/log/upgrade.h"

enum { QUICK_BODY_BYTES = 64 << 10 }; // A larger one is read on the blocking pool.

typedef enum StepStage {
    STAGE_READ,
    STAGE_RECALL,
    STAGE_SCHEDULE,
    STAGE_ADVANCE,
    STAGE_OVER
} StepStage;

typedef struct Stepping {
    Session *session;
    Call *call;
    StepStage stage;
    int64_t began_ns;
    StepTerms terms;
    Step step;
    Arena arena;
    History *history;   // The session's, or the cursor's.
    KeyedWriter events; // Zero for a socket, whose stream has them.
    int64_t repeated;   // The number of the record with the same key, or 0.
    Cursor cursor;
    uint32_t dropped; // Waiting commands that broke their ticks.
} Stepping;

static bool is_blank(const Blob *body) {
    return strspn((const char *)body->bytes, " \t\r\n") == body->size;
}

static Progress read_body(Stepping *stepping) {
    Session *session = stepping->session;
    Call *call = stepping->call;
    if (call->body->size > QUICK_BODY_BYTES && !session->may_block) {
        return PROGRESS_BLOCKED;
    }
    Error err;
    Value body = {.type = VALUE_MAP};
    const Limits *limits = &session->document->engine->limits;
    if (!halt_check(call->halt, &err) || (call->player && !players_admit(session, call, &err)) ||
        (!is_blank(call->body) &&
         !json_parse(call->body->bytes, call->body->size, limits, &stepping->arena, &body, &err))) {
        errors_push(&call->errors, &err);
        return PROGRESS_DONE;
    }
    if (call->socket && value_get(&body, "key")) {
        json_write_value(&call->key, value_get(&body, "key"));
    }
    if (step_read(&stepping->step, &body, &stepping->terms, &stepping->arena, &call->errors)) {
        stepping->repeated = summary_find_key(&session->own.summary, &stepping->step);
        stepping->stage = stepping->repeated ? STAGE_RECALL : STAGE_SCHEDULE;
        if (call->player && !stepping->repeated &&
            !players_prepare(session, &stepping->step, &err)) {
            errors_push(&call->errors, &err);
        }
    }
    return PROGRESS_DONE;
}

static Progress recall(Stepping *stepping) {
    Session *session = stepping->session;
    Call *call = stepping->call;
    if (!session->may_block) {
        return PROGRESS_BLOCKED;
    }
    Error err;
    Rope record = {0};
    int64_t before = stepping->repeated - 1;
    if (!session_log_records(session->log, before, stepping->repeated, &record, &err) ||
        !step_unpack(&stepping->step, record.pieces.items[0], &stepping->arena, &err)) {
        errors_push(&call->errors, &err);
    } else if (call->socket) {
        stepping->stage = STAGE_OVER;
    } else {
        cursor_seek(&stepping->cursor, (Position){before, stepping->step.from}, call->halt,
                    &call->errors);
        stepping->history = stepping->cursor.history;
        stepping->stage = STAGE_SCHEDULE;
    }
    rope_free(&record);
    return PROGRESS_DONE;
}

static bool listen_for_events(Stepping *stepping, Error *err) {
    if (stepping->call->socket) {
        return true;
    }
    Session *session = stepping->session;
    if (!params_check_view(stepping->call->params, session->document, err) ||
        !idle_writers_take(&session->sessions->writers, session->document->engine,
                           stepping->call->params, &stepping->events, err)) {
        return false;
    }
    state_writer_skip(stepping->events.writer, history_world(stepping->history));
    return true;
}

static Progress advance(Stepping *stepping, int64_t tick, StepStage next) {
    Call *call = stepping->call;
    if (history_advance(stepping->history, tick, stepping->events.writer, call->halt,
                        &call->errors) == PROGRESS_MORE) {
        return PROGRESS_MORE;
    }
    stepping->stage = next;
    return PROGRESS_DONE;
}

static Progress schedule(Stepping *stepping) {
    Step *step = &stepping->step;
    Errors *errors = &stepping->call->errors;
    // A failed step leaves the world elsewhere, so first return to the session's tick.
    if (advance(stepping, step->from, STAGE_ADVANCE) == PROGRESS_MORE) {
        return PROGRESS_MORE;
    }
    Error err;
    if (!errors->count &&
        (stepping->repeated || stepping->dropped ||
         step_schedule(step, stepping->history, &stepping->terms, &stepping->arena, errors)) &&
        !(listen_for_events(stepping, &err) &&
          history_withdraw(stepping->history, &step->dropped, &err) &&
          history_add(stepping->history, &step->commands, step->from, &err))) {
        errors_push(errors, &err);
    }
    return PROGRESS_DONE;
}

static bool write_answer(Stepping *stepping, Error *err) {
    Call *call = stepping->call;
    if (call->socket) {
        json_member_number(&call->members, "tick", (double)stepping->step.to);
    } else {
        World *world = history_world(stepping->history);
        Encoder *encoder = stepping->session->sessions->uses.encoder;
        if (call->params->frame != FORMAT_NONE &&
            !encoder_draw(encoder, &call->picture, world, call->params, call->halt, err)) {
            return false;
        }
        state_write_members(stepping->events.writer, world, &call->members);
        if (call->members.failed) {
            return state_writer_explain(stepping->events.writer, err);
        }
    }
    step_write_notes(&stepping->step, &call->members);
    if (stepping->dropped) {
        json_member_number(&call->members, "dropped", stepping->dropped);
    }
    return (!call->members.failed && !call->key.failed) || error_no_memory(err);
}

static void commit(Stepping *stepping, Blob *record) {
    Session *session = stepping->session;
    const Step *step = &stepping->step;
    history_keep(session->own.history);
    session->sessions->steps++;
    session->sessions->rollbacks += step_first_tick(step) < step->from;
    Journal *expecting = call_take_expectation(stepping->call);
    storage_commit(session, step, record, stepping->call);
    journal_arrive(expecting);
    clock_retry(session, step->may_drop);
}

static void conclude(Stepping *stepping) {
    Session *session = stepping->session;
    Call *call = stepping->call;
    Blob *record = NULL;
    Error err;
    if (!call->errors.count &&
        !(write_answer(stepping, &err) &&
          (stepping->repeated || storage_prepare(session, &stepping->step, &record, &err)))) {
        errors_push(&call->errors, &err);
    }
    call->timing.simulate_ns = clock_ns() - stepping->began_ns;
    if (call->errors.count) {
        if (!stepping->repeated && stepping->stage >= STAGE_ADVANCE) {
            history_undo(session->own.history);
        }
        call_finish(call);
    } else if (stepping->repeated) {
        call->position = session->own.at;
        session_log_append(session->log, session->own.at, NULL, call_waiter(call));
    } else {
        commit(stepping, record);
    }
    session->own.stepping = NULL;
    idle_writers_give(&session->sessions->writers, &stepping->events);
    cursor_free(&stepping->cursor);
    arena_free(&stepping->arena);
    mem_free(stepping);
}

static Stepping *begin(Session *session, Call *call) {
    Stepping *stepping = MEM_NEW(Stepping);
    if (stepping) {
        *stepping =
            (Stepping){.session = session,
                       .call = call,
                       .began_ns = clock_ns(),
                       .terms = {.document = session->document,
                                 .tick = session->own.at.tick,
                                 .window = session_recording(session).window,
                                 .is_realtime = session->settings.is_realtime,
                                 .barrier = session->own.summary.barrier,
                                 .player = call->player,
                                 .socket = call->socket,
                                 .view = call->socket && call->params ? call->params->view : NULL},
                       .history = session->own.history,
                       .cursor = cursor_begin(session_recording(session))};
        stepping->cursor.verify = upgrade_verify;
        halt_allow_ms(call->halt, session->document->engine->limits.work_ms);
    }
    return stepping;
}

// If the step fails in a waiting command that may be dropped, it starts again without that one.
static Progress run_commands(Stepping *stepping) {
    Session *session = stepping->session;
    Call *call = stepping->call;
    Progress progress = advance(stepping, stepping->step.to, STAGE_OVER);
    if (!call->errors.count || stepping->repeated ||
        !history_culprit(stepping->history, stepping->step.from) || !halt_check(call->halt, NULL)) {
        return progress;
    }
    history_undo(stepping->history);
    uint32_t dropped =
        storage_drop_failed_command(session, &call->errors.first, stepping->step.may_drop);
    if (!dropped) {
        return PROGRESS_DONE;
    }
    errors_free(&call->errors);
    call->errors = (Errors){0};
    idle_writers_give(&session->sessions->writers, &stepping->events);
    stepping->dropped += dropped;
    stepping->stage = STAGE_SCHEDULE;
    return PROGRESS_MORE;
}

static Progress (*const STAGES[STAGE_OVER])(Stepping *stepping) = {
    [STAGE_READ] = read_body,
    [STAGE_RECALL] = recall,
    [STAGE_SCHEDULE] = schedule,
    [STAGE_ADVANCE] = run_commands,
};

Progress stepping_serve(Session *session, Call *call) {
    if (!session->own.stepping && !(session->own.stepping = begin(session, call))) {
        errors_no_memory(&call->errors);
        call_finish(call);
        return PROGRESS_DONE;
    }
    Stepping *stepping = session->own.stepping;
    while (stepping->stage != STAGE_OVER && !call->errors.count) {
        Progress progress = STAGES[stepping->stage](stepping);
        if (progress != PROGRESS_DONE) {
            return progress;
        }
    }
    conclude(stepping);
    return PROGRESS_DONE;
}
