#include "server/outputs/render_queue.h"

#include "core/base/halt.h"
#include "core/base/memory.h"

// When nobody has passed for this long, those inside are huge, and the next may overtake them.
enum { PATIENCE_MS = 50 };

struct RenderQueue {
    Loop *loop;
    int width, inside;
    TAILQ_HEAD(, RenderTicket) line;
    Timer patience; // Runs while there is a line.
};

static void renew_patience(RenderQueue *queue) {
    if (TAILQ_EMPTY(&queue->line)) {
        loop_stop_timer(queue->loop, &queue->patience);
    } else {
        loop_start_timer(queue->loop, &queue->patience, loop_after_ms(clock_ns(), PATIENCE_MS));
    }
}

static void let_next_pass(RenderQueue *queue) {
    RenderTicket *next = TAILQ_FIRST(&queue->line);
    if (next) {
        TAILQ_REMOVE(&queue->line, next, in_line);
        next->is_waiting = false;
        next->has_passed = true;
        queue->inside++;
        next->on_pass(next);
    }
    renew_patience(queue);
}

static void on_impatience(Timer *timer) {
    let_next_pass(CONTAINER_OF(timer, RenderQueue, patience));
}

RenderQueue *render_queue_create(Loop *loop, int width) {
    RenderQueue *queue = mem_alloc(sizeof(RenderQueue));
    if (queue) {
        *queue = (RenderQueue){.loop = loop, .width = width, .patience = {.fire = on_impatience}};
        TAILQ_INIT(&queue->line);
    }
    return queue;
}

void render_queue_destroy(RenderQueue *queue) {
    if (queue) {
        loop_stop_timer(queue->loop, &queue->patience);
        mem_free(queue);
    }
}

bool render_queue_enter(RenderQueue *queue, RenderTicket *ticket) {
    if (ticket->has_passed || ticket->is_waiting) {
        return ticket->has_passed;
    }
    if (queue->inside < queue->width) {
        queue->inside++;
        ticket->has_passed = true;
        return true;
    }
    ticket->is_waiting = true;
    TAILQ_INSERT_TAIL(&queue->line, ticket, in_line);
    if (!queue->patience.is_running) {
        renew_patience(queue);
    }
    return false;
}

void render_queue_leave(RenderQueue *queue, RenderTicket *ticket) {
    if (ticket->is_waiting) {
        TAILQ_REMOVE(&queue->line, ticket, in_line);
    } else if (ticket->has_passed && --queue->inside < queue->width) {
        let_next_pass(queue);
    }
}
