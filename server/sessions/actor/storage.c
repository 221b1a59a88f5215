#include "server/sessions/actor/storage.h"

#include "api/history/snapshot.h"
#include "api/json/fields.h"
#include "api/problem/problem.h"
#include "core/base/system/version.h"
#include "server/base/log.h"
#include "server/sessions/lifecycle.h"
#include "server/sessions/log/cursor.h"

enum {
    SNAPSHOT_RECORDS = 2048,
    SNAPSHOT_WORK_NS = 50 * MS_NS, // About the most that a recovery or a past tick costs.
    SNAPSHOT_SHARE = 20,           // Saving takes at most this fraction of simulating.
    SNAPSHOT_BYTE_NS = 1000,       // A snapshot must also save work in proportion to its room,
};

static const int64_t SNAPSHOT_ROOM_MAX_NS = 3LL * SECOND_NS; // up to this much.

static void take_snapshot(Session *session) {
    Ownership *own = &session->own;
    int64_t began = clock_ns(), number = own->snapshot.number;
    Error err;
    StoreSnapshot snapshot = {.number = number + 1,
                              .from = {own->at.seq, history_first_tick(own->history)},
                              .bytes = snapshot_pack(own->history, &own->summary, &err)};
    if (snapshot.bytes) {
        number = session_log_add_snapshot(session->log, &snapshot);
    } else {
        log_message("warning", "no snapshot of the session %s: %s", session->id.text,
                    problem_detail(&err).text);
    }
    own->snapshot = (LastSnapshot){own->at, number, history_work_ns(own->history),
                                   .cost_ns = clock_ns() - began};
}

static bool is_worth_a_snapshot(const Ownership *own) {
    // Reading a record back takes some microseconds, whatever it holds.
    int64_t recovery_ns =
        history_work_ns(own->history) - own->snapshot.work_ns +
        (own->at.seq - own->snapshot.at.seq) * (SNAPSHOT_WORK_NS / SNAPSHOT_RECORDS);
    return recovery_ns >= SNAPSHOT_WORK_NS &&
           recovery_ns >= SNAPSHOT_SHARE * own->snapshot.cost_ns &&
           (recovery_ns >= SNAPSHOT_ROOM_MAX_NS ||
            recovery_ns >= (int64_t)world_weight(history_world(own->history)) * SNAPSHOT_BYTE_NS);
}

// A snapshot that holds the world as it is, so that a later engine need not simulate to get it.
static void save_present(Session *session) {
    Ownership *own = &session->own;
    Error ignored; // The snapshot then holds an earlier checkpoint, and the commands since.
    if (history_seek(own->history, own->at.tick, NULL, &ignored)) {
        history_checkpoint(own->history, &ignored);
    }
    take_snapshot(session);
    own->snapshot.has_the_present = true;
}

void storage_leave(Session *session) {
    if (session->own.history && !session->own.snapshot.has_the_present) {
        save_present(session);
    }
    session_leave(session);
}

// Records that this engine runs the session from now on. `first` is the tick at which `engine` left
// off.
static void take_over_from_engine(Session *session, int64_t engine, int64_t first) {
    Ownership *own = &session->own;
    if (first < own->at.tick) {
        log_message("warning",
                    "engine %lld stored the session %s at tick %lld: engine %d has simulated it "
                    "from there to its present, tick %lld",
                    (long long)engine, session->id.text, (long long)first, ENGINE_NUMBER,
                    (long long)own->at.tick);
    }
    own->snapshot.number = snapshot_number_after_upgrade(own->snapshot.number) - 1;
    save_present(session);
}

Progress storage_load(Session *session, Errors *errors) {
    Ownership *own = &session->own;
    if (!own->history && !session->may_block) {
        return PROGRESS_BLOCKED;
    }
    if (own->history || !session_load_document(session, errors)) {
        return PROGRESS_DONE;
    }
    Cursor cursor = cursor_begin(session_recording(session));
    cursor.summary = &own->summary;
    Error err;
    bool has_begun = cursor_fetch(&cursor, own->at, NULL, &err) || errors_push(errors, &err);
    int64_t first = has_begun ? history_first_tick(cursor.history) : 0;
    if (has_begun && cursor_seek(&cursor, own->at, NULL, errors)) {
        int64_t seq = cursor.snapshot.from.seq;
        own->snapshot =
            (LastSnapshot){{seq, own->at.tick},
                           cursor.snapshot.number,
                           .has_the_present = seq == own->at.seq && first == own->at.tick};
        own->history = cursor.history;
        cursor.history = NULL;
        if (cursor.engine != ENGINE_NUMBER) {
            take_over_from_engine(session, cursor.engine, first);
        }
    } else if (cursor.engine > ENGINE_NUMBER) {
        session_leave(session);
    }
    cursor_free(&cursor);
    return PROGRESS_DONE;
}

bool storage_prepare(Session *session, const Step *step, Blob **record, Error *err) {
    bool is_recorded = step->commands.count || step->dropped.count || step->key;
    *record = NULL;
    return session_log_prepare(session->log, err) &&
           ((summary_reserve(&session->own.summary, step) &&
             (!is_recorded || (*record = step_pack(step)))) ||
            error_no_memory(err));
}

void storage_commit(Session *session, const Step *step, Blob *record, Call *call) {
    Ownership *own = &session->own;
    own->at = (Position){own->at.seq + (record != NULL), step->to};
    own->snapshot.has_the_present = false;
    summary_note(&own->summary, step, own->at.seq);
    session->sessions->ticks += step->to - step->from;
    if (call) {
        call->position = own->at;
    }
    session_log_append(session->log, own->at, record, call ? call_waiter(call) : NULL);
    if (is_worth_a_snapshot(own)) {
        take_snapshot(session);
    }
}

bool storage_record(Session *session, const Step *step, Error *err) {
    History *history = session->own.history;
    Halt halt = {0};
    halt_allow_ms(&halt, session_limits(session)->work_ms);
    Blob *record;
    bool applied =
        storage_prepare(session, step, &record, err) &&
        (step->commands.count ? history_withdraw : history_drop)(history, &step->dropped, err) &&
        history_add(history, &step->commands, -1, err) &&
        (!step->commands.count || history_seek(history, step->to, &halt, err));
    if (applied) {
        storage_commit(session, step, record, NULL);
    } else {
        history_undo(history);
        blob_release(record);
    }
    return applied;
}

// Lists what is dropped along with an input: all of its player's inputs for the same tick.
static bool find_inputs(const History *history, const Value *input, Arena *arena, Value *out) {
    int64_t tick = field_number(input, "tick");
    bool found = history_waiting(history, tick - 1, input_owner(input), arena, out, &(Error){0});
    while (found && field_number(&out->items[out->count - 1], "tick") > tick) {
        out->count--;
    }
    return found;
}

uint32_t storage_drop_failed_command(Session *session, Error *failure, bool drops_any) {
    Ownership *own = &session->own;
    const Blob *packed =
        failure->code == ERROR_LIMIT ? history_culprit(own->history, own->at.tick) : NULL;
    Arena arena = {0};
    Value culprit;
    Step drop = step_at(own->at.tick);
    drop.dropped = (Value){.type = VALUE_LIST, .count = 1, .items = &culprit};
    Error ignored; // The failure stands, and is reported in its place.
    bool is_dropped =
        packed && fields_unpack(packed, &arena, &culprit, &ignored) &&
        (input_owner(&culprit) ? find_inputs(own->history, &culprit, &arena, &drop.dropped)
                               : drops_any) &&
        storage_record(session, &drop, &ignored);
    if (is_dropped) {
        log_message("warning", "the session %s has dropped a waiting \"%s\" for tick %lld: %s",
                    session->id.text, field_text(&culprit, "do"),
                    (long long)field_number(&culprit, "tick"), problem_detail(failure).text);
    } else if (packed) {
        error_prefix(failure, "in a waiting command, which a step with \"drop\": true drops: ");
    }
    arena_free(&arena);
    return is_dropped ? drop.dropped.count : 0;
}
