// Lets single pictures start in the order that they came, a few at a time. For the I/O thread.
//
// The pool shares itself among all that has started. With a full queue started at once, every
// picture would be late, and all would hold their memory until the end.
#pragma once

#include "server/base/loop.h"

#include <sys/queue.h>

typedef struct Turnstile Turnstile;

// Embedded in its owner, who sets `on_pass` and leaves the rest zero.
typedef struct Ticket {
    void (*on_pass)(struct Ticket *ticket); // After a wait. It may not call the turnstile.
    bool is_waiting, has_passed;
    TAILQ_ENTRY(Ticket) in_line;
} Ticket;

Turnstile *turnstile_create(Loop *loop, int width); // NULL when memory runs out.
void turnstile_destroy(Turnstile *turnstile);       // Once all have left. Accepts NULL.

// Whether the ticket has passed, now or before. If not, it waits in line.
bool turnstile_enter(Turnstile *turnstile, Ticket *ticket);
void turnstile_leave(Turnstile *turnstile, Ticket *ticket); // Whether it has entered or not.
