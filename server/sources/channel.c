#include "server/sources/channel.h"

#include "core/base/memory.h"

enum {
    // The broadcast simulates on while some subscriber has less than this to read.
    AHEAD_STATES = 32,
    AHEAD_BYTES = 512 << 10,
    // A subscriber that has more than both of these to read is left behind.
    BEHIND_STATES = 8,
    BEHIND_BYTES = 4 << 20,
};

static int64_t first_tick_from(const Range *range, int64_t tick) {
    return range_tick(range, range_item_after(range, tick - 1));
}

Channel *channel_create(const Subscriber *first, Buffer *key, int64_t tick) {
    const Source *source = first->source;
    StateFilter filter = params_filter(source->params);
    StateWriter *writer = state_writer_create(source->document->engine, &filter, &(Error){0});
    Channel *channel = writer ? mem_alloc(sizeof(Channel)) : NULL;
    if (!channel) {
        state_writer_destroy(writer);
        return NULL;
    }
    *channel = (Channel){.key = *key,
                         .range = *first->range,
                         .next_tick = first_tick_from(first->range, tick),
                         .writer = writer,
                         .written_tick = -1,
                         .rewound_to = -1};
    *key = (Buffer){0};
    return channel;
}

void channel_destroy(Channel *channel) {
    written_state_release(channel->latest.state);
    state_writer_destroy(channel->writer);
    buffer_free(&channel->key);
    mem_free(channel);
}

// Ranges that start "now" have the same ticks if they start a whole number of strides apart.
bool channel_suits(const Channel *channel, const Buffer *key, const Range *range) {
    double apart = range->origin - channel->range.origin, stride = range->stride;
    return channel->key.size == key->size &&
           memcmp(channel->key.bytes, key->bytes, key->size) == 0 &&
           (apart == 0 || (stride == floor(stride) && fmod(apart, stride) == 0));
}

static size_t weight(const WrittenState *state) {
    return sizeof *state + state->text->size + state->events.text.size;
}

static uint32_t queue_length(const Subscriber *subscriber) {
    return subscriber->queue.count - subscriber->taken;
}

static bool enqueue(Subscriber *subscriber, QueuedState queued) {
    if (!ARRAY_PUSH(&subscriber->queue, queued)) {
        return false;
    }
    subscriber->queued_bytes += weight(written_state_retain(queued.state));
    return true;
}

QueuedState subscriber_take(Subscriber *subscriber) {
    QueuedState first = subscriber->queue.items[subscriber->taken++];
    subscriber->queued_bytes -= weight(first.state);
    if (subscriber->taken >= queue_length(subscriber)) {
        array_splice(&subscriber->queue.any, sizeof(QueuedState), 0, subscriber->taken, 0);
        subscriber->taken = 0;
    }
    return first;
}

bool channel_add(Channel *channel, Subscriber *subscriber) {
    if (channel->latest.state && !enqueue(subscriber, channel->latest)) {
        return false;
    }
    subscriber->channel = channel;
    LIST_INSERT_HEAD(&channel->subscribers, subscriber, link);
    return true;
}

void subscriber_detach(Subscriber *subscriber) {
    if (subscriber->channel) {
        subscriber->channel = NULL;
        LIST_REMOVE(subscriber, link);
    }
}

static void wake(Subscriber *subscriber) {
    if (subscriber->is_waiting) {
        subscriber->is_waiting = false;
        subscriber->source->wake(subscriber->source);
    }
}

bool channel_review(Channel *channel) {
    bool is_hungry = false;
    int64_t wanted = INT64_MAX;
    Subscriber *each;
    LIST_FOREACH(each, &channel->subscribers, link) {
        is_hungry |= queue_length(each) < AHEAD_STATES && each->queued_bytes < AHEAD_BYTES;
        wanted = each->wanted < wanted ? each->wanted : wanted;
    }
    if (wanted > channel->next_tick && wanted < INT64_MAX) {
        channel->next_tick = first_tick_from(&channel->range, wanted);
    }
    return is_hungry;
}

void channel_publish(Channel *channel, QueuedState queued, const Cursor *cursor) {
    written_state_release(channel->latest.state);
    channel->latest = queued;
    if (queued.state->tick == channel->next_tick) {
        channel->next_tick = first_tick_from(&channel->range, channel->next_tick + 1);
    }
    for (Subscriber *each = LIST_FIRST(&channel->subscribers), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        if (!enqueue(each, queued)) {
            error_no_memory(&each->failure);
            subscriber_detach(each);
        } else if (queued.is_closing) {
            error_set(&each->failure, ERROR_NOT_FOUND, "the session has ended");
            subscriber_detach(each);
        } else if (queue_length(each) > BEHIND_STATES && each->queued_bytes > BEHIND_BYTES) {
            cursor_copy(&each->handover, cursor, &each->failure);
            subscriber_detach(each);
        }
        wake(each);
    }
}

void channel_fail(Channel *channel, const Error *cause) {
    for (Subscriber *each = LIST_FIRST(&channel->subscribers), *next; each; each = next) {
        next = LIST_NEXT(each, link);
        each->failure = *cause;
        subscriber_detach(each);
        wake(each);
    }
    written_state_release(channel->latest.state);
    channel->latest = (QueuedState){0};
}
