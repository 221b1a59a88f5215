// The I/O thread's side of a feed. Whatever happens ends in `settle`, which decides what is next.
#include "server/outputs/feed.h"

#include "core/base/maths.h"
#include "core/base/memory.h"
#include "server/outputs/batch.h"
#include "server/outputs/feed_range.h"

#include <math.h>

enum {
    STATES_IN_FLIGHT = 32,
    PIXELS_IN_FLIGHT = 32 << 20,
    // A late picture is of no use, but states are cheap, and their readers would like them all.
    CLOCKED_PICTURE_SLACK_MS = 50,
    LIVE_PICTURE_SLACK_MS = 250,
    STATE_SLACK_MS = 1000,
};

struct Feed {
    Outputs *outputs;
    LIST_ENTRY(Feed) link;
    Sink *sink;
    int64_t after_tick;
    Params params;
    Batch batch;
    Pacer pacer;
    RenderTicket ticket;
    Timer next_due, expiry;

    Errors errors;
    Errors open_errors; // The source's, until it has said that it is open.
    int64_t made, delivered;
    bool is_busy;                // The source is opening, or a batch is on the pool.
    bool has_begun;              // The sink has taken its `begin`.
    bool is_spent;               // No more items will be made,
    bool is_stopped;             // nor delivered.
    bool is_full, has_been_full; // The sink has no room; or had none since the feed last caught up.
    bool is_waiting, was_woken;  // For the source to wake it; or was, during the batch.
    bool is_alone; // It began with most of the memory free, and has had no other feed beside it.

    Task wake;
    atomic_bool is_wake_posted;
    bool is_dead; // It has ended, and is freed when the posted `wake` arrives.
};

static bool has_end(const Feed *feed) {
    return !isnan(feed->params.to) || !isnan(feed->params.to_tick);
}

// From any thread: has `settle` run soon on the I/O thread.
static void wake(Feed *feed) {
    if (!atomic_exchange(&feed->is_wake_posted, true)) {
        loop_post(feed->outputs->loop, &feed->wake);
    }
}

// `cause` is NULL for a clean end. It replaces the failure of an item that would have come later.
static void stop(Feed *feed, const Error *cause) {
    if (feed->is_stopped) {
        return;
    }
    feed->is_spent = feed->is_stopped = true;
    errors_free(&feed->errors);
    if (cause) {
        errors_push(&feed->errors, cause);
    }
    producer_cancel(&feed->batch.producer);
}

static void stop_for(Feed *feed, ErrorCode code, const char *why) {
    Error cause;
    error_set(&cause, code, "%s", why);
    stop(feed, &cause);
}

static void deliver(Feed *feed) {
    while (feed->delivered < feed->made) {
        Slot *slot = producer_slot(&feed->batch.producer, feed->delivered);
        if (!slot->is_ready) {
            return;
        }
        Error err;
        if (!item_check(&slot->item, &err)) {
            stop(feed, &err);
        }
        feed->delivered++;
        if (!feed->pacer.has_start) {
            pacer_start(&feed->pacer, slot->item.tick, clock_ns());
        }
        if (!feed->is_stopped) {
            feed->is_full = !feed->sink->put(feed->sink, &slot->item);
            feed->has_been_full |= feed->is_full;
        }
        item_clear(&slot->item);
        slot->is_ready = false;
    }
}

static void announce_wait(Feed *feed) {
    Sink *sink = feed->sink;
    if (!feed->made && sink->wait) {
        sink->wait(sink);
    }
}

// Whether anything is due. If so, chooses the batch's items; if not, sets the timer.
static bool keep_pace(Feed *feed) {
    Producer *producer = &feed->batch.producer;
    if (!feed->pacer.has_start) {
        feed->batch.last_item = producer->next; // The clock starts with the first item.
        return !feed->made;
    }
    Pacer *pacer = &feed->pacer;
    if (producer->encoder) {
        pacer->slack_ms = pacer->is_clocked ? CLOCKED_PICTURE_SLACK_MS : LIVE_PICTURE_SLACK_MS;
    } else {
        // A session that takes many ticks in one step has not made its reader slow.
        pacer->slack_ms = pacer->is_clocked || feed->has_been_full ? STATE_SLACK_MS : INFINITY;
    }
    Source *source = feed->batch.source;
    int64_t latest = source->type->latest ? source->type->latest(source) : INT64_MAX;
    Due due = pacer_due(pacer, &producer->range, producer->next, latest, clock_ns());
    producer->next = due.first;
    feed->batch.last_item = due.last;
    if (due.last < due.first) {
        loop_start_timer(feed->outputs->loop, &feed->next_due, due.at_ns);
        announce_wait(feed);
    }
    return due.first <= due.last;
}

static void start_batch(Feed *feed) {
    Producer *producer = &feed->batch.producer;
    // A stream has its own bound on pictures in flight, and a session's picture is wanted now.
    if (feed->params.uses & USE_FRAME && !feed->batch.source->type->latest &&
        !render_queue_enter(&feed->outputs->pictures, &feed->ticket)) {
        return;
    }
    feed->batch.made_limit = feed->delivered + producer->slot_count;
    feed->batch.last_item = producer->range.count - 1;
    if (feed->is_full || feed->is_waiting || feed->made == feed->batch.made_limit ||
        (feed->params.pace == PACE_REALTIME && !keep_pace(feed))) {
        return;
    }
    feed->is_busy = true;
    feed->was_woken = false;
    bool is_urgent = feed->made && !producer->encoder && feed->params.pace == PACE_REALTIME;
    batch_submit(&feed->batch, is_urgent ? LANE_STEP : LANE_FRAME);
}

static void destroy(Feed *feed) {
    loop_release(feed->outputs->loop);
    mem_free(feed);
}

static void finish(Feed *feed) {
    Outputs *outputs = feed->outputs;
    Producer *producer = &feed->batch.producer;
    render_queue_leave(&outputs->pictures, &feed->ticket);
    // Memory that ran out with the server to itself would run out again on a retry.
    if (feed->errors.count && feed->errors.first.code == ERROR_MEMORY && feed->is_alone) {
        error_set(&feed->errors.first, ERROR_LIMIT,
                  "this needs more memory than the server has (--memory-mb)");
    }
    feed->sink->end(feed->sink, feed->errors.count ? &feed->errors : NULL);
    feed->batch.source->type->close(feed->batch.source);
    loop_stop_timer(outputs->loop, &feed->next_due);
    loop_stop_timer(outputs->loop, &feed->expiry);
    LIST_REMOVE(feed, link);
    outputs->feed_count--;
    producer_close(producer);
    compressor_free(&feed->batch.compressor);
    errors_free(&feed->errors);
    params_free(&feed->params);
    feed->is_dead = true;
    if (!atomic_load(&feed->is_wake_posted)) {
        destroy(feed);
    }
}

static void settle(Feed *feed) {
    deliver(feed);
    if (feed->is_busy) {
        return;
    }
    if (!feed->is_spent) {
        start_batch(feed);
    } else if (feed->delivered == feed->made) {
        finish(feed);
    }
}

static void on_wake(Task *task) {
    Feed *feed = CONTAINER_OF(task, Feed, wake);
    if (feed->is_dead) {
        destroy(feed);
        return;
    }
    atomic_exchange(&feed->is_wake_posted, false); // An exchange, to see all that the wakers wrote.
    feed->is_waiting = false;
    feed->was_woken = true;
    settle(feed);
}

static void take_batch_back(Feed *feed) {
    Producer *producer = &feed->batch.producer;
    Source *source = feed->batch.source;
    feed->is_busy = false;
    for (; feed->made < producer->made; feed->made++) {
        producer_slot(producer, feed->made)->is_ready |= !producer->encoder;
    }
    if (feed->is_stopped) {
        return;
    }
    if (producer->progress == PROGRESS_FAILED) {
        errors_push(&feed->errors, &producer->error);
    }
    feed->is_spent = producer->progress == PROGRESS_FAILED ||
                     producer->progress == PROGRESS_ENDED ||
                     producer->next == producer->range.count;
    if (feed->is_spent && producer->has_source_ended && has_end(feed) && !feed->errors.count) {
        Error cut;
        error_set(&cut, ERROR_GONE, "the session has ended before the range did");
        errors_push(&feed->errors, &cut);
    }
    feed->is_waiting = producer->progress == PROGRESS_BLOCKED && !feed->was_woken;
    if (producer->progress == PROGRESS_BLOCKED && source->type->latest &&
        source->type->latest(source) < range_tick(&producer->range, producer->next)) {
        feed->has_been_full = false;
        announce_wait(feed);
    }
}

static void on_batch_end(Task *task) {
    Feed *feed = CONTAINER_OF(task, Feed, batch.task);
    take_batch_back(feed);
    settle(feed);
}

static void on_picture(Task *task) {
    Slot *slot = CONTAINER_OF(task, Slot, task);
    Feed *feed = CONTAINER_OF(slot->producer, Feed, batch.producer);
    slot->is_ready = true;
    if (slot->is_last) {
        take_batch_back(feed);
    }
    settle(feed);
}

static void on_pass(RenderTicket *ticket) {
    Feed *feed = CONTAINER_OF(ticket, Feed, ticket);
    feed->batch.producer.timing.queue_ns += clock_ns() - feed->batch.queued_ns;
    wake(feed);
}

static void on_due(Timer *timer) {
    settle(CONTAINER_OF(timer, Feed, next_due));
}

static void on_expiry(Timer *timer) {
    Feed *feed = CONTAINER_OF(timer, Feed, expiry);
    if (!feed->has_begun) {
        stop_for(feed, ERROR_FORBIDDEN, "the link has expired");
    } else if (!has_end(feed)) {
        stop(feed, NULL);
    } else {
        stop_for(feed, ERROR_FORBIDDEN, "the link has expired before the end of the range");
    }
    settle(feed);
}

static bool open_slots(Feed *feed, Error *err) {
    Producer *producer = &feed->batch.producer;
    double count = STATES_IN_FLIGHT;
    if (producer->encoder) {
        const Document *document = feed->batch.source->document;
        ViewDesc view = params_view(&feed->params);
        Layout layout;
        if (!layout_resolve(&view.size, document->width, document->height,
                            &feed->outputs->engine->limits, &layout, err)) {
            return false;
        }
        count = maths_clamp(PIXELS_IN_FLIGHT / ((double)layout.width * layout.height), 1,
                            pool_threads(feed->outputs->pools->compute) + 1);
    }
    count = maths_min(count, (double)producer->range.count);
    return batch_open(&feed->batch, (int)count, err);
}

// A reader who runs by its own clock, behind the session, is at ticks of its own.
static bool offer_to_share(Feed *feed, Error *err) {
    Producer *producer = &feed->batch.producer;
    Source *source = feed->batch.source;
    bool is_delayed = feed->pacer.is_clocked && feed->params.pace == PACE_REALTIME;
    return !source->type->share || producer->encoder || params_are_single(&feed->params) ||
           is_delayed || source->type->share(source, &producer->range) || error_no_memory(err);
}

static bool prepare(Feed *feed, Error *err) {
    Producer *producer = &feed->batch.producer;
    Sink *sink = feed->sink;
    StateFilter filter = params_filter(&feed->params);
    bool is_only_pictures = feed->params.uses & (USE_FRAME | USE_FRAMES);
    producer->encoder = is_only_pictures || feed->params.frames ? feed->outputs->encoder : NULL;
    if (!is_only_pictures &&
        !(producer->writer = state_writer_create(feed->outputs->engine, &filter, err))) {
        return false;
    }
    feed->batch.compressor = (Compressor){.wrap = sink->wrap, .is_alone = sink->deflates_alone};
    return feed_range_choose(&feed->batch, &feed->pacer, feed->after_tick, err) &&
           open_slots(feed, err) && offer_to_share(feed, err) &&
           (!sink->begin ||
            sink->begin(sink, feed->batch.source->document, &producer->range, producer->next, err));
}

static void on_opened(Task *task) {
    Feed *feed = CONTAINER_OF(task, Feed, batch.task);
    Error err;
    feed->is_busy = false;
    feed->batch.producer.timing.simulate_ns = clock_ns() - feed->batch.queued_ns;
    feed->batch.queued_ns += feed->batch.producer.timing.simulate_ns;
    if (feed->is_stopped) {
        errors_free(&feed->open_errors);
    } else if (feed->open_errors.count) {
        stop(feed, NULL);
        feed->errors = feed->open_errors;
    } else if (prepare(feed, &err)) {
        feed->has_begun = true;
        feed->is_spent |= feed->batch.producer.next >= feed->batch.producer.range.count;
    } else {
        stop(feed, &err);
    }
    settle(feed);
}

static void source_opened(Source *source, Errors *errors) {
    Feed *feed = source->feed;
    if (errors) {
        feed->open_errors = *errors;
        *errors = (Errors){0};
    }
    feed->batch.task.run = on_opened;
    loop_post(feed->outputs->loop, &feed->batch.task);
}

static void source_wake(Source *source) {
    wake(source->feed);
}

static void stop_if_lasting(Feed *feed) {
    if (feed->params.pace == PACE_REALTIME ||
        (feed->batch.source->type->latest && !params_are_single(&feed->params))) {
        stop_for(feed, ERROR_UNAVAILABLE, "the server is shutting down");
        wake(feed);
    }
}

Feed *feed_start(Outputs *outputs, Request *request, Params *params, const SourceType *type,
                 Sink *sink, int64_t after_tick) {
    Feed *feed = mem_alloc(sizeof(Feed));
    Source *source = feed ? type->create(request) : NULL;
    if (!source) {
        mem_free(feed);
        return NULL;
    }
    Feed *other = LIST_FIRST(&outputs->feeds);
    *feed = (Feed){
        .outputs = outputs,
        .sink = sink,
        .after_tick = after_tick,
        .params = *params,
        .batch = {outputs, source, on_batch_end, on_picture, .queued_ns = clock_ns()},
        .ticket = {.on_pass = on_pass},
        .next_due = {.fire = on_due},
        .expiry = {.fire = on_expiry},
        .wake = {.run = on_wake},
        .is_busy = true,
        .is_alone = !other && mem_used() < mem_budget() / 2,
    };
    *params = (Params){0};
    if (other) {
        other->is_alone = false;
    }
    LIST_INSERT_HEAD(&outputs->feeds, feed, link);
    outputs->feed_count++;
    loop_hold(outputs->loop);
    if (!params_are_single(&feed->params) && !isnan(feed->params.expires)) {
        double left_s = maths_clamp(params_seconds_left(&feed->params), 0, 1e9);
        loop_start_timer(outputs->loop, &feed->expiry, clock_ns() + (int64_t)ceil(left_s * 1e9));
    }
    *source = (Source){.type = type,
                       .env = outputs->sources,
                       .params = &feed->params,
                       .halt = &feed->batch.producer.halt,
                       .feed = feed,
                       .opened = source_opened,
                       .wake = source_wake};
    if (outputs->is_draining) {
        stop_if_lasting(feed);
    }
    halt_allow_ms(&feed->batch.producer.halt, outputs->engine->limits.work_ms);
    type->open(source);
    return feed;
}

const Params *feed_params(const Feed *feed) {
    return &feed->params;
}

void feed_resume(Feed *feed) {
    if (feed->is_full) {
        feed->is_full = false;
        wake(feed);
    }
}

void feed_stop(Feed *feed) {
    stop_for(feed, ERROR_CANCELLED, "the work was cancelled");
    wake(feed);
}

void outputs_drain(Outputs *outputs) {
    outputs->is_draining = true;
    for (Feed *feed = LIST_FIRST(&outputs->feeds); feed; feed = LIST_NEXT(feed, link)) {
        stop_if_lasting(feed);
    }
}
