// The subscribers of a broadcast who get the same states. Private to the broadcast, whose mutex
// guards all of it but the last group.
#pragma once

#include "server/sources/broadcast.h"

typedef struct Channel {
    LIST_ENTRY(Channel) link;
    Buffer key; // Of the parameters.
    Range range;
    LIST_HEAD(, Subscriber) subscribers;
    int64_t next_tick;
    QueuedState latest; // For those who subscribe at its tick.

    // The broadcast's task's.
    StateWriter *writer;
    int64_t written_tick, rewound_to; // Or -1.
    struct Channel *next_served;
} Channel;

// Takes `key`. Its first state will be of `tick`, or the next of the range. NULL when memory runs
// out.
Channel *channel_create(const Subscriber *first, Buffer *key, int64_t tick);
void channel_destroy(Channel *channel); // It has no subscribers.
bool channel_suits(const Channel *channel, const Buffer *key, const Range *range);

// False when memory runs out, and then nothing has changed.
bool channel_add(Channel *channel, Subscriber *subscriber);
// Skips the ticks that no subscriber wants. Returns whether one has few states left to read.
bool channel_review(Channel *channel);
// Takes the state, which `cursor` has arrived at, and queues it.
void channel_publish(Channel *channel, QueuedState queued, const Cursor *cursor);
void channel_fail(Channel *channel, const Error *cause); // Drops every subscriber.

void subscriber_detach(Subscriber *subscriber);      // From its channel, if it has one.
QueuedState subscriber_take(Subscriber *subscriber); // The first of its queue.
