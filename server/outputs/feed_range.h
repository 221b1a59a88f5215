// Where a feed begins: its range, the item to resume at, and how far a signed link may go back or
// skip ahead. Private to the feed.
#pragma once

#include "server/outputs/batch.h"
#include "server/outputs/pace.h"

// Once the batch's source is open: sets `pacer`, and the producer's range and next item, which may
// lie past its end. `after_tick` is as in feed_start.
bool feed_range_choose(Batch *batch, Pacer *pacer, int64_t after_tick, Error *err);
