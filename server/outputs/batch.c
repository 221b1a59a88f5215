#include "server/outputs/batch.h"

enum { BATCH_NS = 1000 * 1000 };

static Progress advance(Producer *producer, int64_t tick, StateWriter *events) {
    Source *source = CONTAINER_OF(producer, Batch, producer)->source;
    source->rewound_to = producer->rewound_to;
    Progress progress = source->type->advance(source, tick, events, &producer->error);
    producer->rewound_to = source->rewound_to;
    producer->world = source->world;
    producer->state = source->state;
    source->state = NULL;
    producer->end_tick = progress == PROGRESS_ENDED ? source->type->latest(source) : 0;
    // In a session any name may be of an object that has yet to be spawned, or has gone.
    bool checks = progress == PROGRESS_DONE && !producer->has_started && !source->type->latest;
    return checks && !params_check_targets(producer->params, source->world, &producer->error)
               ? PROGRESS_FAILED
               : progress;
}

static bool compress_item(Producer *producer, Item *item) {
    return compressor_run(&CONTAINER_OF(producer, Batch, producer)->compressor, item,
                          producer->last);
}

bool batch_open(Batch *batch, int slot_count, Error *err) {
    batch->producer.params = batch->source->params;
    batch->producer.work_ms = batch->outputs->engine->limits.work_ms;
    batch->producer.advance = advance;
    batch->producer.compress = batch->compressor.wrap ? compress_item : NULL;
    return producer_open(&batch->producer, slot_count, err);
}

static void on_encoded(Item *item) {
    Slot *slot = CONTAINER_OF(item, Slot, item);
    Batch *batch = CONTAINER_OF(slot->producer, Batch, producer);
    slot->task.run = batch->on_picture;
    loop_post(batch->outputs->loop, &slot->task);
}

static void run(Task *task) {
    Batch *batch = CONTAINER_OF(task, Batch, task);
    Producer *producer = &batch->producer;
    int64_t now = clock_ns(), until = now + BATCH_NS, made_before = producer->made;
    producer->timing.queue_ns += now - batch->queued_ns;
    Slot *slot;
    do {
        slot = producer_make(producer, now);
    } while (slot && !producer->encoder && producer->next <= batch->last_item &&
             producer->made < batch->made_limit && (now = clock_ns()) < until);
    if (producer->progress == PROGRESS_MORE && producer->made == made_before) {
        batch_submit(batch, LANE_BULK);
        return;
    }
    bool is_last = slot && slot->is_last;
    bool has_picture = slot && producer->encoder;
    if (is_last && batch->source->type->finish) {
        batch->source->type->finish(batch->source);
    }
    if (!is_last || !has_picture) {
        task->run = batch->on_end; // First, so that the next frame is simulated beside this one.
        loop_post(batch->outputs->loop, task);
    }
    if (has_picture) {
        encoder_start(&slot->item, &slot->halt, true, on_encoded);
    }
}

void batch_submit(Batch *batch, Lane lane) {
    batch->task.run = run;
    batch->queued_ns = clock_ns();
    pool_submit(batch->outputs->pools->compute, &batch->task, lane);
}
