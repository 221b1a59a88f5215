#include "server/sessions/actor/owner.h"

#include "api/json/write.h"
#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/sessions/actor/clock.h"
#include "server/sessions/actor/players.h"
#include "server/sessions/actor/presence.h"
#include "server/sessions/actor/stepping.h"
#include "server/sessions/actor/storage.h"
#include "server/sessions/followers.h"
#include "server/sessions/lifecycle.h"

static const int64_t IDLE_NS = 10LL * SECOND_NS;
// A session goes to a node that asks for it, unless it was used here this recently.
static const int64_t AFFINITY_NS = 5LL * SECOND_NS;

static bool has_readers(Session *session) {
    return followers_review(session) || session_has_readers_here(session);
}

static bool has_expired(Session *session, bool is_used) {
    return clock_ns() >= session_log_extend(session->log, is_used ? session->settings.ttl_ms : 0);
}

static Progress delete_from_store(Session *session, Error *err) {
    if (!session->may_block) {
        return PROGRESS_BLOCKED;
    }
    if (session_log_has_waiters(session->log)) {
        return PROGRESS_MORE; // The steps before it are answered first.
    }
    if (has_readers(session)) {
        session_log_keep_tail(session->log, log_gather_tail(session->log, session->own.at.seq));
    }
    if (store_session_delete(session->sessions->uses.store, &session->own.lease, err)) {
        session_end(session);
        return PROGRESS_DONE;
    }
    session_log_keep_tail(session->log, (Tail){0});
    if (err->code == ERROR_GONE) {
        session_vacate(session);
    }
    node_explain(err);
    return PROGRESS_DONE;
}

// A call that finds the session expired deletes it, and is then served again to learn that.
static Progress serve_delete(Session *session, Call *call, bool was_expired) {
    Error err = {0};
    Progress progress = delete_from_store(session, &err);
    if (progress != PROGRESS_DONE || (was_expired && !err.code)) {
        return progress == PROGRESS_DONE ? PROGRESS_MORE : progress;
    }
    if (err.code) {
        errors_push(&call->errors, &err);
    }
    call_finish(call);
    return PROGRESS_DONE;
}

static void serve_look(Session *session, Call *call) {
    Ownership *own = &session->own;
    Error err;
    if (own->clock.stuck) {
        json_write_key(&call->members, "error");
        problem_write_error(&call->members, own->clock.stuck);
    }
    if ((call->watcher && !(call->history = history_copy(own->history, &err))) ||
        (call->kind == CALL_SEAT && !players_seat(session, call, &err))) {
        call_fail(call, &err);
        return;
    }
    if (call->watcher) {
        session_log_watch(session->log, call->watcher);
    }
    call->position = own->at;
    session_log_append(session->log, own->at, NULL, call_waiter(call));
}

// Whether to hand the session to the node that sent `call`. Behind a load balancer that hashes on
// the id, this soon brings a session to where its requests arrive.
static bool is_wanted_elsewhere(Session *session, const Call *call) {
    int64_t now = clock_ns(), used_ns = session->own.used_here_ns;
    return call->message && now >= session->retry_ns && (!used_ns || now - used_ns > AFFINITY_NS) &&
           !session_has_readers_here(session);
}

Progress owner_serve(Session *session, Call *call) {
    Ownership *own = &session->own;
    if (own->stepping) {
        return stepping_serve(session, call);
    }
    bool is_expired = has_expired(session, false) && !has_readers(session);
    if (is_expired || call->kind == CALL_DELETE) {
        return serve_delete(session, call, is_expired);
    }
    if (call->kind == CALL_ADOPT) {
        call_finish(call);
        return PROGRESS_DONE;
    }
    if (is_wanted_elsewhere(session, call)) {
        storage_leave(session);
        return PROGRESS_MORE;
    }
    own->used_ns = clock_ns();
    own->used_here_ns = call->message ? own->used_here_ns : own->used_ns;
    session_log_extend(session->log, session->settings.ttl_ms);
    // A follower reads the session from the store, so loading must first have upgraded it there.
    bool follows = call->message && call->message->follows;
    bool needs_world =
        call->kind == CALL_STEP || call->kind == CALL_SEAT || call->watcher || follows;
    if (needs_world && storage_load(session, &call->errors) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (call->errors.count) {
        call_finish(call);
        return PROGRESS_DONE;
    }
    if (follows) {
        followers_add(session, call->message);
    }
    if (needs_world) {
        players_review(session);
    }
    if (call->kind == CALL_STEP) {
        return stepping_serve(session, call);
    }
    serve_look(session, call);
    return PROGRESS_DONE;
}

static bool is_idle(const Session *session) {
    bool is_memory_short = mem_used() > mem_budget() / 4 * 3;
    int64_t now = clock_ns();
    return !session->settings.is_realtime && now >= session->retry_ns &&
           (is_memory_short || !presence_is_pending(session)) &&
           now - session->own.used_ns > (is_memory_short ? SECOND_NS : IDLE_NS);
}

static void stop(Session *session) {
    // A session that is not durable, and that no other node could take, is not worth saving.
    if (session->settings.is_durable || session->sessions->relay) {
        storage_leave(session);
    } else {
        session_vacate(session);
    }
}

static Progress keep_time(Session *session) {
    Errors errors = {0};
    bool may_load = session->own.history || clock_ns() >= session->retry_ns;
    Progress progress = may_load ? storage_load(session, &errors) : PROGRESS_DONE;
    if (errors.count) {
        clock_stall(session, &errors.first);
    } else if (session->own.history) {
        clock_run(session);
    }
    errors_free(&errors);
    return progress;
}

Progress owner_on_timer(Session *session) {
    bool is_read = has_readers(session);
    if (session->own.history) {
        players_review(session);
    }
    if (atomic_load(&session->sessions->is_stopping)) {
        stop(session);
        return PROGRESS_DONE;
    }
    session->own.used_ns = is_read ? clock_ns() : session->own.used_ns;
    if (has_expired(session, is_read)) {
        return delete_from_store(session, &(Error){0}); // If that fails, a later timer tries again.
    }
    if (session->settings.is_realtime && keep_time(session) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (is_idle(session)) {
        storage_leave(session);
    } else {
        session_log_refresh(session->log);
    }
    return PROGRESS_DONE;
}
