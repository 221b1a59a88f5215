// A session begins VACANT, and leaves the table when it is ENDED, or VACANT and not needed.
//
//                 session_claim                 session_leave
//       VACANT -----------------------> OWNER -----------------> LEAVING
//       |  ^ ^                          | ^ ^  the write failed     | |
//       |  | +---- the lease is lost ---+ | +-----------------------+ |
//       |  | +---- the lease is given up -|---------------------------+
//       v  |                              |
//       PROXY ---- session_claim, once ---+        any role --session_end--> ENDED
//                  the owner has gone
#include "server/sessions/lifecycle.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "server/base/log.h"
#include "server/sessions/followers.h"
#include "server/sessions/table.h"

#include <assert.h>

enum { TRIES_MAX = 4 };

// Within this time of a change of owner, the other nodes have reported their players' sockets.
static const int64_t SEATS_REPORTED_NS = 5LL * SECOND_NS / 2;

// clang-format off
static const bool MAY_MOVE[ROLE_COUNT][ROLE_COUNT] = {
    //         to:    VACANT OWNER  PROXY  LEAVING ENDED
    [ROLE_VACANT]  = {false, true,  true,  false,  true},
    [ROLE_OWNER]   = {true,  false, false, true,   true},
    [ROLE_PROXY]   = {true,  true,  true,  false,  true},
    [ROLE_LEAVING] = {true,  true,  false, false,  true},
    [ROLE_ENDED]   = {false, false, false, false,  false},
};
// clang-format on

static void set_role(Session *session, Role next) {
    assert(MAY_MOVE[session->role][next]);
    (void)MAY_MOVE;
    session->role = next;
}

void session_check(Session *session) {
    const Ownership *own = &session->own;
    bool owns = session->role == ROLE_OWNER || session->role == ROLE_LEAVING;
    assert(owns == (own->lease.node != 0));
    assert(owns || (!own->history && !own->followers.count));
    assert(owns || session_log_status(session->log).state == LOG_CLOSED);
    assert(!own->stepping || (session->role == ROLE_OWNER && session->current));
    assert(!own->clock.is_running || (own->history && session->settings.is_realtime));
    assert(session->role == ROLE_PROXY ||
           (!session->proxy.sent.first && !session->proxy.held.first));
    assert(session->role == ROLE_VACANT || session->settings.birth);
    (void)own, (void)owns;
}

void call_fail_unanswered(Call *call) {
    Error err;
    error_set(&err, ERROR_UNAVAILABLE, "the node that has the session does not answer: try again");
    call_fail(call, &err);
}

void session_retry_call(Session *session, Call *call, bool has_not_run) {
    bool is_safe = has_not_run || call->kind == CALL_LOOK || call->kind == CALL_SEAT;
    if (is_safe && ++call->tries < TRIES_MAX) {
        calls_push(&session->proxy.held, call);
    } else {
        call_fail_unanswered(call);
    }
}

void session_recall(Session *session) {
    for (Call *call; (call = calls_pop(&session->proxy.sent));) {
        // The store may show that a DELETE has worked before the owner's answer arrives.
        if (call->kind == CALL_DELETE && session->role == ROLE_ENDED) {
            call_finish(call);
        } else {
            session_retry_call(session, call, false);
        }
    }
    mailbox_put_back(session, calls_take(&session->proxy.held));
}

static void forget_role(Session *session) {
    Ownership *own = &session->own;
    session_recall(session);
    session_log_close(session->log);
    followers_clear(session);
    session->sessions->realtime_count -= own->clock.is_running;
    history_destroy(own->history);
    summary_free(&own->summary);
    mem_free(own->clock.stuck);
    *own = (Ownership){0};
}

void session_vacate(Session *session) {
    set_role(session, ROLE_VACANT);
    forget_role(session);
    table_set_timer(session, SECOND_NS, clock_ns());
}

static void end(Session *session, Outage outage) {
    set_role(session, ROLE_ENDED);
    session_log_end(session->log, outage);
    forget_role(session);
}

void session_end(Session *session) {
    Outage outage = session_log_status(session->log).outage;
    end(session, outage == OUTAGE_STEPS_LOST ? outage : OUTAGE_NONE);
}

// The store has lost steps that were shown, as after a failover. What is in memory ends, and the
// actor has the session taken up again from what the store has.
static void start_over(Session *session) {
    log_message("error", "the store has lost the latest steps of the session %s", session->id.text);
    end(session, OUTAGE_STEPS_LOST);
}

void session_leave(Session *session) {
    set_role(session, ROLE_LEAVING);
    session->retry_ns = clock_ns() + SECOND_NS;
    session_log_give_up(session->log);
}

static void become_owner(Session *session, const StoreSession *stored) {
    session_recall(session);
    set_role(session, ROLE_OWNER);
    int64_t now = clock_ns();
    session->has_just_left = false;
    session->retry_ns = 0;
    session->own =
        (Ownership){.lease = {session->id.text, stored->owner, stored->token},
                    .at = session_log_open(session->log, stored),
                    .review_ns = now,
                    .seats_known_ns = session->sessions->relay ? now + SEATS_REPORTED_NS : 0,
                    .used_ns = now};
    double expiry_check_ns = maths_clamp((double)session->settings.ttl_ms / 4, 10, 1000) * MS_NS;
    table_set_timer(session, expiry_check_ns, now);
    if (session->settings.is_realtime) {
        session_fire_timer(session); // It starts the clock.
    }
}

static void become_proxy(Session *session, NodeId owner) {
    if (session->proxy.owner != owner || session->proxy.is_wrong_node) {
        session_recall(session);
    }
    set_role(session, ROLE_PROXY);
    session->proxy.owner = owner;
    session->proxy.is_wrong_node = false;
}

// Becomes the owner or a proxy, as `stored` says. If `stored` is another session with the same id,
// this one ends.
static void take_role(Session *session, const StoreSession *stored, NodeId node, Error *err) {
    Arena arena = {0};
    Settings settings;
    bool is_first = !session->settings.birth;
    bool read = settings_unpack(&settings, stored->settings,
                                is_first ? &session->settings_arena : &arena, err);
    arena_free(&arena);
    session->must_reclaim = stored->owner == node;
    if (!read) {
        return;
    }
    if (is_first) {
        session->settings = settings;
        session->document_id = stored->document;
        session_log_identify(session->log, stored->settings);
    }
    if (settings.birth != session->settings.birth) {
        session_end(session);
    } else if (stored->position.seq < session_log_status(session->log).shown.seq) {
        start_over(session);
    } else if (stored->owner == node) {
        become_owner(session, stored);
    } else {
        become_proxy(session, stored->owner);
    }
}

Progress session_claim(Session *session, Error *err) {
    if (!session->may_block) {
        return PROGRESS_BLOCKED;
    }
    Sessions *sessions = session->sessions;
    NodeId node = node_id(sessions->node);
    StoreSession stored;
    session->retry_ns = clock_ns() + SECOND_NS / 2;
    if (store_session_claim(sessions->uses.store, session->id.text, node, &stored, err)) {
        take_role(session, &stored, node, err);
        blob_release(stored.settings);
    } else if (err->code == ERROR_NOT_FOUND && session->settings.birth) {
        session_end(session);
    }
    node_explain(err);
    return PROGRESS_DONE;
}

void session_take_new(Session *session, NewSession *created, Error *err) {
    take_role(session, &created->stored, created->stored.owner, err);
    if (session->role == ROLE_OWNER && created->history) {
        session->document = document_retain(world_document(history_world(created->history)));
        session->own.history = created->history;
        created->history = NULL;
    }
}

void session_review_role(Session *session) {
    if (session->role != ROLE_OWNER && session->role != ROLE_LEAVING) {
        return;
    }
    Sessions *sessions = session->sessions;
    LogState state = session_log_status(session->log).state;
    bool has_failed_to_leave = state == LOG_OPEN && session->role == ROLE_LEAVING;
    if (state == LOG_AHEAD) {
        start_over(session);
    } else if (state == LOG_RELEASED) {
        session->must_reclaim = false;
        session->has_just_left = true;
        session_vacate(session);
    } else if (state == LOG_CLOSED || !node_holds(sessions->node, session->own.lease.node) ||
               (has_failed_to_leave && atomic_load(&sessions->is_stopping))) {
        session_vacate(session);
    } else if (has_failed_to_leave) {
        set_role(session, ROLE_OWNER);
    }
}
