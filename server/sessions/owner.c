// A session on the node that owns it: loading, its clock, snapshots, expiry and leaving.
#include "api/problem/problem.h"
#include "core/base/maths.h"
#include "core/base/memory.h"
#include "server/service/log.h"
#include "server/sessions/cursor.h"
#include "server/sessions/snapshot.h"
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

static bool is_ticking(const Session *session) {
    return session->settings.is_realtime && session->own.history;
}

static void clear_stuck(Ownership *own) {
    mem_free(own->stuck);
    own->stuck = NULL;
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
    keys_free(&own->keys);
    clear_stuck(own);
    *own = (Ownership){0};
}

static void take_snapshot(Session *session) {
    Ownership *own = &session->own;
    int64_t began = clock_ns();
    Error err;
    StoreSnapshot snapshot = {.number = own->snapshot_number + 1,
                              .from = {own->at.seq, history_first_tick(own->history)},
                              .bytes = snapshot_pack(own->history, &own->keys, &err)};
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
    const Ownership *own = &session->own;
    int64_t work_ns = history_work_ns(own->history) - own->snapshot_work_ns;
    int64_t records = own->at.seq - own->snapshot_at.seq;
    // Reading a record back takes some microseconds, whatever it holds.
    int64_t recovery_ns = work_ns + records * (SNAPSHOT_WORK_NS / SNAPSHOT_RECORDS);
    if (is_worth_a_snapshot(own, recovery_ns)) {
        take_snapshot(session);
    }
}

static Turn load(Session *session, Errors *errors) {
    Ownership *own = &session->own;
    if (own->history) {
        return TURN_DONE;
    }
    if (!session->on_chores) {
        return TURN_BLOCKS;
    }
    Cursor cursor = {.session = session, .keys = &own->keys, .rewound_to = -1};
    if (session_load_document(session, errors) && cursor_seek(&cursor, own->at, NULL, errors)) {
        own->snapshot_number = cursor.snapshot.number;
        own->snapshot_at = (Position){cursor.snapshot.from.seq, own->at.tick};
        take_history(session, cursor.history);
        cursor.history = NULL;
        if (cursor.is_foreign) {
            take_snapshot(session); // From here on, this engine can reproduce it.
        }
    } else {
        keys_free(&own->keys);
    }
    cursor_free(&cursor);
    return TURN_DONE;
}

// Saves what makes the session quick to load, also for a later release, and lets go of it.
static void leave(Session *session) {
    const Ownership *own = &session->own;
    if (own->history &&
        (own->at.seq != own->snapshot_at.seq || own->at.tick != own->snapshot_at.tick)) {
        take_snapshot(session);
    }
    session->role = ROLE_LEAVING;
    session->retry_ns = clock_ns() + SECOND_NS;
    journal_release(session);
}

static Turn finish(Session *session, Error *err) {
    if (!session->on_chores) {
        return TURN_BLOCKS;
    }
    pthread_mutex_lock(&session->mutex);
    Lease lease = session->ledger.lease;
    bool is_writing = session->ledger.held > 0;
    pthread_mutex_unlock(&session->mutex);
    if (is_writing) {
        return TURN_MORE; // The steps before it are answered first.
    }
    if (session_watched(session) != UNWATCHED) {
        session_keep_tail(session, tail_gather(session, session->own.at.seq));
    }
    if (store_session_delete(session->sessions->server->store, &lease, err)) {
        session_end(session);
        return TURN_DONE;
    }
    session_keep_tail(session, (Tail){0});
    if (err->code == ERROR_GONE) {
        session_vacate(session);
    }
    node_explain(err);
    return TURN_DONE;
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
    if (call->watcher && !(call->history = history_copy(own->history, &err))) {
        call_fail(call, &err);
        return;
    }
    session_watch(session, call->watcher);
    if (call->follows) {
        session_add_follower(session, call->origin);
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

static Turn serve_delete(Session *session, Call *call, bool is_wanted) {
    Error err = {0};
    Turn turn = finish(session, &err);
    if (turn != TURN_DONE || (!is_wanted && !err.code)) {
        return turn == TURN_DONE ? TURN_MORE : turn;
    }
    if (err.code) {
        errors_push(&call->errors, &err);
    }
    call_finish(call);
    return TURN_DONE;
}

Turn owner_serve(Session *session, Call *call) {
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
        return TURN_DONE;
    }
    if (is_wanted_elsewhere(session, call)) {
        leave(session);
        return TURN_MORE;
    }
    own->used_ns = clock_ns();
    own->used_here_ns = call->origin ? own->used_here_ns : own->used_ns;
    journal_expiry(session, true);
    if ((call->kind == CALL_STEP || call->watcher) && load(session, &call->errors) == TURN_BLOCKS) {
        return TURN_BLOCKS;
    }
    if (call->errors.count) {
        call_finish(call);
    } else if (call->kind == CALL_STEP) {
        return stepping_serve(session, call);
    } else {
        look(session, call);
    }
    return TURN_DONE;
}

// Each tick is due at a time that follows from the origin alone, so lateness never adds up.
static void run_clock(Session *session) {
    Ownership *own = &session->own;
    Sessions *sessions = session->sessions;
    double period_ns = SECOND_NS / session->document->tick_rate;
    int64_t now = clock_ns(), before = own->at.tick;
    for (int i = 0; i < CATCH_UP_TICKS && !own->stuck; i++) {
        int64_t due_ns =
            own->origin_ns + (int64_t)((double)(own->at.tick + 1 - own->origin_tick) * period_ns);
        if (due_ns > now) {
            break;
        }
        Halt halt = {.deadline_ns = now + sessions->server->engine->limits.work_ms * MS_NS};
        Errors errors = {0};
        if (history_seek(own->history, own->at.tick + 1, &halt, &errors)) {
            own->at.tick++;
            histogram_add(&sessions->tick_lag, now - due_ns);
        } else if (errors.first.code != ERROR_MEMORY) {
            own->stuck = mem_copy(&errors.first, sizeof(Error));
            log_message("warning", "the session %s stays at tick %lld: %s", session->id.text,
                        (long long)own->at.tick, errors.first.message);
        }
        errors_free(&errors);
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

Turn owner_beat(Session *session) {
    if (atomic_load(&session->sessions->is_stopping)) {
        stop(session);
        return TURN_DONE;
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
        if (load(session, &errors) == TURN_BLOCKS) {
            return TURN_BLOCKS;
        }
        session->retry_ns = errors.count ? clock_ns() + SECOND_NS : 0;
        errors_free(&errors);
    }
    if (is_ticking(session)) {
        run_clock(session);
    }
    if (is_idle(session)) {
        leave(session);
    } else {
        journal_refresh(session);
    }
    return TURN_DONE;
}
