#include "clients/cli/prints.h"

#include "clients/cli/terminal.h"
#include "core/sim/script/program.h"
#include "core/sim/world/scene.h"

void prints_show(const World *world) {
    ARRAY_EACH(event, &world->events) {
        if (event->type == EVENT_LOG) {
            terminal_print(world->tick, atoms_string(&world->atoms, event->name));
        }
    }
}

void echo_start(Echo *echo, const World *world, const Range *range) {
    if (program_mentions(world->document, "print")) {
        *echo =
            (Echo){.playhead = {.world = world_copy(world, &(Error){0}), .on_step = prints_show},
                   .range = *range};
    }
}

void echo_until(Echo *echo, int64_t item) {
    Playhead *playhead = &echo->playhead;
    if (!playhead->world || echo->range.count == 0) {
        return;
    }
    if (!echo->has_begun) {
        prints_show(playhead->world);
        echo->has_begun = true;
    }
    int64_t tick =
        range_tick(&echo->range, item < echo->range.count ? item : echo->range.count - 1);
    Halt halt = {0};
    halt_allow_ms(&halt, world_limits(playhead->world)->work_ms);
    while (playhead_advance(playhead, tick, NULL, &halt, &(Error){0}) == PROGRESS_MORE) {
    }
}

void echo_stop(Echo *echo) {
    world_destroy(echo->playhead.world);
}
