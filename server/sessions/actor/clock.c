#include "server/sessions/actor/clock.h"

#include "api/problem/problem.h"
#include "core/base/memory.h"
#include "server/base/log.h"
#include "server/sessions/actor/storage.h"
#include "server/sessions/table.h"

enum { CATCH_UP_TICKS = 5 };

static double period_ns(const Session *session) {
    return SECOND_NS / session->document->tick_rate;
}

static void restart(Session *session) {
    Clock *clock = &session->own.clock;
    session->sessions->realtime_count += !clock->is_running;
    mem_free(clock->stuck);
    *clock = (Clock){true, clock_ns(), session->own.at.tick, .may_drop = clock->may_drop};
    table_set_timer(session, period_ns(session), clock->origin_ns);
}

void clock_stall(Session *session, const Error *why) {
    Clock *clock = &session->own.clock;
    if (!clock->stuck) {
        log_message("warning", "the session %s stays at tick %lld: %s", session->id.text,
                    (long long)session->own.at.tick, problem_detail(why).text);
    }
    mem_free(clock->stuck);
    mem_reserve_begin();
    clock->stuck = mem_copy(why, sizeof *why);
    mem_reserve_end();
    session->retry_ns = clock_ns() + SECOND_NS;
}

void clock_retry(Session *session, bool may_drop) {
    if (session->own.clock.stuck) {
        session->own.clock.may_drop |= may_drop;
        restart(session);
    }
}

// Returns whether the clock has moved on by a tick, or may try again at once.
static bool run_tick(Session *session) {
    Ownership *own = &session->own;
    Halt halt = {0};
    halt_allow_ms(&halt, session_limits(session)->work_ms);
    Error err;
    Step step = step_at(own->at.tick);
    bool goes_on = history_seek(own->history, ++step.to, &halt, &err);
    if (goes_on) {
        own->clock.may_drop = false;
        storage_commit(session, &step, NULL, NULL);
    } else if (!(goes_on = storage_drop_failed_command(session, &err, own->clock.may_drop))) {
        clock_stall(session, &err);
    }
    return goes_on;
}

// Each tick is due at a time that follows from the origin alone, so lateness never adds up.
void clock_run(Session *session) {
    const Clock *clock = &session->own.clock;
    double period = period_ns(session);
    int64_t now = clock_ns();
    // Memory may come free by itself. Whatever else stops the clock, only a step can put right.
    if (!clock->is_running || (clock->stuck && clock->stuck->code == ERROR_MEMORY &&
                               now >= session->retry_ns && run_tick(session))) {
        restart(session);
    }
    // Catching up does not keep the session's calls waiting for longer than a tick.
    for (int i = 0; i < CATCH_UP_TICKS && !clock->stuck; i++) {
        int64_t ticks = session->own.at.tick + 1 - clock->origin_tick,
                due_ns = clock->origin_ns + (int64_t)((double)ticks * period);
        if (due_ns > now || (i && clock_ns() - now > (int64_t)period) || !run_tick(session)) {
            break;
        }
        duration_histogram_add(&session->sessions->tick_lag, now - due_ns);
    }
}
