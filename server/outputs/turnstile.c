#include "server/outputs/turnstile.h"

#include "core/base/halt.h"
#include "core/base/memory.h"

// When nobody has passed for this long, those inside are huge, and the next may overtake them.
enum { PATIENCE_MS = 50 };

struct Turnstile {
    Loop *loop;
    int width, inside;
    TAILQ_HEAD(, Ticket) line;
    Timer patience; // Runs while there is a line.
};

static void renew_patience(Turnstile *turnstile) {
    if (TAILQ_EMPTY(&turnstile->line)) {
        loop_stop_timer(turnstile->loop, &turnstile->patience);
    } else {
        loop_start_timer(turnstile->loop, &turnstile->patience,
                         loop_after_ms(clock_ns(), PATIENCE_MS));
    }
}

static void let_next_pass(Turnstile *turnstile) {
    Ticket *next = TAILQ_FIRST(&turnstile->line);
    if (next) {
        TAILQ_REMOVE(&turnstile->line, next, in_line);
        next->is_waiting = false;
        next->has_passed = true;
        turnstile->inside++;
        next->on_pass(next);
    }
    renew_patience(turnstile);
}

static void on_impatience(Timer *timer) {
    let_next_pass(CONTAINER_OF(timer, Turnstile, patience));
}

Turnstile *turnstile_create(Loop *loop, int width) {
    Turnstile *turnstile = mem_alloc(sizeof(Turnstile));
    if (turnstile) {
        *turnstile = (Turnstile){.loop = loop, .width = width, .patience = {.fire = on_impatience}};
        TAILQ_INIT(&turnstile->line);
    }
    return turnstile;
}

void turnstile_destroy(Turnstile *turnstile) {
    if (turnstile) {
        loop_stop_timer(turnstile->loop, &turnstile->patience);
        mem_free(turnstile);
    }
}

bool turnstile_enter(Turnstile *turnstile, Ticket *ticket) {
    if (ticket->has_passed || ticket->is_waiting) {
        return ticket->has_passed;
    }
    if (turnstile->inside < turnstile->width) {
        turnstile->inside++;
        ticket->has_passed = true;
        return true;
    }
    ticket->is_waiting = true;
    TAILQ_INSERT_TAIL(&turnstile->line, ticket, in_line);
    if (!turnstile->patience.is_running) {
        renew_patience(turnstile);
    }
    return false;
}

void turnstile_leave(Turnstile *turnstile, Ticket *ticket) {
    if (ticket->is_waiting) {
        TAILQ_REMOVE(&turnstile->line, ticket, in_line);
    } else if (ticket->has_passed && --turnstile->inside < turnstile->width) {
        let_next_pass(turnstile);
    }
}
