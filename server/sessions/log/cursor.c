#include "server/sessions/log/cursor.h"

#include "api/history/snapshot.h"
#include "api/json/fields.h"
#include "core/base/system/version.h"

void cursor_free(Cursor *cursor) {
    history_destroy(cursor->history);
    cursor->history = NULL;
    rope_free(&cursor->page);
    arena_free(&cursor->scratch);
}

bool cursor_copy(Cursor *to, const Cursor *from, Error *err) {
    *to = *from;
    to->page = (Rope){0};
    to->page_at = 0;
    to->scratch = (Arena){0};
    to->history = history_copy(from->history, err);
    return to->history != NULL;
}

static bool fetch_snapshot(Cursor *cursor, Position goal, Error *err) {
    const Recording *recording = &cursor->recording;
    StoreSnapshot *snapshot = &cursor->snapshot;
    if (!session_log_snapshot(recording->log, goal, snapshot, err)) {
        return false;
    }
    cursor->history = snapshot_unpack(snapshot->bytes, recording->document, recording->window,
                                      goal.tick, cursor->summary, err);
    cursor->engine = snapshot_engine(snapshot->bytes);
    blob_release(snapshot->bytes);
    snapshot->bytes = NULL;
    cursor->seq = snapshot->from.seq;
    cursor->latest = 0;
    cursor->verified_end =
        cursor->verify && cursor->engine != ENGINE_NUMBER ? goal.tick : INT64_MAX;
    return cursor->history != NULL;
}

bool cursor_fetch(Cursor *cursor, Position goal, const Halt *halt, Error *err) {
    goal = cursor->is_returning ? cursor->return_to : goal;
    if (!cursor->history) {
        return fetch_snapshot(cursor, goal, err);
    }
    if (goal.tick >= cursor->verified_end) {
        return cursor->verify(&cursor->recording, cursor->verified_end, &cursor->verified_end, halt,
                              err);
    }
    return session_log_records(cursor->recording.log, cursor->seq, goal.seq, &cursor->page, err);
}

// Whether a record still unread may hold a command for the goal's tick, or an earlier one.
static bool lacks_records(const Cursor *cursor, Position goal) {
    return cursor->seq < goal.seq && cursor->latest - cursor->recording.window <= goal.tick;
}

static void note_rewind(Cursor *cursor, int64_t tick) {
    cursor->rewound_to = earlier_rewind(cursor->rewound_to, tick, cursor->reached);
}

// Starts again from a snapshot, for a tick that the history may have forgotten. The rollback window
// is no bound on this: a realtime clock goes back to where it was last stored when its node dies.
static void restart_from_snapshot(Cursor *cursor, int64_t tick) {
    note_rewind(cursor, tick);
    cursor_free(cursor);
    *cursor = (Cursor){.recording = cursor->recording,
                       .summary = cursor->summary,
                       .verify = cursor->verify,
                       .rewound_to = cursor->rewound_to,
                       .is_returning = true,
                       .return_to = {cursor->seq, tick}};
}

// Adds the next record to the history. If the record changes a tick that the history has forgotten,
// the cursor restarts instead, and is left with no history.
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
        int64_t before = field_number(step.dropped.items, "tick") - 1;
        is_forgotten |= before < world_tick(history_world(cursor->history));
        back_to = before < back_to ? before : back_to;
    }
    if (is_forgotten && !cursor->is_returning) {
        restart_from_snapshot(cursor, back_to);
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

// Adds at most one page of records, so that the history can forget them before it gets the next.
static Progress take_page(Cursor *cursor, Position goal, Errors *errors) {
    Error err;
    bool good = cursor->page.pieces.count || session_log_recent(cursor->recording.log, cursor->seq,
                                                                goal.seq, &cursor->page, &err);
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
    if (!cursor->history || goal.tick >= cursor->verified_end) {
        return PROGRESS_BLOCKED;
    }
    if (!cursor->is_catching_up && lacks_records(cursor, goal)) {
        Progress progress = take_page(cursor, goal, errors);
        if (progress != PROGRESS_MORE || !cursor->history) {
            return progress;
        }
    }
    // No unread record can change a tick up to this one.
    int64_t certain = cursor->latest - cursor->recording.window;
    bool is_whole = !lacks_records(cursor, goal);
    // Going back before events that the reader has had would report them twice.
    if (!is_whole && certain < history_told_tick(cursor->history)) {
        cursor->is_catching_up = false;
        return PROGRESS_MORE;
    }
    int64_t tick = is_whole ? goal.tick : certain;
    Progress progress = history_advance(cursor->history, tick, events, halt, errors);
    if (progress == PROGRESS_FAILED) {
        return PROGRESS_FAILED;
    }
    history_keep(cursor->history);
    cursor->is_catching_up = progress == PROGRESS_MORE && !is_whole;
    if (progress == PROGRESS_MORE || !is_whole) {
        return PROGRESS_MORE;
    }
    cursor->reached = goal.tick;
    return PROGRESS_DONE;
}

Progress cursor_advance(Cursor *cursor, Position goal, StateWriter *events, const Halt *halt,
                        Errors *errors) {
    if (cursor->history && !cursor->is_returning &&
        (goal.tick < cursor->reached || goal.tick < history_first_tick(cursor->history))) {
        restart_from_snapshot(cursor, goal.tick);
    }
    if (!cursor->is_returning) {
        return approach(cursor, goal, events, halt, errors);
    }
    // The reader has had the events up to `return_to`, and those beyond it are void.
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
