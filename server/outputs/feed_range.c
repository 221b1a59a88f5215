#include "server/outputs/feed_range.h"

#include "server/outputs/link_starts.h"

#include <inttypes.h>

enum { LINK_RESUME_SECONDS = 30 }; // How far back Last-Event-ID takes a signed link to a session.

// A signed link that runs by the clock keeps its delay. Returns `after`, or the earlier tick that
// the link could have reached by itself.
static int64_t keep_delay(const Batch *batch, Pacer *pacer, int64_t after) {
    const Range *range = &batch->producer.range;
    LinkStart present = {clock_ns(), pacer->is_clocked};
    LinkStart first =
        link_starts_note(&batch->outputs->link_starts, batch->source->params->sig, present);
    if (after < 0 || !present.was_clocked) {
        return after;
    }
    if (!first.was_clocked) {
        pacer->is_clocked = false;
        return after;
    }
    double seconds = (double)(present.at_ns - first.at_ns) / 1e9;
    int64_t reach = range_tick(range, 0) + (int64_t)(seconds * pacer->tick_rate);
    after = after < reach ? after : reach;
    if (range_tick(range, range_item_after(range, after)) > reach) {
        pacer_start(pacer, range_tick(range, 0), first.at_ns);
    }
    return after;
}

bool feed_range_choose(Batch *batch, Pacer *pacer, int64_t after_tick, Error *err) {
    Producer *producer = &batch->producer;
    Source *source = batch->source;
    const Params *params = source->params;
    bool is_live = source->type->latest != NULL;
    int64_t latest = is_live ? source->type->latest(source) : 0, after = after_tick;
    double tick_rate = source->document->tick_rate;
    int64_t oldest = latest - (int64_t)(LINK_RESUME_SECONDS * tick_rate);
    // Last-Event-ID is not signed, so it must not open a session's past to a link.
    if (params->sig && !params_have_start(params) && after >= 0 && after < oldest) {
        after = oldest;
    }
    // A session's stream that is resumed goes on from where it was cut, not from now.
    int64_t now = is_live && after >= 0 ? after : latest;
    if (!range_resolve(params, source->document, now, is_live, &producer->range, err)) {
        return false;
    }
    *pacer = (Pacer){.tick_rate = tick_rate,
                     .is_clocked = !is_live || (params_have_start(params) &&
                                                range_tick(&producer->range, 0) < latest)};
    bool may_resume = params->format == FORMAT_SSE || params->uses & USE_SOCKET;
    if (params->sig && may_resume && params->pace == PACE_REALTIME &&
        (!is_live || params_have_start(params))) {
        after = keep_delay(batch, pacer, after);
    }
    producer->next = after < 0 ? 0 : range_item_after(&producer->range, after);
    // After a crash a realtime clock may be behind what the earlier stream had seen.
    producer->is_resumed = producer->next > 0;
    producer->resume_tick = is_live && after > latest ? latest : after;
    producer->is_resumed_back = producer->is_resumed && producer->resume_tick < after_tick;
    int64_t first = range_tick(&producer->range, producer->next);
    if (is_live && params_are_single(params) && first > latest) {
        return error_set(err, ERROR_CONFLICT,
                         "the session has not reached tick %" PRId64 ": it is at %" PRId64, first,
                         latest);
    }
    return is_live || producer->next >= producer->range.count ||
           LIMIT_CHECK(&batch->outputs->engine->limits, seek_seconds, (double)first / tick_rate,
                       err);
}
