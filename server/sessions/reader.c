#include "server/sessions/reader.h"

#include "server/sessions/snapshot.h"
#include "server/sessions/table.h"

enum { PAGE_RECORDS = 512 };

void reader_free(Reader *reader) {
    history_destroy(reader->history);
    reader->history = NULL;
    rope_free(&reader->page);
    arena_free(&reader->scratch);
}

static bool read_memory(Session *session, int64_t after, int64_t last, Rope *out, Error *err) {
    last = last < after + PAGE_RECORDS ? last : after + PAGE_RECORDS;
    pthread_mutex_lock(&session->mutex);
    bool read = ledger_read(&session->ledger, after, last, out);
    pthread_mutex_unlock(&session->mutex);
    return read || error_no_memory(err);
}

bool reader_records(Session *session, int64_t after, int64_t last, Rope *out, Error *err) {
    if (!read_memory(session, after, last, out, err)) {
        return false;
    }
    size_t most = last - after < PAGE_RECORDS ? (size_t)(last - after) : PAGE_RECORDS;
    return out->pieces.count || store_session_log(session->sessions->server->store,
                                                  session->id.text, after, most, out, err);
}

static bool fetch_snapshot(Reader *reader, Position goal, Error *err) {
    Session *session = reader->session;
    StoreSnapshot *snapshot = &reader->snapshot;
    if (!store_session_snapshot(session->sessions->server->store, session->id.text, goal, snapshot,
                                err)) {
        return false;
    }
    reader->history = snapshot_unpack(snapshot->bytes, session->document, session->window,
                                      reader->keys, &reader->is_foreign, err);
    blob_release(snapshot->bytes);
    snapshot->bytes = NULL;
    reader->seq = snapshot->from.seq;
    reader->latest = 0;
    if (reader->is_foreign && !reader->keys) {
        return error_set(err, ERROR_GONE,
                         "tick %lld was simulated by another engine, and cannot be reproduced",
                         (long long)goal.tick);
    }
    return reader->history != NULL;
}

bool reader_fetch(Reader *reader, Position goal, Error *err) {
    return reader->history
               ? reader_records(reader->session, reader->seq, goal.seq, &reader->page, err)
               : fetch_snapshot(reader, goal, err);
}

// Whether a record that it has not had may hold a command for the goal's tick, or an earlier one.
static bool lacks_records(const Reader *reader, Position goal) {
    return reader->seq < goal.seq && reader->latest - reader->session->window <= goal.tick;
}

static bool take_record(Reader *reader, Error *err) {
    Step step;
    arena_reset(&reader->scratch);
    if (!step_unpack(&step, reader->page.pieces.items[reader->page_at], &reader->scratch, err) ||
        !history_add(reader->history, &step.commands, -1, err)) {
        return false;
    }
    int64_t back_to = step_first_tick(&step);
    if (back_to < reader->reached && (reader->rewound_to < 0 || back_to < reader->rewound_to)) {
        reader->rewound_to = back_to;
    }
    reader->latest = step.from;
    reader->seq++;
    if (++reader->page_at == reader->page.pieces.count) {
        rope_free(&reader->page);
        reader->page_at = 0;
    }
    return !reader->keys || !step.key || keys_add(reader->keys, step.key, reader->seq) ||
           error_no_memory(err);
}

// Takes no more than a page at once, so that the history can forget one before it gets the next.
static Progress take_page(Reader *reader, Position goal, Errors *errors) {
    Error err;
    bool good = reader->page.pieces.count ||
                read_memory(reader->session, reader->seq, goal.seq, &reader->page, &err);
    if (good && !reader->page.pieces.count) {
        return PROGRESS_WAITING;
    }
    while (good && reader->page.pieces.count && lacks_records(reader, goal)) {
        good = take_record(reader, &err);
    }
    return good || errors_push(errors, &err) ? PROGRESS_PARTWAY : PROGRESS_FAILED;
}

Progress reader_advance(Reader *reader, Position goal, StateWriter *events, const Halt *halt,
                        Errors *errors) {
    if (reader->history && goal.tick < history_first_tick(reader->history)) {
        reader_free(reader);
        reader->page_at = 0;
    }
    if (!reader->history) {
        return PROGRESS_WAITING;
    }
    if (!reader->is_digesting && lacks_records(reader, goal)) {
        Progress progress = take_page(reader, goal, errors);
        if (progress != PROGRESS_PARTWAY) {
            return progress;
        }
    }
    // Up to here no record to come can change anything.
    int64_t tick = goal.tick, certain = reader->latest - reader->session->window;
    bool is_whole = !lacks_records(reader, goal);
    if (!is_whole && certain < reader->reached) {
        reader->is_digesting = false;
        return PROGRESS_PARTWAY;
    }
    int64_t first = history_first_tick(reader->history);
    tick = is_whole ? tick : certain > first ? certain : first;
    Advance advance = history_advance(reader->history, tick, events, halt, errors);
    if (advance == ADVANCE_FAILED) {
        return PROGRESS_FAILED;
    }
    history_keep(reader->history);
    reader->is_digesting = advance == ADVANCE_PARTWAY && !is_whole;
    if (advance == ADVANCE_PARTWAY || !is_whole) {
        return PROGRESS_PARTWAY;
    }
    reader->reached = goal.tick;
    return PROGRESS_ARRIVED;
}

bool reader_seek(Reader *reader, Position goal, const Halt *halt, Errors *errors) {
    for (;;) {
        Error err;
        Progress progress = reader_advance(reader, goal, NULL, halt, errors);
        if (progress == PROGRESS_ARRIVED || progress == PROGRESS_FAILED) {
            return progress == PROGRESS_ARRIVED;
        }
        if (!halt_check(halt, &err) ||
            (progress == PROGRESS_WAITING && !reader_fetch(reader, goal, &err))) {
            return errors_push(errors, &err);
        }
    }
}
