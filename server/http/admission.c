#include "server/http/admission.h"

#include <inttypes.h>

// Up to here a request is let in however slow the others are. That keeps every thread busy, and
// leaves room beside a few huge frames.
enum { UNCROWDED_PER_THREAD = 8 };

static bool is_crowded(const Admission *queue, const Config *config) {
    return queue->count >= UNCROWDED_PER_THREAD * config->threads;
}

bool admission_has_room(Admission *queue, const Config *config, int64_t now_ns, Error *err) {
    if (queue->count >= config->max_queue) {
        return error_set(err, ERROR_BUSY,
                         "%" PRId64 " requests are waiting or being worked on (--max-queue)",
                         queue->count);
    }
    if (!is_crowded(queue, config)) {
        return true;
    }
    if (now_ns - queue->period_began_ns >= config->max_queue_ms * 1000000) {
        queue->period_began_ns = now_ns;
        queue->periods++;
        queue->served_before = queue->served;
        queue->served = 0;
    }
    return !queue->periods || queue->count < queue->served_before || queue->count < queue->served ||
           error_set(err, ERROR_BUSY, "the wait would be over %" PRId64 " ms (--max-queue-ms)",
                     config->max_queue_ms);
}

void admission_enter(Admission *queue, const Config *config, int64_t now_ns) {
    queue->count++;
    if (!queue->period_began_ns && is_crowded(queue, config)) {
        *queue = (Admission){.count = queue->count, .period_began_ns = now_ns};
    }
}

void admission_leave(Admission *queue, const Config *config) {
    queue->count--;
    queue->served++;
    // Only well below the mark is the crowd over: else each dip would let a whole burst in.
    if (queue->count < config->threads) {
        *queue = (Admission){.count = queue->count};
    }
}
