#include "server/outputs/render_queue.h"

static void restart_timer(RenderQueue *queue) {
    if (TAILQ_EMPTY(&queue->line) || !queue->stall_ms) {
        loop_stop_timer(queue->loop, &queue->stall);
    } else {
        loop_start_timer_in(queue->loop, &queue->stall, queue->stall_ms);
    }
}

static void let_next_pass(RenderQueue *queue) {
    RenderTicket *next = TAILQ_FIRST(&queue->line);
    if (next) {
        TAILQ_REMOVE(&queue->line, next, in_line);
        next->is_waiting = false;
        next->has_passed = true;
        queue->running++;
        next->on_pass(next);
    }
    restart_timer(queue);
}

static void on_stall(Timer *timer) {
    let_next_pass(CONTAINER_OF(timer, RenderQueue, stall));
}

void render_queue_init(RenderQueue *queue, Loop *loop, int width, int stall_ms) {
    *queue =
        (RenderQueue){.loop = loop, .width = width, .stall_ms = stall_ms, .stall.fire = on_stall};
    TAILQ_INIT(&queue->line);
}

bool render_queue_enter(RenderQueue *queue, RenderTicket *ticket) {
    if (ticket->has_passed || ticket->is_waiting) {
        return ticket->has_passed;
    }
    if (queue->running < queue->width) {
        queue->running++;
        ticket->has_passed = true;
        return true;
    }
    ticket->is_waiting = true;
    TAILQ_INSERT_TAIL(&queue->line, ticket, in_line);
    if (!queue->stall.is_running) {
        restart_timer(queue);
    }
    return false;
}

void render_queue_leave(RenderQueue *queue, RenderTicket *ticket) {
    if (ticket->is_waiting) {
        TAILQ_REMOVE(&queue->line, ticket, in_line);
    } else if (ticket->has_passed && --queue->running < queue->width) {
        let_next_pass(queue);
    }
}
