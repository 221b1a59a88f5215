// A session on the node that owns it: loading, its clock, snapshots, expiry and leaving.
#include "api/problem/problem.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "core/base/version.h"
#include "server/base/log.h"
#include "server/sessions/log/cursor.h"
#include "api/json/fields.h"
#include "server/sessions/players.h"
#include "api/history/snapshot.h"
#include "server/sessions/table.h"

enum {
    CATCH_UP_TICKS = 5,
    SNAPSHOT_RECORDS = 2048,
    SNAPSHOT_WORK_NS = 50 * MS_NS, // So this is about what a recovery or a past tick costs.
    SNAPSHOT_SHARE = 20,           // Saving takes at most this fraction of simulating.
    SNAPSHOT_BYTE_NS = 1000,       // A snapshot must also save work in proportion to its room,
};

static const int64_t SNAPSHOT_ROOM_MAX_NS = 3LL * SECOND_NS; // up to this much.
static const int64_t IDLE_NS = 10LL * SECOND_NS;
// A session goes to a node that asks for it, unless it was used here this recently.
static const int64_t LOYALTY_NS = 5LL * SECOND_NS;

// Within this time of a change of owner, the other nodes have reported their players' sockets.
static const int64_t SEATS_REPORTED_NS = 5LL * SECOND_NS / 2;

static bool is_ticking(const Session *session) {
    return session->settings.is_realtime && session->own.history;
}

static void clear_stuck(Ownership *own) {
    mem_free(own->stuck);
    own->stuck = NULL;
}

// The clock stands still, and says why. The log hears of it once.
static void stick(Session *session, const Error *why) {
    Ownership *own = &session->own;
    if (!own->stuck) {
        log_message("warning", "the session %s stays at tick %lld: %s", session->id.text,
                    (long long)own->at.tick, why->message);
    }
    clear_stuck(own);
    mem_reserve_begin();
    own->stuck = mem_copy(why, sizeof *why);
    mem_reserve_end();
    session->retry_ns = clock_ns() + SECOND_NS;
}

void owner_restart_clock(Session *session) {
    Ownership *own = &session->own;
    clear_stuck(own);
    own->origin_ns = clock_ns();
    own->origin_tick = own->at.tick;
    table_set_beat(session, SECOND_NS / session->document->tick_rate, own->origin_ns);
}

static void take_history(Session *session, History *history) {
    session->own.history = history;
    if (is_ticking(session)) {
        session->sessions->realtime_count++;
        owner_restart_clock(session);
    }
}

void owner_begin(Session *session, const StoreSession *stored, History *history) {
    session->role = ROLE_OWNER;
    session->has_just_left = false;
    session->retry_ns = 0;
    session->own.used_ns = clock_ns();
    session->own.review_ns = clock_ns();
    session->own.seats_known_ns = session->sessions->relay ? clock_ns() + SEATS_REPORTED_NS : 0;
    session_set_outage(session, NULL);
    journal_open(session, stored);
    double period_ns = maths_clamp((double)session->settings.ttl_ms / 4, 10, 1000) * MS_NS;
    table_set_beat(session, period_ns, clock_ns());
    take_history(session, history);
    session->is_beating |= session->settings.is_realtime && !history;
}

void owner_free(Session *session) {
    Ownership *own = &session->own;
    session->sessions->realtime_count -= is_ticking(session);
    history_destroy(own->history);
    summary_free(&own->summary);
    clear_stuck(own);
    *own = (Ownership){0};
}

static void take_snapshot(Session *session) {
    Ownership *own = &session->own;
    int64_t began = clock_ns();
    Error err;
    StoreSnapshot snapshot = {.number = own->snapshot_number + 1,
                              .from = {own->at.seq, history_first_tick(own->history)},
                              .bytes = snapshot_pack(own->history, &own->summary, &err)};
    if (snapshot.bytes) {
        journal_add_snapshot(session, &snapshot);
    } else {
        log_message("warning", "no snapshot of the session %s: %s", session->id.text, err.message);
    }
    own->snapshot_at = own->at;
    own->snapshot_work_ns = history_work_ns(own->history);
    own->snapshot_cost_ns = clock_ns() - began;
}

static bool is_worth_a_snapshot(const Ownership *own, int64_t recovery_ns) {
    return recovery_ns >= SNAPSHOT_WORK_NS &&
           recovery_ns >= SNAPSHOT_SHARE * own->snapshot_cost_ns &&
           (recovery_ns >= SNAPSHOT_ROOM_MAX_NS ||
            recovery_ns >= (int64_t)world_weight(history_world(own->history)) * SNAPSHOT_BYTE_NS);
}

void owner_moved(Session *session) {
    Ownership *own = &session->own;
    own->is_present_saved = false;
    int64_t work_ns = history_work_ns(own->history) - own->snapshot_work_ns;
    int64_t records = own->at.seq - own->snapshot_at.seq;
    // Reading a record back takes some microseconds, whatever it holds.
    int64_t recovery_ns = work_ns + records * (SNAPSHOT_WORK_NS / SNAPSHOT_RECORDS);
    if (is_worth_a_snapshot(own, recovery_ns)) {
        take_snapshot(session);
    }
}

// A snapshot that holds the world as it is, so that a later engine need not simulate to get it.
static void save_present(Session *session) {
    Ownership *own = &session->own;
    Errors ignored = {0}; // The snapshot then holds an earlier checkpoint, and the commands since.
    if (history_seek(own->history, own->at.tick, NULL, &ignored)) {
        history_checkpoint(own->history, &(Error){0});
    }
    errors_free(&ignored);
    take_snapshot(session);
    own->is_present_saved = true;
}

// Saves what makes the session quick to load, and lets go of it.
static void leave(Session *session) {
    const Ownership *own = &session->own;
    if (own->history && !own->is_present_saved) {
        save_present(session);
    }
    session->role = ROLE_LEAVING;
    session->retry_ns = clock_ns() + SECOND_NS;
    journal_release(session);
}

// From here on the session is this engine's. `first` is the tick at which the other one left off.
static void take_over_from_engine(Session *session, int64_t engine, int64_t first) {
    Ownership *own = &session->own;
    if (first < own->at.tick) {
        log_message("warning",
                    "engine %lld stored the session %s at tick %lld: engine %d has simulated it "
                    "from there to its present, tick %lld",
                    (long long)engine, session->id.text, (long long)first, ENGINE_NUMBER,
                    (long long)own->at.tick);
    }
    own->snapshot_number = snapshot_number_after_upgrade(own->snapshot_number) - 1;
    save_present(session);
}

static Progress load(Session *session, Errors *errors) {
    Ownership *own = &session->own;
    if (own->history) {
        return PROGRESS_DONE;
    }
    if (!session->on_chores) {
        return PROGRESS_BLOCKED;
    }
    Cursor cursor = {
        .session = session, .summary = &own->summary, .is_trusting = true, .rewound_to = -1};
    Error err;
    bool has_begun = session_load_document(session, errors) &&
                     (cursor_fetch(&cursor, own->at, NULL, &err) || errors_push(errors, &err));
    int64_t first = has_begun ? history_first_tick(cursor.history) : 0;
    if (has_begun && cursor_seek(&cursor, own->at, NULL, errors)) {
        own->snapshot_number = cursor.snapshot.number;
        own->snapshot_at = (Position){cursor.snapshot.from.seq, own->at.tick};
        own->is_present_saved = cursor.snapshot.from.seq == own->at.seq && first == own->at.tick;
        take_history(session, cursor.history);
        cursor.history = NULL;
        if (cursor.engine != ENGINE_NUMBER) {
            take_over_from_engine(session, cursor.engine, first);
        }
    } else if (cursor.engine > ENGINE_NUMBER) {
        leave(session);
    }
    cursor_free(&cursor);
    return PROGRESS_DONE;
}

bool owner_record(Session *session, const Step *step, Error *err) {
    Ownership *own = &session->own;
    if (!journal_prepare(session, err)) {
        return false;
    }
    Blob *record = summary_reserve(&own->summary, step) ? step_pack(step) : NULL;
    Halt halt = {0};
    halt_allow_ms(&halt, session->sessions->server->engine->limits.work_ms);
    Errors errors = {0};
    bool applied = (record || error_no_memory(err)) &&
                   history_drop(own->history, &step->dropped, err) &&
                   history_add(own->history, &step->commands, -1, err) &&
                   (!step->commands.count || history_seek(own->history, step->to, &halt, &errors));
    if (applied) {
        summary_note(&own->summary, step, ++own->at.seq);
        journal_append(session, record, NULL);
        own->is_present_saved = false;
    } else {
        *err = errors.count ? errors.first : *err;
        blob_release(record);
    }
    errors_free(&errors);
    return applied;
}

// What is dropped along with an input: all of its player's for that tick, which share the blame.
static bool find_inputs(const History *history, const Value *input, Arena *arena, Value *out) {
    int64_t tick = field_number(input, "tick");
    bool found = history_waiting(history, tick - 1, input_owner(input), arena, out, &(Error){0});
    while (found && field_number(&out->items[out->count - 1], "tick") > tick) {
        out->count--;
    }
    return found;
}

uint32_t owner_drop_culprit(Session *session, const Error *failure, bool drops_any) {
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
        owner_record(session, &drop, &ignored);
    if (is_dropped) {
        log_message("warning", "the session %s has dropped a waiting \"%s\" for tick %lld: %s",
                    session->id.text, field_text(&culprit, "do"),
                    (long long)field_number(&culprit, "tick"), failure->message);
    }
    arena_free(&arena);
    return is_dropped ? drop.dropped.count : 0;
}

void owner_explain_culprit(const Session *session, Error *failure) {
    if (failure->code == ERROR_LIMIT &&
        history_culprit(session->own.history, session->own.at.tick)) {
        error_prefix(failure, "in a waiting command, which a step with \"drop\": true drops: ");
    }
}

static Progress finish(Session *session, Error *err) {
    if (!session->on_chores) {
        return PROGRESS_BLOCKED;
    }
    pthread_mutex_lock(&session->mutex);
    Lease lease = session->ledger.lease;
    bool is_writing = session->ledger.held > 0;
    pthread_mutex_unlock(&session->mutex);
    if (is_writing) {
        return PROGRESS_MORE; // The steps before it are answered first.
    }
    if (session_watched(session) != UNWATCHED) {
        session_keep_tail(session, tail_gather(session, session->own.at.seq));
    }
    if (store_session_delete(session->sessions->server->store, &lease, err)) {
        session_end(session);
        return PROGRESS_DONE;
    }
    session_keep_tail(session, (Tail){0});
    if (err->code == ERROR_GONE) {
        session_vacate(session);
    }
    node_explain(err);
    return PROGRESS_DONE;
}

static bool has_expired(Session *session, bool is_used) {
    return clock_ns() >= journal_expiry(session, is_used);
}

static void look(Session *session, Call *call) {
    Ownership *own = &session->own;
    Error err;
    if (own->stuck) {
        buffer_add_string(&call->answer, ",\"error\":");
        problem_write_error(&call->answer, own->stuck);
    }
    if ((call->watcher && !(call->history = history_copy(own->history, &err))) ||
        (call->kind == CALL_SEAT && !players_seat(session, call, &err))) {
        call_fail(call, &err);
        return;
    }
    session_watch(session, call->watcher);
    if (call->follows) {
        session_add_follower(session, call->origin, call->seats);
    }
    if (call->seats && own->history) {
        players_review(session);
    }
    call->position = own->at;
    journal_append(session, NULL, call);
}

// Behind a proxy that hashes on the id, this soon brings a session to where its requests arrive.
static bool is_wanted_elsewhere(Session *session, const Call *call) {
    int64_t now = clock_ns(), used_ns = session->own.used_here_ns;
    return call->origin && call->kind != CALL_DELETE && now >= session->retry_ns &&
           (!used_ns || now - used_ns > LOYALTY_NS) && session_watched(session) != WATCHED_HERE;
}

static Progress serve_delete(Session *session, Call *call, bool is_wanted) {
    Error err = {0};
    Progress progress = finish(session, &err);
    if (progress != PROGRESS_DONE || (!is_wanted && !err.code)) {
        return progress == PROGRESS_DONE ? PROGRESS_MORE : progress;
    }
    if (err.code) {
        errors_push(&call->errors, &err);
    }
    call_finish(call);
    return PROGRESS_DONE;
}

Progress owner_serve(Session *session, Call *call) {
    Ownership *own = &session->own;
    if (own->stepping) {
        return stepping_serve(session, call);
    }
    bool is_late = has_expired(session, false) && session_watched(session) == UNWATCHED;
    if (is_late || call->kind == CALL_DELETE) {
        return serve_delete(session, call, !is_late);
    }
    if (call->kind == CALL_ADOPT) {
        call_finish(call);
        return PROGRESS_DONE;
    }
    if (is_wanted_elsewhere(session, call)) {
        leave(session);
        return PROGRESS_MORE;
    }
    own->used_ns = clock_ns();
    own->used_here_ns = call->origin ? own->used_here_ns : own->used_ns;
    journal_expiry(session, true);
    // A node that follows reads the session from the store, so it must have been put right there.
    bool needs_world = call->kind == CALL_STEP || call->watcher || call->follows;
    if (needs_world && load(session, &call->errors) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (needs_world && !call->errors.count) {
        players_review(session);
    }
    if (call->errors.count) {
        call_finish(call);
    } else if (call->kind == CALL_STEP) {
        return stepping_serve(session, call);
    } else {
        look(session, call);
    }
    return PROGRESS_DONE;
}

// Returns whether the clock has moved on by a tick, or may try again at once.
static bool run_tick(Session *session) {
    Ownership *own = &session->own;
    Halt halt = {0};
    halt_allow_ms(&halt, session->sessions->server->engine->limits.work_ms);
    Errors errors = {0};
    bool goes_on = history_seek(own->history, own->at.tick + 1, &halt, &errors);
    if (goes_on) {
        own->at.tick++;
        own->may_drop = false;
    } else if (!(goes_on = owner_drop_culprit(session, &errors.first, own->may_drop))) {
        owner_explain_culprit(session, &errors.first);
        stick(session, &errors.first);
    }
    errors_free(&errors);
    return goes_on;
}

// Each tick is due at a time that follows from the origin alone, so lateness never adds up.
static void run_clock(Session *session) {
    Ownership *own = &session->own;
    Sessions *sessions = session->sessions;
    double period_ns = SECOND_NS / session->document->tick_rate;
    int64_t now = clock_ns(), before = own->at.tick;
    // Memory may come free by itself. Whatever else stops the clock, only a step can put right.
    if (own->stuck && own->stuck->code == ERROR_MEMORY && now >= session->retry_ns &&
        run_tick(session)) {
        owner_restart_clock(session);
    }
    // Catching up does not keep the session's calls waiting for longer than a tick.
    for (int i = 0; i < CATCH_UP_TICKS && !own->stuck; i++) {
        int64_t due_ns =
            own->origin_ns + (int64_t)((double)(own->at.tick + 1 - own->origin_tick) * period_ns);
        if (due_ns > now || (i && clock_ns() - now > (int64_t)period_ns) || !run_tick(session)) {
            break;
        }
        histogram_add(&sessions->tick_lag, now - due_ns);
    }
    if (own->at.tick > before) {
        sessions->ticks += own->at.tick - before;
        journal_append(session, NULL, NULL);
        owner_moved(session);
    }
}

static bool is_idle(const Session *session) {
    bool is_tight = mem_used() > mem_budget() / 4 * 3;
    int64_t now = clock_ns();
    return !session->settings.is_realtime && now >= session->retry_ns &&
           now - session->own.used_ns > (is_tight ? SECOND_NS : IDLE_NS);
}

static void stop(Session *session) {
    // With no other node to take it, one that is not durable goes with this node's lease.
    if (session->settings.is_durable || session->sessions->relay) {
        leave(session);
    } else {
        session_vacate(session);
    }
}

Progress owner_beat(Session *session) {
    if (session->own.history) {
        players_review(session);
    }
    if (atomic_load(&session->sessions->is_stopping)) {
        stop(session);
        return PROGRESS_DONE;
    }
    bool is_watched = session_watched(session) != UNWATCHED,
         may_ask = clock_ns() >= session->retry_ns;
    session->own.used_ns = is_watched ? clock_ns() : session->own.used_ns;
    if (has_expired(session, is_watched)) {
        Error ignored = {0}; // A later beat tries again.
        return finish(session, &ignored);
    }
    if (session->settings.is_realtime && !session->own.history && may_ask) {
        Errors errors = {0};
        if (load(session, &errors) == PROGRESS_BLOCKED) {
            return PROGRESS_BLOCKED;
        }
        if (errors.count) {
            stick(session, &errors.first);
        }
        errors_free(&errors);
        if (session->role != ROLE_OWNER) {
            return PROGRESS_DONE;
        }
    }
    if (is_ticking(session)) {
        run_clock(session);
    }
    if (is_idle(session)) {
        leave(session);
    } else {
        journal_refresh(session);
    }
    return PROGRESS_DONE;
}
