// Serves one step, in as many turns as it takes. A step that repeats a key is run once more, on a
// history that is read back as it was then, to give the same answer and change nothing.
#include "api/json/parse.h"
#include "api/json/write.h"
#include "core/base/memory.h"
#include "server/sessions/log/cursor.h"
#include "api/json/fields.h"
#include "server/sessions/players.h"
#include "server/sessions/table.h"

enum { QUICK_BODY_BYTES = 64 << 10 }; // Reading a larger one is a chore.

typedef enum Stage { STAGE_READ, STAGE_RECALL, STAGE_SCHEDULE, STAGE_ADVANCE, STAGE_OVER } Stage;

typedef struct Stepping {
    Session *session;
    Call *call;
    Stage stage;
    int64_t began_ns;
    StepTerms terms;
    Step step;
    Arena arena;
    History *history;    // The session's, or the cursor's.
    StateWriter *events; // NULL for a socket, whose stream has them.
    int64_t repeated;    // The number of the record with the same key, or 0.
    Cursor cursor;
    uint32_t dropped; // Waiting commands that broke their ticks.
} Stepping;

static bool is_from_socket(const Call *call) {
    return call->params->uses & USE_SOCKET;
}

static bool is_blank(const Blob *body) {
    return strspn((const char *)body->bytes, " \t\r\n") == body->size;
}

static Progress read_body(Stepping *stepping) {
    Session *session = stepping->session;
    Call *call = stepping->call;
    if (call->body->size > QUICK_BODY_BYTES && !session->on_chores) {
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
    if (is_from_socket(call) && value_get(&body, "key")) {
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
    if (!session->on_chores) {
        return PROGRESS_BLOCKED;
    }
    Error err;
    Rope record = {0};
    int64_t before = stepping->repeated - 1;
    if (!cursor_records(session, before, stepping->repeated, &record, &err) ||
        !step_unpack(&stepping->step, record.pieces.items[0], &stepping->arena, &err)) {
        errors_push(&call->errors, &err);
    } else if (is_from_socket(call)) {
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
    if (is_from_socket(stepping->call)) {
        return true;
    }
    StateFilter filter = params_filter(stepping->call->params);
    stepping->events = state_writer_create(stepping->session->document->engine, &filter, err);
    if (stepping->events) {
        state_writer_skip(stepping->events, history_world(stepping->history));
    }
    return stepping->events != NULL;
}

static Progress advance(Stepping *stepping, int64_t tick, Stage next) {
    Call *call = stepping->call;
    if (history_advance(stepping->history, tick, stepping->events, call->halt, &call->errors) ==
        PROGRESS_MORE) {
        return PROGRESS_MORE;
    }
    stepping->stage = next;
    return PROGRESS_DONE;
}

static Progress schedule(Stepping *stepping) {
    Step *step = &stepping->step;
    Errors *errors = &stepping->call->errors;
    // After a step that failed, the world first has to find its way back.
    if (advance(stepping, step->from, STAGE_ADVANCE) == PROGRESS_MORE) {
        return PROGRESS_MORE;
    }
    Error err;
    if (!errors->count &&
        (stepping->repeated || stepping->dropped ||
         step_schedule(step, stepping->history, &stepping->terms, &stepping->arena, errors)) &&
        !(listen_for_events(stepping, &err) &&
          history_add(stepping->history, &step->commands, step->from, &err))) {
        errors_push(errors, &err);
    }
    return PROGRESS_DONE;
}

static bool write_answer(Stepping *stepping, Error *err) {
    Call *call = stepping->call;
    if (is_from_socket(call)) {
        buffer_printf(&call->answer, ",\"tick\":%lld", (long long)stepping->step.to);
    } else {
        World *world = history_world(stepping->history);
        Renderer *renderer = stepping->session->sessions->server->renderer;
        if (call->params->frame != FORMAT_NONE && !call_draw(call, world, renderer, err)) {
            return false;
        }
        state_write_open(stepping->events, world, &call->answer);
    }
    step_write_notes(&stepping->step, &call->answer);
    if (stepping->dropped) {
        json_write_key(&call->answer, "dropped");
        json_write_number(&call->answer, stepping->dropped);
    }
    // The caller's closing brace must not be what fails, once the step has been applied.
    return (buffer_room(&call->answer, 2) && !call->answer.failed && !call->key.failed) ||
           error_no_memory(err);
}

// All that can fail comes first. A step that only passes time needs no record.
static bool apply(Stepping *stepping, Blob **record, Error *err) {
    Session *session = stepping->session;
    Ownership *own = &session->own;
    const Step *step = &stepping->step;
    bool is_recorded = step->commands.count || step->key;
    if (!journal_prepare(session, err)) {
        return false;
    }
    if (!summary_reserve(&own->summary, step) || (is_recorded && !(*record = step_pack(step)))) {
        return error_no_memory(err);
    }
    history_keep(own->history);
    own->at = (Position){own->at.seq + is_recorded, step->to};
    summary_note(&own->summary, step, own->at.seq);
    own->may_drop |= step->may_drop && own->stuck;
    session->sessions->steps++;
    session->sessions->ticks += step->to - step->from;
    session->sessions->rollbacks += step_first_tick(step) < step->from;
    if (own->stuck) {
        owner_restart_clock(session);
    }
    return true;
}

static void conclude(Stepping *stepping) {
    Session *session = stepping->session;
    Call *call = stepping->call;
    Blob *record = NULL;
    Error err;
    if (!call->errors.count &&
        !(write_answer(stepping, &err) && (stepping->repeated || apply(stepping, &record, &err)))) {
        errors_push(&call->errors, &err);
    }
    if (call->errors.count && !stepping->repeated && stepping->stage >= STAGE_ADVANCE) {
        history_undo(session->own.history);
    }
    call->timing.simulate_ns = clock_ns() - stepping->began_ns;
    session->own.stepping = NULL;
    state_writer_destroy(stepping->events);
    cursor_free(&stepping->cursor);
    arena_free(&stepping->arena);
    mem_free(stepping);

    if (call->errors.count) {
        call_finish(call);
        return;
    }
    call->position = session->own.at;
    journal_append(session, record, call);
    owner_moved(session);
}

static Stepping *begin(Session *session, Call *call) {
    Stepping *stepping = MEM_NEW(Stepping);
    if (stepping) {
        *stepping = (Stepping){.session = session,
                               .call = call,
                               .began_ns = clock_ns(),
                               .terms = {.document = session->document,
                                         .tick = session->own.at.tick,
                                         .window = session->window,
                                         .is_realtime = session->settings.is_realtime,
                                         .barrier = session->own.summary.barrier,
                                         .player = call->player,
                                         .socket = call->socket},
                               .history = session->own.history,
                               .cursor = {.session = session, .rewound_to = -1}};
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
    uint32_t dropped = owner_drop_culprit(session, &call->errors.first, stepping->step.may_drop);
    if (!dropped) {
        owner_explain_culprit(session, &call->errors.first);
        return PROGRESS_DONE;
    }
    errors_free(&call->errors);
    call->errors = (Errors){0};
    state_writer_destroy(stepping->events);
    stepping->events = NULL;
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
