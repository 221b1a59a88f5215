#include "api/run/producer.h"

#include "core/base/memory.h"

enum { BACKLOG_BYTES_MAX = 8 << 20 };

bool producer_open(Producer *producer, int slot_count, Error *err) {
    producer->slots = mem_zeroed((size_t)slot_count, sizeof(Slot));
    producer->slot_count = producer->slots ? slot_count : 0;
    producer->rewound_to = -1;
    return producer->slots || error_no_memory(err);
}

void producer_cancel(Producer *producer) {
    halt_cancel(&producer->halt);
    for (int i = 0; i < producer->slot_count; i++) {
        halt_cancel(&producer->slots[i].halt);
    }
}

void producer_close(Producer *producer) {
    for (int i = 0; i < producer->slot_count; i++) {
        item_clear(&producer->slots[i].item);
    }
    mem_free(producer->slots);
    written_state_release(producer->state);
    written_state_release(producer->last);
    state_writer_destroy(producer->writer);
}

// Goes to where the stream starts, without collecting the events on the way.
static Progress start(Producer *producer, int64_t tick) {
    bool resumes = producer->writer && producer->is_resumed;
    Progress progress = producer->advance(producer, resumes ? producer->resume_tick : tick, NULL);
    producer->has_started = progress == PROGRESS_DONE;
    producer->rewound_to = producer->is_resumed_back ? producer->resume_tick : -1;
    if (producer->has_started && resumes) {
        state_writer_skip(producer->writer, producer->world);
    }
    return progress;
}

static Progress seek(Producer *producer, int64_t tick) {
    if (!producer->is_seeking) {
        halt_allow_ms(&producer->halt, producer->work_ms);
    }
    Error *err = &producer->error;
    Progress progress = halt_check(&producer->halt, err) ? PROGRESS_DONE : PROGRESS_FAILED;
    bool is_there = false;
    if (progress == PROGRESS_DONE && !producer->has_started) {
        progress = start(producer, tick);
        is_there = progress == PROGRESS_DONE && world_tick(producer->world) == tick;
    }
    if (progress == PROGRESS_DONE && !is_there) {
        progress = producer->advance(producer, tick, producer->writer);
    }
    producer->is_seeking = progress == PROGRESS_MORE;
    if ((progress == PROGRESS_MORE || progress == PROGRESS_BLOCKED) && producer->writer &&
        producer->params->pace == PACE_REALTIME &&
        state_writer_backlog(producer->writer) > BACKLOG_BYTES_MAX) {
        error_set(err, ERROR_LIMIT, "the reader is too far behind to be given every event");
        return PROGRESS_FAILED;
    }
    return progress;
}

// A session that ends between two items gets one more, at its last tick, if there are events since
// the item before or a rollback to report.
static Progress seek_last_events(Producer *producer, int64_t *tick) {
    *tick = producer->end_tick;
    Progress progress = seek(producer, *tick);
    if (progress != PROGRESS_DONE) {
        return progress;
    }
    if (producer->state) {
        return producer->state->events.list.count || producer->rewound_to >= 0 ? PROGRESS_DONE
                                                                               : PROGRESS_ENDED;
    }
    state_writer_collect(producer->writer, producer->world);
    bool has_news = state_writer_backlog(producer->writer) || producer->rewound_to >= 0;
    return has_news ? PROGRESS_DONE : PROGRESS_ENDED;
}

static bool write_state(Producer *producer, Item *item) {
    WrittenState *state = producer->state
                              ? producer->state
                              : written_state_create(producer->writer, producer->world,
                                                     producer->rewound_to, &(uint64_t){0});
    producer->state = NULL;
    if (!state) {
        return state_writer_explain(producer->writer, &producer->error);
    }
    producer->rewound_to = -1;
    item->state = producer->params->delta && producer->last
                      ? written_state_delta(state, producer->last)
                      : blob_retain(state->text);
    written_state_release(producer->last);
    producer->last = state;
    return item->state || error_no_memory(&producer->error);
}

Slot *producer_make(Producer *producer, int64_t now_ns) {
    int64_t tick = range_tick(&producer->range, producer->next);
    Slot *slot = producer_slot(producer, producer->made);
    Progress progress = seek(producer, tick);
    producer->has_source_ended |= progress == PROGRESS_ENDED;
    if (progress == PROGRESS_ENDED && producer->writer && producer->made) {
        progress = seek_last_events(producer, &tick);
    }
    slot->item.tick = tick;
    if (progress == PROGRESS_DONE && producer->writer && !write_state(producer, &slot->item)) {
        progress = PROGRESS_FAILED;
    }
    if (progress == PROGRESS_DONE && producer->compress &&
        !producer->compress(producer, &slot->item)) {
        error_no_memory(&producer->error);
        progress = PROGRESS_FAILED;
    }
    int64_t simulated_ns = clock_ns();
    producer->timing.simulate_ns += simulated_ns - now_ns;
    if (progress == PROGRESS_DONE && producer->encoder) {
        if (!encoder_draw(producer->encoder, &slot->item, producer->world, producer->params,
                          &producer->halt, &producer->error)) {
            progress = PROGRESS_FAILED;
        }
        atomic_store(&slot->halt.deadline_ns, atomic_load(&producer->halt.deadline_ns));
        producer->timing.render_ns = clock_ns() - simulated_ns;
    }
    producer->progress = progress;
    if (progress != PROGRESS_DONE) {
        return NULL;
    }
    slot->producer = producer;
    slot->item.timing = producer->timing;
    producer->timing = (Timing){0};
    producer->made++;
    slot->is_last = ++producer->next == producer->range.count;
    return slot;
}
