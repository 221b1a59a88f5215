#include "server/outputs/pace.h"

#include "core/base/maths.h"

#include <math.h>

static int64_t last_item_until(const Range *range, int64_t tick) {
    int64_t after = range_item_after(range, tick);
    return (after < range->count ? after : range->count) - 1;
}

Due pacer_due(const Pacer *pacer, const Range *range, int64_t item, int64_t latest,
              int64_t now_ns) {
    Due due = {.first = item, .last = range->count - 1};
    int64_t tick = range_tick(range, item), newest = latest;
    if (pacer->is_clocked) {
        double tick_ns = 1e9 / pacer->tick_rate;
        int64_t by_clock =
            pacer->start_tick + (int64_t)((double)(now_ns - pacer->start_ns) / tick_ns);
        double wait_ns = ceil((double)(tick - pacer->start_tick) * tick_ns) + 1;
        due.last = last_item_until(range, by_clock);
        due.at_ns = pacer->start_ns + (int64_t)maths_min(wait_ns, 0x1p62);
        newest = by_clock < latest ? by_clock : latest;
    }
    if ((double)(newest - tick) * 1000 / pacer->tick_rate > pacer->slack_ms) {
        due.first = last_item_until(range, newest);
    }
    return due;
}
