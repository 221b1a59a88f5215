// One simulation of a session for all of its readers of states on this node.
//
// The broadcast follows the log with a cursor, on the pool. Readers with the same query and the
// same ticks share a channel. At each of its ticks the broadcast writes one state, and queues it
// for every subscriber. It never waits for one: a subscriber whose queue grows too long is given a
// copy of the cursor to go on with, and may subscribe again when it has caught up.
#pragma once

#include "api/params/range.h"
#include "api/state/written.h"
#include "server/sources/live_cursor.h"

#include <sys/queue.h>

typedef struct Broadcast Broadcast;

typedef struct QueuedState {
    WrittenState *state;
    int64_t seq;     // It heeds the log's records up to this one.
    bool is_closing; // The session has ended at its tick.
} QueuedState;

// Embedded in a reader, who sets the first two members and leaves the rest zero.
typedef struct Subscriber {
    Source *source; // Gives the parameters, and is woken.
    const Range *range;

    // The rest is under the broadcast's mutex.
    Broadcast *broadcast;
    struct Channel *channel; // NULL while nothing more will be queued.
    LIST_ENTRY(Subscriber) link;
    ARRAY(QueuedState) queue;
    uint32_t taken; // From the start of `queue`.
    size_t queued_bytes;
    int64_t wanted; // It needs no state before this tick, only the events.
    bool is_waiting;
    // Why it has no channel any more: one of these two.
    Cursor handover; // At the last state of the queue.
    Error failure;
} Subscriber;

// On the I/O thread. The first reader of a session starts its broadcast, and the last ends it.
// False when memory runs out.
bool broadcast_enter(Subscriber *subscriber, Session *session, const char *id);
void broadcast_exit(Subscriber *subscriber); // Whether it has entered or not.

// The rest is for any thread, but one at a time for each subscriber.

// Has states queued from `tick` on, or from as soon after it as the broadcast still can. If that
// has no cursor it needs a `seed` to copy, which has arrived at `tick`. False if it was not done.
bool broadcast_subscribe(Subscriber *subscriber, int64_t tick, const Cursor *seed);
void broadcast_unsubscribe(Subscriber *subscriber); // Also empties the queue.

typedef enum Delivery {
    DELIVERY_STATE,   // `*out` is the next of the queue, and the caller releases its state.
    DELIVERY_PENDING, // A wake follows when there is more to say.
    DELIVERY_PASSED,  // The next state is of a later tick.
    DELIVERY_OVER,    // The queue is empty for good: see `handover` and `failure`.
} Delivery;

// Takes the next state, unless it is of a tick after `tick`. Only INT64_MAX takes a closing one.
Delivery broadcast_take(Subscriber *subscriber, int64_t tick, QueuedState *out);
