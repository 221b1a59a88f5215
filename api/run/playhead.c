#include "api/run/playhead.h"

#include "core/sim/step.h"

enum { SLICE_NS = 1000 * 1000 };

Progress playhead_advance(Playhead *playhead, int64_t tick, StateWriter *events, const Halt *halt,
                          Error *err) {
    Checkpoints *checkpoints = playhead->checkpoints;
    if (!playhead->world && !(playhead->world = checkpoints_take(checkpoints, tick, halt, err))) {
        return PROGRESS_FAILED;
    }
    World *world = playhead->world;
    int64_t began_ns = clock_ns(), spent_ns = 0;
    while (world_tick(world) < tick && spent_ns < SLICE_NS) {
        if (events) {
            state_writer_collect(events, world);
        }
        bool ok = world_step_toward(world, tick, halt, err);
        if (playhead->on_step && (ok || err->code != ERROR_MEMORY)) {
            playhead->on_step(world);
        }
        if (!ok) {
            world_destroy(world);
            playhead->world = NULL;
            return PROGRESS_FAILED;
        }
        spent_ns = clock_ns() - began_ns;
    }
    bool is_there = world_tick(world) == tick;
    playhead->work_ns += spent_ns;
    if (is_there || (checkpoints && checkpoints_offer(checkpoints, world, playhead->work_ns))) {
        playhead->work_ns = 0;
    }
    return is_there ? PROGRESS_DONE : PROGRESS_MORE;
}
