#include "server/sessions/actor/actor.h"

#include "core/base/invariants.h"
#include "core/base/memory.h"
#include "server/sessions/actor/owner.h"
#include "server/sessions/actor/proxy.h"
#include "server/sessions/lifecycle.h"
#include "server/sessions/table.h"

#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

// A tick cannot be cut into pieces. So a session whose runs take more CPU than this moves to
// threads that the system can interrupt, and that give way to the compute pool's.
enum { LIGHT_RUN_NS = 3 * MS_NS, HEAVY_NICENESS = 5 };

static Progress send_elsewhere(Call *call) {
    call->has_moved = true;
    call_finish(call);
    return PROGRESS_DONE;
}

static Progress serve_vacant(Session *session, Call *call) {
    Error err = {0};
    if (call->message && session->has_just_left) {
        return send_elsewhere(call);
    }
    if (call->created && !session->settings.birth) {
        session_take_new(session, call->created, &err);
    } else if (session_claim(session, &err) == PROGRESS_BLOCKED) {
        return PROGRESS_BLOCKED;
    }
    if (err.code) {
        call_fail(call, &err);
    }
    return err.code ? PROGRESS_DONE : PROGRESS_MORE;
}

static Progress serve(Session *session, Call *call) {
    if (call->kind == CALL_NEWS || call->kind == CALL_UNSEAT) {
        if (call->kind == CALL_NEWS) {
            proxy_hear(session, call->message);
        } else {
            seats_remove(&session->seats, BY_SOCKET, call->socket);
            session_fire_timer(session);
        }
        call_finish(call);
        return PROGRESS_DONE;
    }
    bool is_for_this = call->birth == session->settings.birth;
    if (call->created && session->settings.birth && !is_for_this) {
        session_end(session);
        return PROGRESS_MORE;
    }
    if (session->role == ROLE_VACANT) {
        return serve_vacant(session, call);
    }
    if (call->message && (session->role != ROLE_OWNER || !is_for_this)) {
        return send_elsewhere(call);
    }
    return session->role == ROLE_OWNER ? owner_serve(session, call) : proxy_serve(session, call);
}

// Any call but a step or a new reader may use the memory's reserve, so that a session can be
// inspected and deleted when memory is full.
static Progress serve_even_if_memory_is_full(Session *session, Call *call) {
    if (call->kind == CALL_STEP || call->watcher) {
        return serve(session, call);
    }
    mem_reserve_begin();
    Progress progress = serve(session, call);
    mem_reserve_end();
    return progress;
}

static bool is_needed(const Session *session) {
    return !atomic_load(&session->sessions->is_stopping) &&
           (session->must_reclaim || session_has_readers_here(session));
}

static Progress on_timer(Session *session) {
    if (session->role == ROLE_OWNER) {
        return owner_on_timer(session);
    }
    if (session->role == ROLE_PROXY) {
        return proxy_on_timer(session);
    }
    bool claims =
        session->role == ROLE_VACANT && clock_ns() >= session->retry_ns && is_needed(session);
    return claims ? session_claim(session, &(Error){0}) : PROGRESS_DONE;
}

static bool takes_calls(const Session *session) {
    return session->role != ROLE_LEAVING && session->role != ROLE_ENDED;
}

static Progress work(Session *session) {
    if (!session->own.stepping) {
        session_review_role(session);
        if (session->is_timer_due && on_timer(session) == PROGRESS_BLOCKED) {
            return PROGRESS_BLOCKED;
        }
        session->is_timer_due = false;
    }
    if (!takes_calls(session) ||
        (!session->current && !(session->current = mailbox_pop(session)))) {
        return PROGRESS_DONE;
    }
    Progress progress = serve_even_if_memory_is_full(session, session->current);
    session->current = progress == PROGRESS_DONE ? NULL : session->current;
    return progress;
}

static int64_t thread_cpu_ns(void) {
    struct timespec spent;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &spent);
    return spent.tv_sec * SECOND_NS + spent.tv_nsec;
}

// Works, and measures whether the session is heavy. It stays so until a short run has advanced it.
static Progress work_and_weigh(Session *session) {
    static _Thread_local bool is_nice;
    if (session->is_heavy && !is_nice) {
        id_t thread = (id_t)gettid();
        setpriority(PRIO_PROCESS, thread, getpriority(PRIO_PROCESS, thread) + HEAVY_NICENESS);
        is_nice = true;
    }
    int64_t began = thread_cpu_ns(), tick = session->own.at.tick;
    Progress progress = work(session);
    session->is_heavy = thread_cpu_ns() - began > LIGHT_RUN_NS ||
                        (session->is_heavy && session->own.at.tick == tick);
    return progress;
}

// Takes the session out of the table, unless a call has come. If it has ended, its calls are sent
// again, to whichever session has its id next.
static void retire(Session *session) {
    Sessions *sessions = session->sessions;
    Calls left;
    if (!table_remove(session, session->role == ROLE_ENDED, &left)) {
        return;
    }
    calls_prepend(&left, (Calls){session->current, session->current});
    session->current = NULL;
    for (Call *call; (call = calls_pop(&left));) {
        session_release(call->session);
        call->session = NULL;
        sessions_call(sessions, session->id.text, call);
    }
    if (session_log_status(session->log).outage == OUTAGE_STEPS_LOST) {
        sessions_adopt(sessions, session->id.text);
    }
}

void actor_run(Task *task) {
    Session *session = CONTAINER_OF(task, Session, task);
    const Pools *pools = session->sessions->uses.pools;
    mailbox_begin_run(session);
    Progress progress = session->may_block ? work(session) : work_and_weigh(session);
    CHECK_INVARIANTS(session_check(session));
    if (session->role == ROLE_ENDED ||
        (session->role == ROLE_VACANT && progress == PROGRESS_DONE && !is_needed(session))) {
        retire(session);
    }
    session->may_block = progress == PROGRESS_BLOCKED;
    if (!mailbox_end_run(session, progress != PROGRESS_DONE, takes_calls(session))) {
        session_release(session);
    } else if (session->may_block) {
        pool_submit(pools->blocking, task, LANE_STEP);
    } else if (session->own.stepping && !session->is_heavy) {
        pool_submit(pools->compute, task, LANE_FRAME); // A long step no longer goes before frames.
    } else {
        session_submit(session);
    }
}
