// Lets single pictures, or videos, start in the order that they came, a few at a time. For the I/O
// thread.
//
// The pool shares itself among all that has started. With a full queue started at once, every
// picture would be late, and all would hold their memory until the end.
#pragma once

#include "server/base/loop.h"

#include <sys/queue.h>

// Embedded in its owner, who sets `on_pass` and leaves the rest zero.
typedef struct RenderTicket {
    void (*on_pass)(struct RenderTicket *ticket); // After a wait. It may not leave the queue.
    bool is_waiting, has_passed;
    TAILQ_ENTRY(RenderTicket) in_line;
} RenderTicket;

typedef struct RenderQueue {
    Loop *loop;
    int width, running; // How many may be under way at once, and are.
    int stall_ms;       // When none has started for this long, one more may. 0 for never.
    TAILQ_HEAD(, RenderTicket) line;
    Timer stall; // Runs while there is a line.
} RenderQueue;

void render_queue_init(RenderQueue *queue, Loop *loop, int width, int stall_ms);

// Whether the ticket has passed, now or before. If not, it waits in line.
bool render_queue_enter(RenderQueue *queue, RenderTicket *ticket);
void render_queue_leave(RenderQueue *queue, RenderTicket *ticket); // Whether it has entered or not.
