// A feed's work on the pool, in batches: one picture, or about a millisecond of states. Private to
// the feed.
//
// The pool has the whole Batch, its source and its free slots from batch_submit until `on_end`. A
// picture's slot stays with the pool until `on_picture`.
#pragma once

#include "api/run/producer.h"
#include "server/outputs/feed.h"

typedef struct Batch {
    Outputs *outputs;
    Source *source;
    // On the I/O thread, with `task` and with a slot's task. To save that thread a wake-up, the
    // range's last picture has no `on_end`: its `on_picture` stands for both.
    void (*on_end)(Task *task), (*on_picture)(Task *task);

    Producer producer;
    Compressor compressor;
    int64_t last_item, made_limit; // A batch goes no further than this item, nor makes more in all.
    Task task;
    int64_t queued_ns; // When it was last submitted.
} Batch;

bool batch_open(Batch *batch, int slot_count, Error *err); // Joins the producer to the source.
void batch_submit(Batch *batch, Lane lane);
