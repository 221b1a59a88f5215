#include "server/sessions/log/cursor.h"

#include "core/base/version.h"
#include "api/json/fields.h"
#include "api/history/snapshot.h"
#include "server/sessions/table.h"
#include "server/sessions/log/upgrade.h"

enum { PAGE_RECORDS = 512 };

void cursor_free(Cursor *cursor) {
    history_destroy(cursor->history);
    cursor->history = NULL;
    rope_free(&cursor->page);
    arena_free(&cursor->scratch);
}

// Appends the records from `after` + 1 to `last`, or as many as a page holds, if the first is in
// memory.
static bool read_memory(Session *session, int64_t after, int64_t last, Rope *out, Error *err) {
    last = last < after + PAGE_RECORDS ? last : after + PAGE_RECORDS;
    pthread_mutex_lock(&session->mutex);
    const Tail *tail = &session->tail;
    bool read = tail->records.pieces.count ? tail_read(tail, after, last, out)
                                           : ledger_read(&session->ledger, after, last, out);
    pthread_mutex_unlock(&session->mutex);
    return read || error_no_memory(err);
}

static Identity identity_of(const Session *session) {
    return (Identity){session->id.text, session->stored_settings};
}

bool cursor_records(Session *session, int64_t after, int64_t last, Rope *out, Error *err) {
    if (!read_memory(session, after, last, out, err)) {
        return false;
    }
    size_t most = last - after < PAGE_RECORDS ? (size_t)(last - after) : PAGE_RECORDS;
    return out->pieces.count || store_session_log(session->sessions->server->store,
                                                  identity_of(session), after, most, out, err);
}

bool cursor_each_step(Session *session, int64_t last, const Halt *halt,
                      bool (*visit)(void *user, Step *step, Error *err), void *user, Error *err) {
    Arena arena = {0};
    bool good = true;
    for (int64_t seq = 0; good && seq < last;) {
        Rope page = {0};
        good = halt_check(halt, err) && cursor_records(session, seq, last, &page, err);
        for (uint32_t i = 0; good && i < page.pieces.count; i++, seq++) {
            Step step;
            arena_reset(&arena);
            good = step_unpack(&step, page.pieces.items[i], &arena, err) && visit(user, &step, err);
        }
        rope_free(&page);
    }
    arena_free(&arena);
    return good;
}

bool cursor_snapshot(Session *session, Position limit, StoreSnapshot *out, Error *err) {
    return store_session_snapshot(session->sessions->server->store, identity_of(session), limit,
                                  out, err);
}

static bool fetch_snapshot(Cursor *cursor, Position goal, Error *err) {
    Session *session = cursor->session;
    StoreSnapshot *snapshot = &cursor->snapshot;
    if (!cursor_snapshot(session, goal, snapshot, err)) {
        return false;
    }
    cursor->history = snapshot_unpack(snapshot->bytes, session->document, session->window,
                                      goal.tick, cursor->summary, err);
    cursor->engine = snapshot_engine(snapshot->bytes);
    blob_release(snapshot->bytes);
    snapshot->bytes = NULL;
    cursor->seq = snapshot->from.seq;
    cursor->latest = 0;
    cursor->is_unverified = cursor->engine != ENGINE_NUMBER && !cursor->is_trusting;
    cursor->verified_end = goal.tick;
    return cursor->history != NULL;
}

static bool needs_verifying(const Cursor *cursor, Position goal) {
    return cursor->is_unverified && goal.tick >= cursor->verified_end;
}

bool cursor_fetch(Cursor *cursor, Position goal, const Halt *halt, Error *err) {
    goal = cursor->is_returning ? cursor->return_to : goal;
    if (!cursor->history) {
        return fetch_snapshot(cursor, goal, err);
    }
    if (needs_verifying(cursor, goal)) {
        return upgrade_verify(cursor->session, cursor->verified_end, &cursor->verified_end, halt,
                              err);
    }
    return cursor_records(cursor->session, cursor->seq, goal.seq, &cursor->page, err);
}

// Whether a record that it has not had may hold a command for the goal's tick, or an earlier one.
static bool lacks_records(const Cursor *cursor, Position goal) {
    return cursor->seq < goal.seq && cursor->latest - cursor->session->window <= goal.tick;
}

static void note_rewind(Cursor *cursor, int64_t tick) {
    if (tick < cursor->reached && (cursor->rewound_to < 0 || tick < cursor->rewound_to)) {
        cursor->rewound_to = tick;
    }
}

// Sets out for a tick that the history may have forgotten, from a snapshot. The rollback window is
// no bound on this: a realtime clock goes back to where it was last stored when its node dies.
static void turn_back(Cursor *cursor, int64_t tick) {
    note_rewind(cursor, tick);
    cursor_free(cursor);
    *cursor = (Cursor){.session = cursor->session,
                       .summary = cursor->summary,
                       .is_trusting = cursor->is_trusting,
                       .rewound_to = cursor->rewound_to,
                       .is_returning = true,
                       .return_to = {cursor->seq, tick}};
}

// It may turn back instead, and then has no history.
static bool take_record(Cursor *cursor, Error *err) {
    Step step;
    arena_reset(&cursor->scratch);
    if (!step_unpack(&step, cursor->page.pieces.items[cursor->page_at], &cursor->scratch, err)) {
        return false;
    }
    int64_t back_to = step_first_tick(&step);
    bool is_forgotten = back_to < history_first_tick(cursor->history);
    if (step.dropped.count) {
        // Dropped commands come in order of their ticks, and the first must not have run.
        back_to = field_number(step.dropped.items, "tick") - 1;
        is_forgotten = back_to < world_tick(history_world(cursor->history));
    }
    if (is_forgotten && !cursor->is_returning) {
        turn_back(cursor, back_to);
        return true;
    }
    if (!(!cursor->summary || summary_reserve(cursor->summary, &step) || error_no_memory(err)) ||
        !history_drop(cursor->history, &step.dropped, err) ||
        !history_add(cursor->history, &step.commands, -1, err)) {
        return false;
    }
    note_rewind(cursor, back_to);
    cursor->latest = step.from;
    cursor->seq++;
    if (++cursor->page_at == cursor->page.pieces.count) {
        rope_free(&cursor->page);
        cursor->page_at = 0;
    }
    if (cursor->summary) {
        summary_note(cursor->summary, &step, cursor->seq);
    }
    return true;
}

// Takes no more than a page at once, so that the history can forget one before it gets the next.
static Progress take_page(Cursor *cursor, Position goal, Errors *errors) {
    Error err;
    bool good = cursor->page.pieces.count ||
                read_memory(cursor->session, cursor->seq, goal.seq, &cursor->page, &err);
    if (good && !cursor->page.pieces.count) {
        return PROGRESS_BLOCKED;
    }
    while (good && cursor->page.pieces.count && lacks_records(cursor, goal)) {
        good = take_record(cursor, &err);
    }
    return good || errors_push(errors, &err) ? PROGRESS_MORE : PROGRESS_FAILED;
}

static Progress approach(Cursor *cursor, Position goal, StateWriter *events, const Halt *halt,
                         Errors *errors) {
    if (!cursor->history || needs_verifying(cursor, goal)) {
        return PROGRESS_BLOCKED;
    }
    if (!cursor->is_digesting && lacks_records(cursor, goal)) {
        Progress progress = take_page(cursor, goal, errors);
        if (progress != PROGRESS_MORE || !cursor->history) {
            return progress;
        }
    }
    // Up to here no record to come can change anything.
    int64_t certain = cursor->latest - cursor->session->window;
    bool is_whole = !lacks_records(cursor, goal);
    // Stopping short of the events that have been told would have them told again.
    if (!is_whole && certain < history_told_tick(cursor->history)) {
        cursor->is_digesting = false;
        return PROGRESS_MORE;
    }
    int64_t tick = is_whole ? goal.tick : certain;
    Progress advance = history_advance(cursor->history, tick, events, halt, errors);
    if (advance == PROGRESS_FAILED) {
        return PROGRESS_FAILED;
    }
    history_keep(cursor->history);
    cursor->is_digesting = advance == PROGRESS_MORE && !is_whole;
    if (advance == PROGRESS_MORE || !is_whole) {
        return PROGRESS_MORE;
    }
    cursor->reached = goal.tick;
    return PROGRESS_DONE;
}

Progress cursor_advance(Cursor *cursor, Position goal, StateWriter *events, const Halt *halt,
                        Errors *errors) {
    if (cursor->history && !cursor->is_returning &&
        (goal.tick < cursor->reached || goal.tick < history_first_tick(cursor->history))) {
        turn_back(cursor, goal.tick);
    }
    if (!cursor->is_returning) {
        return approach(cursor, goal, events, halt, errors);
    }
    // The reader has had the events on the way there, and those beyond are void.
    Progress progress = approach(cursor, cursor->return_to, NULL, halt, errors);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (events) {
        state_writer_rewind(events, cursor->reached,
                            state_event_count(history_world(cursor->history)));
    }
    cursor->is_returning = false;
    return PROGRESS_MORE;
}

bool cursor_seek(Cursor *cursor, Position goal, const Halt *halt, Errors *errors) {
    for (;;) {
        Error err;
        Progress progress = cursor_advance(cursor, goal, NULL, halt, errors);
        if (progress == PROGRESS_DONE || progress == PROGRESS_FAILED) {
            return progress == PROGRESS_DONE;
        }
        if (!halt_check(halt, &err) ||
            (progress == PROGRESS_BLOCKED && !cursor_fetch(cursor, goal, halt, &err))) {
            return errors_push(errors, &err);
        }
    }
}
